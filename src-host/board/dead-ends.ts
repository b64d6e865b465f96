import { openAsk, withdrawAsks } from '../asks/asks.ts'
import { SquadError } from '../contract/errors.ts'
import type { TaskStatus, WaitReason } from '../contract/task.ts'
import { clip, quote } from '../engine/text.ts'
import type { AskKind, Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import { findWorker } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { amendTask, cancelTask, requeueTask } from './actions.ts'
import { cancelledPrerequisites, waitingFor } from './dependencies.ts'
import { sweep } from './sweep.ts'
import { getTask, isFinished, updateTask } from './tasks.ts'

// A failed task, or a cancelled one that others wait for, always has one ask that offers a way forward.

const MOST_FAILURES = 3

function decide(tx: Tx, task: Task, answer: string): void {
  switch (answer) {
    case 'skip':
      return sweep(tx, task, 'skip')
    case 'cancel':
      return cancelTask(tx, task)
    case 'cancel_dependents':
      return sweep(tx, task, 'cancel')
    default:
      requeueTask(tx, task)
      if (answer !== 'retry') amendTask(tx, task, answer)
  }
}

const kind = (name: string, freeText: boolean): AskKind => ({
  kind: name,
  freeText,
  answered: (tx, ask, answer) => decide(tx, getTask(tx, Number(ask.task_id)), answer),
})

export const taskFailed = kind('task_failed', true)
export const prerequisiteCancelled = kind('prerequisite_cancelled', false)

function isAwaited(tx: Tx, task: Task): boolean {
  return waitingFor(tx, task.id, 1).length > 0
}

function reviewCancelled(tx: Tx, task: Task): void {
  if (task.status !== 'cancelled') return
  if (!isAwaited(tx, task)) return withdrawAsks(tx, prerequisiteCancelled, String(task.id))
  openAsk(tx, prerequisiteCancelled, {
    subject: String(task.id),
    task,
    question: `#${task.id} was cancelled, and other tasks wait for it. Retry it, run them without it, or cancel them too?`,
    options: ['retry', 'skip', 'cancel_dependents'],
  })
}

/** Call after links to these prerequisites were added or removed. */
export function reviewDeadEnds(tx: Tx, ids: readonly number[]): void {
  for (const id of new Set(ids)) reviewCancelled(tx, getTask(tx, id))
}

/** Each failure wakes the orchestrator, so one that always reopens the task would never stop. */
function mayRetry({ db, squad }: Tx, task: Task): boolean {
  const sql = "SELECT count(*) FROM attempts WHERE squad_id = ? AND task_id = ? AND outcome = 'failed'"
  return Number(db.value(sql, squad.id, task.id)) < MOST_FAILURES
}

function reportFailure(tx: Tx, task: Task): void {
  const { error } = JSON.parse(String(task.hold)) as Extract<WaitReason, { code: 'failed' }>
  openAsk(tx, taskFailed, {
    subject: String(task.id),
    task,
    asker: task.assignee ?? undefined,
    question: `#${task.id} failed. What should happen to it?`,
    options: ['retry', ...(isAwaited(tx, task) ? ['skip'] : []), 'cancel'],
    detail: error,
  })
  notify(tx, {
    urgent: true,
    taskId: task.id,
    text: `#${task.id} (${clip(task.title, 80)}) failed, and the person has been asked what to do. ${mayRetry(tx, task) ? 'You may reopen, reassign or cancel it.' : 'Leave it to them.'} The error:\n${quote(error)}`,
  })
}

export function followStatus(tx: Tx, task: Task, previous: TaskStatus): void {
  if (previous === 'failed' && !isFinished(task) && tx.caller.kind === 'orchestrator' && !mayRetry(tx, task)) {
    throw new SquadError(
      'limit_reached',
      `#${task.id} has failed ${MOST_FAILURES} times or more, so only the person can retry it, in the Squad panel.`,
    )
  }
  if (previous === 'failed') withdrawAsks(tx, taskFailed, String(task.id))
  if (previous === 'cancelled') withdrawAsks(tx, prerequisiteCancelled, String(task.id))
  if (task.status === 'failed') reportFailure(tx, task)
  reviewCancelled(tx, task)
  if (task.status === 'todo' || task.status === 'backlog') reviewAssignee(tx, task)
  if (isFinished(task) === isFinished({ status: previous })) return
  if (task.unmet > 0) for (const prerequisite of cancelledPrerequisites(tx, task.id)) reviewCancelled(tx, prerequisite)
}

/** A task that comes back must not wait for a worker that has since been closed, or replaced under another spelling. */
function reviewAssignee(tx: Tx, task: Task): void {
  const worker = task.assignee === null ? undefined : findWorker(tx, task.assignee)
  const assignee = worker?.project === task.project ? worker.name : null
  if (assignee !== task.assignee) updateTask(tx, task, 'assigned', { assignee })
}
