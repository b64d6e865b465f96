import type { Card, Priority, TaskStatus } from './task.ts'

export interface CommentView {
  id: number
  at: number
  text: string
}

/** The statuses that hold no work, so that putting a task back in one loses and repeats nothing. */
export const RESTING_STATUSES = ['backlog', 'todo', 'cancelled'] as const

/** What to put back on one task, provided that it is still at `revision`. */
export interface UndoStep {
  id: number
  revision: number
  status?: (typeof RESTING_STATUSES)[number]
  assignee?: string | null
  position?: number
  priority?: Priority
  labels?: string[]
  archived?: boolean
}

type Undoable = Pick<Card, keyof UndoStep>

const resting = (status: TaskStatus) => RESTING_STATUSES.find((candidate) => candidate === status)

/** How to take a change back, or null if it stopped work, reopened a result or started checks. */
export function undoStep(before: Undoable, after: Undoable): UndoStep | null {
  const was = <Name extends keyof Undoable>(name: Name) =>
    JSON.stringify(before[name]) === JSON.stringify(after[name]) ? undefined : before[name]
  const isMoved = before.status !== after.status || before.assignee !== after.assignee
  if (isMoved && (!resting(before.status) || after.status === 'review')) return null
  return {
    id: after.id,
    revision: after.revision,
    status: was('status') && resting(before.status),
    assignee: was('assignee'),
    position: was('position'),
    priority: was('priority'),
    labels: was('labels'),
    archived: was('archived'),
  }
}

declare module './task.ts' {
  interface Card {
    /** How many comments it has, if any. */
    comments?: number
  }
}
