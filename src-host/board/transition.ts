import { SquadError } from '../contract/errors.ts'
import type { TaskStatus } from '../contract/task.ts'

const UNFINISHED = ['backlog', 'todo', 'running', 'waiting', 'review'] as const

const TRANSITIONS = {
  queued: { from: [...UNFINISHED, 'done', 'failed', 'cancelled'], to: 'todo' },
  parked: { from: [...UNFINISHED, 'done', 'failed', 'cancelled'], to: 'backlog' },
  started: { from: ['todo'], to: 'running' },
  /** Its attempt lives on, but has to pass the gates again. */
  held: { from: ['running', 'waiting'], to: 'todo' },
  asked: { from: ['todo', 'running', 'waiting'], to: 'waiting' },
  /** Handed in, and now with its checks, its reviewer or the merge. */
  submitted: { from: [...UNFINISHED, 'failed', 'cancelled'], to: 'review' },
  completed: { from: [...UNFINISHED, 'failed', 'cancelled'], to: 'done' },
  failed: { from: ['todo', 'running', 'waiting'], to: 'failed' },
  cancelled: { from: [...UNFINISHED, 'failed'], to: 'cancelled' },
} as const satisfies Record<string, { from: readonly TaskStatus[]; to: TaskStatus }>

export type TaskEvent = keyof typeof TRANSITIONS

/** The one place that decides a task's next status. */
export function transition(task: { id: number; status: TaskStatus }, event: TaskEvent): TaskStatus {
  const { from, to } = TRANSITIONS[event]
  if (from.some((status) => status === task.status)) return to
  const state = task.status === to ? `is already ${to}` : `is ${task.status}, so it can't be ${event}`
  throw new SquadError('conflict', `Task #${task.id} ${state}.`)
}
