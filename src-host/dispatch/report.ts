import { z } from 'zod'
import { blockingAsks, openAsk, withdrawAsksOfAttempt } from '../asks/asks.ts'
import { submitTask } from '../board/actions.ts'
import { changeStatus, getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import type { Report } from '../contract/task.ts'
import { defineCommand } from '../engine/define.ts'
import { listed, paragraphs } from '../engine/text.ts'
import type { Core, Member, Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { callingWorker, endTurn } from '../roster/workers.ts'
import type { Attempt, Task } from '../store/rows.ts'
import { attemptTexts, currentAttempt, updateAttempt } from './attempts.ts'
import { dropNudges } from './messages.ts'
import { reportIncomplete } from './stalls.ts'

export const report = defineCommand({
  name: 'report',
  description: 'Hand in your current task. This ends your turn.',
  callers: ['worker'],
  freesNoWork: true,
  input: z.strictObject({
    status: z.enum(['done', 'partial', 'blocked']).describe('done only if all of it is finished and checked'),
    summary: input.requiredText.describe(
      'What you did and found, how you checked it, and what is left. The reader has not seen this chat',
    ),
    artifacts: input.listOf(input.folder, 200).optional().describe('Paths of the files that you made or changed'),
    verdict: z.enum(['accept', 'reject']).optional().describe('Only for a review task'),
  }),
  run(tx, { status, summary, artifacts = [], verdict }) {
    const attempt = currentAttempt(tx, callingWorker(tx))
    if (!attempt) {
      throw new SquadError(
        'stale_attempt',
        'You have no open task: it was finished, stopped or given to someone else. Nothing was saved. End your turn.',
      )
    }
    const siblings = tx.host.siblingCalls(attempt.session_id)
    refuseEarly(tx, attempt, status === 'done', siblings.failed)
    if (status === 'done')
      for (const guard of tx.core.parts('reportGuards')) guard(tx, getTask(tx, attempt.task_id), summary)
    dropNudges(tx, attempt)
    updateAttempt(tx, attempt, {
      report: JSON.stringify({ status, summary, artifacts, verdict } satisfies Report),
      report_state: status === 'done' && siblings.pending ? 'unconfirmed' : 'saved',
    })
    if (attempt.report_state === 'saved') tellOfReport(tx)
    record(tx, 'attempt.reported', { ...attempt, attempt_id: attempt.id })
    endTurn(tx)
    return { id: attempt.task_id }
  },
  render: ({ id }) => `Report on #${id} saved.`,
})

function tellOfReport(tx: Tx): void {
  for (const listener of tx.core.parts('onReport')) listener(tx)
}

function refusalForFailedCall(tool: string): string {
  return `Your report was not accepted, because your ${tool} call in the same step failed. Deal with that, then call squad_report again, on its own.`
}

function refuseEarly(tx: Tx, attempt: Attempt, isDone: boolean, failedCall: string | undefined): void {
  const hasQuestion = blockingAsks(tx, attempt.task_id).some(({ kind }) => kind === 'question')
  if (hasQuestion && !tx.host.isPersonDriven(attempt.session_id)) {
    throw new SquadError(
      'conflict',
      'Your question has not been answered yet. End your turn, and report after the answer has come.',
    )
  }
  if (!isDone) return
  if (failedCall) throw new SquadError('conflict', refusalForFailedCall(failedCall))
  const children = tx.host.children(attempt.session_id)
  if (children.length > 0) {
    throw new SquadError(
      'conflict',
      `Still running: ${listed(children, 5)}. Wait for that to finish or stop it, then report again.`,
    )
  }
}

/** Confirms a report once the other calls of its step are over. Returns the refusal if one of them failed. */
export function confirmReport(
  core: Core,
  { squadId, worker }: Member,
  failedCall: string | undefined,
): string | undefined {
  const attempt = worker && currentAttempt(core.view(squadId), worker)
  if (attempt?.report_state !== 'unconfirmed') return undefined
  const changes = failedCall ? { report_state: null, report: null } : { report_state: 'saved' as const }
  core.transact(squadId, (tx) => {
    updateAttempt(tx, attempt, changes)
    if (!failedCall) tellOfReport(tx)
  })
  return failedCall && refusalForFailedCall(failedCall)
}

function reportOf(tx: Tx, attempt: Attempt): Report {
  return JSON.parse(String(attemptTexts(tx, attempt.id).report)) as Report
}

/** A report as the task's result. */
function resultOf({ summary, artifacts }: Report): string {
  return paragraphs(summary, artifacts.length > 0 && `Files: ${listed(artifacts, 200)}`)
}

/** Lets a saved report take effect, now that its worker is idle. */
export function applyReport(tx: Tx, attempt: Attempt, task: Task): void {
  const saved = reportOf(tx, attempt)
  updateAttempt(tx, attempt, { report_state: null })
  withdrawAsksOfAttempt(tx, attempt)
  if (task.status === 'waiting') changeStatus(tx, task, 'held')
  if (saved.status !== 'done') {
    openAsk(tx, reportIncomplete, {
      to: 'orchestrator',
      attempt,
      question: `${attempt.worker} reported #${task.id} as ${saved.status}. Tell it how to go on, accept the work as it is, or cancel the task.`,
      options: ['continue', 'accept', 'cancel'],
      detail: resultOf(saved),
      params: { status: saved.status },
    })
  } else {
    submitTask(tx, task, { text: resultOf(saved), by: attempt.worker, report: saved })
  }
}
