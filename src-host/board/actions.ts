import { SquadError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { laneRefusal } from '../contract/moves.ts'
import type { AttemptOutcome, WaitReason } from '../contract/task.ts'
import { activeAttempt, stopAttempt } from '../dispatch/attempts.ts'
import { isPromptUnwritten, tellWorker } from '../dispatch/messages.ts'
import { paragraphs, who } from '../engine/text.ts'
import type { Submission, Tx } from '../engine/types.ts'
import { notify, notifyResult } from '../orchestrator/notices.ts'
import { findWorker, refuseIfPaused, refuseOtherProject } from '../roster/workers.ts'
import type { Task, Worker } from '../store/rows.ts'
import { changeStatus, textsOf, updateTask, updateTexts } from './tasks.ts'

// What can be done to a task, whoever does it. Each action first ends the work that it makes pointless.

function stopWork(tx: Tx, task: Task, outcome: AttemptOutcome): boolean {
  const attempt = activeAttempt(tx, task.id)
  if (!attempt) return false
  refuseIfPaused(tx, findWorker(tx, attempt.worker))
  stopAttempt(tx, attempt, outcome)
  return true
}

/** Gives the task to a worker, or to nobody. Work under way stops first, and the next worker is told how far it got. */
export function assignTask(tx: Tx, task: Task, worker: Worker | null): void {
  const assignee = worker?.name ?? null
  if (assignee === task.assignee) return
  if (laneRefusal(task, worker) === 'finished') {
    throw new SquadError(
      'conflict',
      `Task #${task.id} is ${task.status}. Reopen it before giving it to another worker.`,
    )
  }
  if (worker) refuseOtherProject(worker, task.project)
  const stopped = stopWork(tx, task, 'reassigned')
  updateTask(tx, task, 'assigned', { assignee })
  if (stopped || task.status === 'failed') changeStatus(tx, task, 'queued')
}

/** Puts the task back in line for a fresh attempt. */
export function requeueTask(tx: Tx, task: Task): void {
  stopWork(tx, task, 'stopped')
  changeStatus(tx, task, 'queued')
}

export function parkTask(tx: Tx, task: Task, reason?: WaitReason): void {
  const stopped = stopWork(tx, task, 'stopped')
  changeStatus(tx, task, 'parked', reason ?? (stopped ? { code: 'stopped', by: tx.actor } : undefined))
}

export function cancelQuietly(tx: Tx, task: Task): void {
  stopWork(tx, task, 'cancelled')
  changeStatus(tx, task, 'cancelled')
}

export const newsOfCancelling = ({ actor }: Tx, subject: string): string =>
  `${subject} was cancelled by ${who(actor)}.${actor === 'person' ? " Don't redo it unless they say so." : ''}`

export function cancelTask(tx: Tx, task: Task): void {
  const wasPlanned = task.status !== 'backlog'
  cancelQuietly(tx, task)
  if (wasPlanned) notify(tx, { text: newsOfCancelling(tx, `#${task.id}`), taskId: task.id })
}

/** Hands work in as done. Checks, review and merging may come before it is. */
export function submitTask(tx: Tx, task: Task, submission: Submission): void {
  const isTakenOver = tx.core.parts('reportStages').some((stage) => stage(tx, task, submission))
  if (!isTakenOver) completeTask(tx, task, submission)
}

/** Frees the task's worker and scopes while others look at the work. */
export function putInReview(tx: Tx, task: Task, reason?: WaitReason): void {
  stopWork(tx, task, 'done')
  changeStatus(tx, task, 'submitted', reason)
}

export function completeTask(tx: Tx, task: Task, result: { text: string; by: string }): void {
  stopWork(tx, task, 'done')
  changeStatus(tx, task, 'completed')
  updateTexts(tx, task.id, { result: result.text, result_by: result.by })
  notifyResult(tx, task)
}

export function failTask(tx: Tx, task: Task, error: string): void {
  stopWork(tx, task, 'failed')
  changeStatus(tx, task, 'failed', { code: 'failed', error })
}

/** Adds to the brief, for the worker that has the task now and for any that gets it later. */
export function amendTask(tx: Tx, task: Task, note: string): void {
  const addition = `Added by ${who(tx.actor)}:\n${note}`
  const description = paragraphs(textsOf(tx, task.id).description, addition)
  if (Buffer.byteLength(description) > LIMITS.textBytes) {
    throw new SquadError(
      'limit_reached',
      `That would take the description of #${task.id} past ${LIMITS.textBytes / 1024} kB. Put it in a file and name the file.`,
    )
  }
  updateTexts(tx, task.id, { description })
  updateTask(tx, task, 'edited')
  announceChange(tx, task, addition)
}

/** Tells the worker, if one has the task, that its brief has changed. */
export function announceChange(tx: Tx, task: Task, change: string): void {
  const attempt = activeAttempt(tx, task.id)
  if (!attempt || isPromptUnwritten(tx, attempt)) return
  const text = `Your task #${task.id} has changed. ${change}\n\nTake this in, then call squad_report, even if you have reported before.`
  tellWorker(tx, attempt, { purpose: 'amend', text })
}
