import { openAsk } from '../asks/asks.ts'
import { failTask, parkTask } from '../board/actions.ts'
import { getTask, updateTask } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import type { ModelError, TurnEnd } from '../dsh/host.ts'
import { clip } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Attempt, Task } from '../store/rows.ts'
import { hasPendingWork, isStopping, activeSessions, attemptIfActive, updateAttempt } from './attempts.ts'
import { pendingMessages, tellWorker } from './messages.ts'
import { NUDGES } from './prompts.ts'
import { applyReport } from './report.ts'
import { interrupted, silent } from './stalls.ts'

const MOST_INTERRUPTIONS = 5
/** Trouble after this long without any is a new spell, and is counted afresh. */
const HEALTHY_RUN_MS = 30 * 60_000
/** DSH wakes a worker by itself when its child ends; a nudge only follows if that did not happen. */
const CHILD_WAKE_MS = 2_000

/** Decides what follows for each attempt whose worker is idle. It reads only state, so it is also the recovery. */
export function reviewIdleAttempts(tx: Tx): void {
  for (const { id, session_id: session, is_waiting } of activeSessions(tx)) {
    // Hundreds may be waiting, and only a stop changes anything for those.
    if (tx.host.isBusy(session) || (is_waiting && tx.host.lastTurn(session)?.kind !== 'stopped')) continue
    const attempt = attemptIfActive(tx, id)
    if (!attempt || isStopping(tx, session)) continue
    if (attempt.prompt_id !== null) review(tx, attempt, getTask(tx, attempt.task_id))
    else if (wasStoppedUnread(tx, attempt)) parkStopped(tx, getTask(tx, attempt.task_id))
  }
}

/** DSH may compact a session for a long while before it reads the prompt. */
function wasStoppedUnread({ host }: Tx, attempt: Attempt): boolean {
  const turn = host.lastTurn(attempt.session_id)
  return turn?.kind === 'stopped' && !turn.byPerson && turn.endedAt > attempt.running_since
}

function review(tx: Tx, attempt: Attempt, task: Task): void {
  const pending = pendingMessages(tx, attempt)
  if (attempt.report_state === 'saved' && pending.every((row) => row.sent)) return applyReport(tx, attempt, task)
  // Either there is news that the worker must read first, or the report's step never finished.
  if (attempt.report_state) updateAttempt(tx, attempt, { report_state: null })

  const turn = tx.host.lastTurn(attempt.session_id)
  // A task that waits for a permission is not running, though its turn is.
  const wasAtWork = task.status === 'running' || !turn?.byPerson
  if (turn?.kind === 'stopped' && turn.endedAt >= attempt.running_since && wasAtWork) return parkStopped(tx, task)
  if (task.status !== 'running' || hasPendingWork(tx, attempt)) return
  if (!turn || turn.kind === 'interrupted') return continueAfterRestart(tx, attempt, task)
  if (turn.kind === 'error') return retryOrFail(tx, attempt, task, turn.error)
  if (turn.kind !== 'finished') return nudge(tx, attempt, NUDGES.resumed(task))
  if (tx.host.children(attempt.session_id).length > 0) return
  if (turn.hadChildren) return nudge(tx, attempt, NUDGES.resumed(task), CHILD_WAKE_MS)
  if (turn.byPerson) return nudge(tx, attempt, NUDGES.afterChat(task), tx.core.settings.chat_grace_ms)
  remindOrAsk(tx, attempt, task, turn)
}

function nudge(tx: Tx, attempt: Attempt, text: string, delayMs?: number): void {
  tellWorker(tx, attempt, { purpose: 'nudge', text }, delayMs)
}

function parkStopped(tx: Tx, task: Task): void {
  parkTask({ ...tx, actor: 'person' }, task, { code: 'stopped', by: 'person' })
  notify(tx, { taskId: task.id, text: `The person stopped #${task.id}. Leave it unless they say otherwise.` })
}

function countTrouble(tx: Tx, attempt: Attempt, kind: 'errors' | 'interruptions'): number {
  const count = tx.now - attempt.running_since > HEALTHY_RUN_MS ? 1 : attempt[kind] + 1
  updateAttempt(tx, attempt, { [kind]: count, running_since: tx.now })
  return count
}

function continueAfterRestart(tx: Tx, attempt: Attempt, task: Task): void {
  const times = countTrouble(tx, attempt, 'interruptions')
  if (times <= MOST_INTERRUPTIONS) return nudge(tx, attempt, NUDGES.interrupted(task))
  openAsk(tx, interrupted, {
    attempt,
    question: `DSH has restarted ${times} times during #${task.id}, which may be the cause. Should the task go on?`,
    options: ['continue', 'cancel'],
    params: { times },
  })
}

function retryOrFail(tx: Tx, attempt: Attempt, task: Task, cause: ModelError): void {
  const error = clip(cause.message, 300)
  updateAttempt(tx, attempt, { error: clip(cause.message, 4_000) })
  if (tx.core.parts('errorHandlers').some((handle) => handle(tx, attempt, cause))) return
  const { model_retries, retry_delay_ms } = tx.core.settings
  const retry = countTrouble(tx, attempt, 'errors')
  if (retry > model_retries) return failTask(tx, task, error)
  const delayMs = retry_delay_ms * 4 ** (retry - 1)
  // Waiting is not a healthy run.
  updateAttempt(tx, attempt, { running_since: tx.now + delayMs })
  updateTask(tx, task, 'retrying', {
    hold: JSON.stringify({ code: 'retrying', error, retry, of: model_retries } satisfies WaitReason),
  })
  nudge(tx, attempt, NUDGES.error(task), delayMs)
}

function remindOrAsk(tx: Tx, attempt: Attempt, task: Task, turn: TurnEnd): void {
  const lastWords = clip(turn.lastWords, 4_000) || null
  const reminders = attempt.reminders + 1
  updateAttempt(tx, attempt, { reminders, last_words: lastWords })
  if (reminders === 1) return nudge(tx, attempt, NUDGES.reminder(task))
  openAsk(tx, silent, {
    attempt,
    question: `${attempt.worker} stopped working on #${task.id} without reporting, even after a reminder. What should happen?`,
    options: ['continue', 'accept', 'cancel'],
    detail: lastWords,
  })
}
