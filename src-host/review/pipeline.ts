import { openAsk, withdrawAsks } from '../asks/asks.ts'
import { cancelTask, completeTask, parkTask, putInReview, requeueTask } from '../board/actions.ts'
import { getTask, isFinished, updateTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { Evidence } from '../contract/review.ts'
import type { TaskStatus, WaitReason } from '../contract/task.ts'
import { activeAttempt } from '../dispatch/attempts.ts'
import { pendingMessages, tellWorker } from '../dispatch/messages.ts'
import { paragraphs, quote, who } from '../engine/text.ts'
import type { AskKind, Submission, Tx } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import { findWorker } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { artifactFaults, outcomeOf } from './checks/evidence.ts'
import { checkWork, type Diff, type Findings } from './checks/stage.ts'
import { dossierOf, NO_WORK, saveDossier, summaryOf, type Dossier } from './dossier.ts'
import { landWork } from './isolation/land.ts'
import { askForReview, reviewAsk, takeVerdict } from './reviewers.ts'
import { hasStages } from './rules.ts'
import { describeFailures } from './words.ts'

// What follows a claim that a task is done: checks, then review, then the merge.

const CHECKING = JSON.stringify({ code: 'checking' } satisfies WaitReason)

export function handIn(tx: Tx, task: Task, submission: Submission): boolean {
  if (task.status === 'done') return false
  const dossier = dossierOf(tx, task.id)
  if (dossier.reviews) return takeVerdict(tx, task, submission)
  if (tx.caller.kind === 'person') return declareDone(tx, task, dossier, submission)
  if (!submission.report && dossier.stage !== null && dossier.stage !== 'failed') {
    throw new SquadError(
      'conflict',
      `Task #${task.id} has already been handed in, and is ${dossier.stage === 'reviewing' ? 'in review: its reviewer must accept it' : `${dossier.stage} now. End your turn`}.`,
    )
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

export function couldNotCheck(tx: Tx, task: Task, on: Evidence['on'], error: string): void {
  const run = { command: 'git', outcome: 'not_run', exit_code: null, timed_out: false, duration_ms: 0 } as const
  const evidence = { at: tx.now, on, fingerprint: null, commit: null, runs: [{ ...run, output: error }], faults: [] }
  // An override merges `head`, which must not be that of an earlier report.
  const isOutdated = on === 'work' && dossierOf(tx, task.id).isolated
  saveDossier(tx, task, { evidence, standing: 'not_run', ...(isOutdated && { head: null, files: [], fileCount: 0 }) })
  if (task.status === 'done') enterStage(tx, task, null)
  else afterFailure(tx, task)
}

function describeFailure(evidence: Evidence): string {
  const cause =
    evidence.on === 'merged'
      ? "Its checks fail once it is merged with other tasks' accepted work, which is now in your folder too."
      : 'It did not pass its checks.'
  return paragraphs(cause, describeFailures(evidence))
}

/** A failure goes back to the author a few times, and then to the person. One that isn't the author's goes straight there. */
export function afterFailure(tx: Tx, task: Task): void {
  const dossier = dossierOf(tx, task.id)
  const evidence = dossier.evidence as Evidence
  const isFault = dossier.standing === 'failed'
  const failures = dossier.failures + Number(isFault)
  saveDossier(tx, task, { failures })
  if (isFault && failures <= tx.core.settings.check_retries) {
    if (dossier.submission?.report) return sendBack(tx, task, describeFailure(evidence))
    saveDossier(tx, task, { feedback: describeFailure(evidence) })
    parkTask(tx, task, { code: 'checks_failed' })
    const text = `#${task.id} is not done, because its checks failed. Fix that and complete it again, or reopen it for a worker.`
    return void notify(tx, { urgent: true, taskId: task.id, text: paragraphs(text, describeFailures(evidence)) })
  }
  enterStage(tx, task, 'failed')
  updateTask(tx, task, 'checked', { hold: null })
  openAsk(tx, isFault ? checksFailed : checksNotRun, {
    subject: String(task.id),
    task,
    attempt: activeAttempt(tx, task.id),
    question: isFault
      ? `#${task.id} has failed its checks ${failures} times. Send it back again, run them again, accept it anyway, or cancel it?`
      : `The checks of #${task.id} could not run. Run them again, send it back, accept it unchecked, or cancel it?`,
    options: isFault ? ['retry', 'recheck', 'override', 'cancel'] : ['recheck', 'retry', 'override', 'cancel'],
    detail: describeFailures(evidence, String),
    params: { failures },
  })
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
  const first = Number(tx.db.value('SELECT min(position) FROM tasks WHERE squad_id = ?', tx.squad.id))
  const assignee = task.assignee === null ? null : (findWorker(tx, task.assignee)?.name ?? null)
  updateTask(tx, task, 'sent_back', { position: Math.ceil(first) - 1, assignee })
  requeueTask(tx, task)
}

export function describeRequest(by: string, note: string): string {
  return `Changes were requested by ${who(by)}:\n${by === 'person' ? note : quote(note)}`
}

/** `by` is null when passing the checks was all that the task needed. */
export function accept(tx: Tx, task: Task, by: string | null): void {
  const { isolated, submission } = dossierOf(tx, task.id)
  const { round } = enterStage(tx, task, isolated ? 'merging' : null, { acceptedBy: by })
  if (!isolated) return completeTask(tx, task, submission as Submission)
  putInReview(tx, task, { code: 'merging' })
  enqueue(tx, landWork, { task: task.id, round }, { lane: `land:${tx.squad.id}:${task.project}` })
}

const failureKind = (kind: string): AskKind => ({
  kind,
  freeText: true,
  answered(tx, ask, answer) {
    const task = getTask(tx, Number(ask.task_id))
    const { evidence, acceptedBy } = dossierOf(tx, task.id)
    if (answer === 'cancel') return cancelTask(tx, task)
    if (answer === 'recheck') return evidence?.on === 'merged' ? accept(tx, task, acceptedBy) : startChecks(tx, task)
    if (answer === 'override') {
      saveDossier(tx, task, { standing: 'overridden' })
      return accept(tx, task, 'person')
    }
    const request = answer !== 'retry' && describeRequest(tx.actor, answer)
    sendBack(tx, task, paragraphs(describeFailure(evidence as Evidence), request), { failures: 0 })
  },
  dismissed: (tx, ask) => parkDismissed(tx, Number(ask.task_id)),
})

export const checksFailed = failureKind('checks_failed')
export const checksNotRun = failureKind('checks_not_run')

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
