import { openAsk } from '../../asks/asks.ts'
import { cancelTask, parkTask } from '../../board/actions.ts'
import { getTask, updateTask } from '../../board/tasks.ts'
import type { Evidence } from '../../contract/review.ts'
import { activeAttempt } from '../../dispatch/attempts.ts'
import { paragraphs } from '../../engine/text.ts'
import type { AskKind, Tx } from '../../engine/types.ts'
import { notify } from '../../orchestrator/notices.ts'
import type { Task } from '../../store/rows.ts'
import { dossierOf, saveDossier } from '../dossier.ts'
import { accept, enterStage, parkDismissed, sendBack, startChecks } from '../pipeline.ts'
import { describeFailures, describeRequest } from '../words.ts'

// A failure goes back to the author a few times, and then to the person. One that isn't the author's goes straight there.

export function couldNotCheck(tx: Tx, task: Task, on: Evidence['on'], error: string): void {
  const run = { command: 'git', outcome: 'not_run', exit_code: null, timed_out: false, duration_ms: 0 } as const
  const evidence = { at: tx.now, on, fingerprint: null, commit: null, runs: [{ ...run, output: error }], faults: [] }
  // An override merges `head`, which must not be that of an earlier report.
  const isOutdated = on === 'work' && dossierOf(tx, task.id).isolated
  saveDossier(tx, task, { evidence, standing: 'not_run', ...(isOutdated && { head: null, files: [], fileCount: 0 }) })
  if (task.status === 'done') enterStage(tx, task, null)
  else afterFailure(tx, task)
}

function feedbackOn(evidence: Evidence): string {
  const cause =
    evidence.on === 'merged'
      ? "Its checks fail once it is merged with other tasks' accepted work, which is now in your folder too."
      : 'It did not pass its checks.'
  return paragraphs(cause, describeFailures(evidence))
}

export function afterFailure(tx: Tx, task: Task): void {
  const dossier = dossierOf(tx, task.id)
  const evidence = dossier.evidence as Evidence
  if (dossier.standing !== 'failed') return askPerson(tx, task, checksNotRun, evidence, dossier.failures)
  const { failures } = saveDossier(tx, task, { failures: dossier.failures + 1 })
  if (failures > tx.core.settings.check_retries) askPerson(tx, task, checksFailed, evidence, failures)
  else if (dossier.submission?.report) sendBack(tx, task, feedbackOn(evidence))
  else returnToOrchestrator(tx, task, evidence)
}

/** For work that was declared done, so that no worker waits to hear of it. */
function returnToOrchestrator(tx: Tx, task: Task, evidence: Evidence): void {
  saveDossier(tx, task, { feedback: feedbackOn(evidence) })
  parkTask(tx, task, { code: 'checks_failed' })
  const text = `#${task.id} is not done, because its checks failed. Fix that and complete it again, or reopen it for a worker.`
  notify(tx, { urgent: true, taskId: task.id, text: paragraphs(text, describeFailures(evidence)) })
}

function askPerson(tx: Tx, task: Task, kind: AskKind, evidence: Evidence, failures: number): void {
  enterStage(tx, task, 'failed')
  updateTask(tx, task, 'checked', { hold: null })
  const hasFailed = kind === checksFailed
  openAsk(tx, kind, {
    subject: String(task.id),
    task,
    attempt: activeAttempt(tx, task.id),
    question: hasFailed
      ? `#${task.id} has failed its checks ${failures} times. Send it back again, run them again, accept it anyway, or cancel it?`
      : `The checks of #${task.id} could not run. Run them again, send it back, accept it unchecked, or cancel it?`,
    options: hasFailed ? ['retry', 'recheck', 'override', 'cancel'] : ['recheck', 'retry', 'override', 'cancel'],
    detail: describeFailures(evidence, String),
    params: { failures },
  })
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
    sendBack(tx, task, paragraphs(feedbackOn(evidence as Evidence), request), { failures: 0 })
  },
  dismissed: (tx, ask) => parkDismissed(tx, Number(ask.task_id)),
})

export const checksFailed = failureKind('checks_failed')
export const checksNotRun = failureKind('checks_not_run')
