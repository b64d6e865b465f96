import { withdrawAsks } from '../asks/asks.ts'
import { cancelTask, completeTask, parkTask, putInReview, requeueTask } from '../board/actions.ts'
import { frontPosition, getTask, isFinished, updateTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { TaskStatus, WaitReason } from '../contract/task.ts'
import { activeAttempt } from '../dispatch/attempts.ts'
import { pendingMessages, tellWorker } from '../dispatch/messages.ts'
import { paragraphs } from '../engine/text.ts'
import type { Submission, Tx } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import type { Task } from '../store/rows.ts'
import { artifactFaults, outcomeOf } from './checks/evidence.ts'
import { afterFailure, checksFailed, checksNotRun } from './checks/failures.ts'
import { checkWork, type Diff, type Findings } from './checks/stage.ts'
import { dossierOf, NO_WORK, saveDossier, summaryOf, type Dossier } from './dossier.ts'
import { landWork } from './isolation/land.ts'
import { askForReview, reviewAsk, takeVerdict } from './reviewers.ts'
import { hasStages } from './rules.ts'

// What follows a claim that a task is done: checks, then review, then the merge.

const CHECKING = JSON.stringify({ code: 'checking' } satisfies WaitReason)

const WAITS = {
  checking: 'Its checks are running. End your turn, and Squad tells you the outcome.',
  reviewing: 'It is in review: its reviewer must accept it.',
  merging: 'It is being merged. End your turn, and Squad tells you the outcome.',
}

export function handIn(tx: Tx, task: Task, submission: Submission): boolean {
  if (task.status === 'done') return false
  const dossier = dossierOf(tx, task.id)
  if (dossier.reviews) return takeVerdict(tx, task, submission)
  if (tx.caller.kind === 'person') return declareDone(tx, task, dossier, submission)
  if (!submission.report && dossier.stage !== null && dossier.stage !== 'failed') {
    throw new SquadError('conflict', `Task #${task.id} has already been handed in. ${WAITS[dossier.stage]}`)
  }
  if (!hasStages(tx, task, dossier) && artifactFaults(task.project, submission).length === 0) {
    if (dossier.evidence) saveDossier(tx, task, { evidence: null, standing: null })
    return false
  }
  // Declaring failed work done does not put the author's report aside.
  saveDossier(tx, task, { submission: (!submission.report && dossier.stage && dossier.submission) || submission })
  if (!submission.report) putInReview(tx, task)
  startChecks(tx, task)
  return true
}

/** The person's word needs no checks, but work on a branch must still be merged. */
function declareDone(tx: Tx, task: Task, dossier: Dossier, submission: Submission): boolean {
  if (!summaryOf(tx, task.id)) return false
  const { stage, standing } = dossier
  if (stage === 'merging') throw new SquadError('conflict', `Task #${task.id} is already being merged.`)
  if (stage !== 'reviewing') {
    saveDossier(tx, task, {
      submission: stage === null ? submission : dossier.submission,
      standing: standing === 'failed' || standing === 'not_run' ? 'overridden' : 'unverified',
      ...(dossier.isolated && stage !== 'failed' && { head: null }),
    })
  }
  accept(tx, task, 'person')
  return true
}

/** Ends the wait for whoever was to decide on the task, and begins `stage`. */
export function enterStage(tx: Tx, task: Task, stage: Dossier['stage'], changes: Partial<Dossier> = {}): Dossier {
  const { reviewTask } = dossierOf(tx, task.id)
  const dossier = saveDossier(tx, task, { reviewTask: null, ...changes, stage })
  for (const kind of [reviewAsk, checksFailed, checksNotRun]) withdrawAsks(tx, kind, String(task.id))
  // Withdrawing an ask may have changed the task.
  Object.assign(task, getTask(tx, task.id))
  const review = reviewTask === null ? undefined : getTask(tx, reviewTask)
  if (review && !isFinished(review)) cancelTask(tx, review)
  return dossier
}

/** An attempt that is still live keeps its worker and scopes meanwhile, so nobody else writes during the checks. */
export function startChecks(tx: Tx, task: Task): void {
  const { round } = enterStage(tx, task, 'checking', { feedback: null, checkedFrom: tx.now })
  const attemptId = activeAttempt(tx, task.id)?.id
  updateTask(tx, task, 'checking', { hold: task.status === 'running' || task.status === 'review' ? CHECKING : null })
  enqueue(tx, checkWork, { task: task.id, round }, { lane: `check:${tx.squad.id}:${task.id}`, attemptId })
}

/** Whether the worker has been told something since its report, which therefore no longer stands. */
function isSuperseded(tx: Tx, task: Task): boolean {
  const attempt = activeAttempt(tx, task.id)
  if (!attempt) return false
  const { checkedFrom } = dossierOf(tx, task.id)
  const session = attempt.session_id
  const hasSpoken = (tx.host.lastTurn(session)?.endedAt ?? 0) > checkedFrom
  return hasSpoken || tx.host.isBusy(session) || pendingMessages(tx, attempt).length > 0
}

export function afterChecks(tx: Tx, task: Task, findings: Findings, diff: Diff | undefined): void {
  const standing = outcomeOf(findings.evidence) ?? null
  if (isSuperseded(tx, task)) {
    enterStage(tx, task, null)
    return updateTask(tx, task, 'continued', { hold: null })
  }
  const { review } = saveDossier(tx, task, { ...findings, standing })
  if (task.status === 'done') enterStage(tx, task, null)
  updateTask(tx, task, 'checked', { hold: null })
  if (task.status === 'done') return
  if (standing === 'failed' || standing === 'not_run') afterFailure(tx, task)
  else if (review !== null) askForReview(tx, task, diff)
  else accept(tx, task, null)
}

/** Returns the work to its author, ahead of anything else in the author's queue. */
export function sendBack(tx: Tx, task: Task, why: string, changes: Partial<Dossier> = {}): void {
  const feedback = `The report on #${task.id} was not accepted. ${why}`
  enterStage(tx, task, null, { ...changes, feedback, acceptedBy: null })
  const attempt = activeAttempt(tx, task.id)
  if (attempt) {
    const next = 'Put this right, then call squad_report again. If you can\'t, report "blocked" and say why.'
    return tellWorker(tx, attempt, { purpose: 'answer', text: paragraphs(feedback, next) })
  }
  updateTask(tx, task, 'sent_back', { position: frontPosition(tx) })
  requeueTask(tx, task)
}

/** `by` is null when passing the checks was all that the task needed. */
export function accept(tx: Tx, task: Task, by: string | null): void {
  const { isolated, submission } = dossierOf(tx, task.id)
  const { round } = enterStage(tx, task, isolated ? 'merging' : null, { acceptedBy: by })
  if (!isolated) return completeTask(tx, task, submission as Submission)
  putInReview(tx, task, { code: 'merging' })
  enqueue(tx, landWork, { task: task.id, round }, { lane: `land:${tx.squad.id}:${task.project}` })
}

export function parkDismissed(tx: Tx, taskId: number): void {
  const task = getTask(tx, taskId)
  if (task.status === 'review') parkTask(tx, task, { code: 'dismissed' })
}

/** Drops what was under way for a task that somebody has moved elsewhere. */
export function followStatus(tx: Tx, task: Task, previous: TaskStatus): void {
  const summary = summaryOf(tx, task.id)
  if (!summary || task.status === 'review') return
  if (previous === 'done') return void enterStage(tx, task, null, NO_WORK)
  if (previous === 'review' && summary.stage !== 'checking') saveDossier(tx, task, { start: null })
  if (!activeAttempt(tx, task.id)) {
    const isUnderWay = summary.stage !== null
    const isOutdated = task.status !== 'done' && (summary.standing === 'passed' || summary.standing === 'stale')
    if (isUnderWay || isOutdated) enterStage(tx, task, null, isOutdated ? { standing: null } : {})
  } else if (task.status === 'running' && summary.stage === 'checking') {
    updateTask(tx, task, 'checking', { hold: CHECKING })
  }
}
