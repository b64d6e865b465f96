import { getTask, isRunning, updateTask } from '../board/tasks.ts'
import { sendOnce } from '../engine/messages.ts'
import { clip, oneLine, paragraphs } from '../engine/text.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, parseRow } from '../engine/writes.ts'
import { chatLane, markUnavailable, openSession } from '../roster/sessions.ts'
import { getWorker, updateWorker } from '../roster/workers.ts'
import type { Attempt, OutboxRow } from '../store/rows.ts'
import { attemptIfActive, isStopping, updateAttempt } from './attempts.ts'
import { taskPrompt } from './prompts.ts'

export type WorkerMessage =
  /** The task's prompt, written when it is sent. */
  | { purpose: 'task'; text?: undefined }
  /** Starts a turn once the worker is idle. */
  | { purpose: 'answer'; text: string }
  /** Joins the running turn. */
  | { purpose: 'amend'; text: string }
  /** Only gets an idle worker moving, so anything else that does makes it needless. */
  | { purpose: 'nudge'; text: string }

type Row = OutboxRow<WorkerMessage>

export function pendingMessages({ db }: View, attempt: Attempt): Row[] {
  const sql = 'SELECT * FROM outbox WHERE attempt_id = ? AND kind = ? ORDER BY id'
  return db.all<OutboxRow<string>>(sql, attempt.id, workerMessage.kind).map(parseRow<WorkerMessage>)
}

export function dropNudges(tx: Tx, attempt: Attempt): void {
  for (const row of pendingMessages(tx, attempt)) {
    if (row.payload.purpose === 'nudge') tx.db.run('DELETE FROM outbox WHERE id = ?', row.id)
  }
}

/** Queues a message for the attempt's worker. It is dropped if the attempt ends first. */
export function tellWorker(tx: Tx, attempt: Attempt, message: WorkerMessage, delayMs?: number): void {
  dropNudges(tx, attempt)
  const untouched = pendingMessages(tx, attempt).filter((row) => !row.sent && !tx.core.isDelivering(row))
  const twin = untouched.find(({ payload }) => payload.purpose === message.purpose)
  if (twin) {
    const payload = { ...message, text: paragraphs(twin.payload.text, message.text) }
    return tx.db.update('outbox', { id: twin.id }, { payload: JSON.stringify(payload) })
  }
  const lane = message.purpose === 'amend' ? `steer:${attempt.session_id}` : chatLane(attempt.session_id)
  enqueue(tx, workerMessage, message, { lane, attemptId: attempt.id, delayMs })
}

/** Whether the task's prompt has yet to be written, so that it will carry any change to the task. */
export function isPromptUnwritten(view: View, attempt: Attempt): boolean {
  return attempt.prompt_id === null && !pendingMessages(view, attempt).some((row) => view.core.isDelivering(row))
}

function check(view: View, row: Row): 'run' | 'wait' | 'drop' {
  const attempt = attemptIfActive(view, row.attempt_id)
  if (!attempt) return 'drop'
  const session = attempt.session_id
  const { purpose } = row.payload
  if (purpose === 'nudge' && (view.host.lastTurn(session)?.endedAt ?? 0) > row.created_at) return 'drop'
  if (!isRunning(view, attempt.task_id) || isStopping(view, session)) return 'wait'
  if (purpose !== 'amend') return view.host.isBusy(session) ? 'wait' : 'run'
  const isBehind = pendingMessages(view, attempt).some(({ payload }) => payload.purpose !== 'amend')
  return isBehind ? 'wait' : 'run'
}

export const workerMessage: Effect<WorkerMessage> = {
  kind: 'worker_message',
  check,
  async run(view, row) {
    const attempt = attemptIfActive(view, row.attempt_id) as Attempt
    const worker = getWorker(view, attempt.worker)
    await openSession(view, worker)
    await sendOnce(view, workerMessage, row, attempt.session_id, (tx) => {
      const task = getTask(tx, attempt.task_id)
      // An answer may have been added to the row while the session was opening.
      const { purpose, text } = pendingMessages(tx, attempt).find(({ id }) => id === row.id)?.payload ?? row.payload
      const parts = tx.host.isBusy(attempt.session_id) ? [] : tx.core.parts('turnPrompt')
      const additions = parts.map((part) => part(tx, worker, row.message_id))
      return {
        text: paragraphs(text ?? taskPrompt(tx, task, worker, row.message_id), ...additions),
        summary: text === undefined ? clip(`Task #${task.id}: ${task.title}`, 120) : oneLine(text, 120),
        steer: purpose === 'amend',
      }
    })
  },
  consumed(tx, row) {
    for (const listener of tx.core.parts('onWorkerRead')) listener(tx, row.message_id)
    const attempt = attemptIfActive(tx, row.attempt_id)
    if (!attempt) return
    // A report made before this message was read no longer stands.
    updateAttempt(tx, attempt, { report_state: null, prompt_id: attempt.prompt_id ?? row.message_id })
    const worker = getWorker(tx, attempt.worker)
    if (!worker.has_history) updateWorker(tx, worker, 'prompted', { has_history: 1 })
    const task = getTask(tx, attempt.task_id)
    if (task.status === 'running' && task.hold) updateTask(tx, task, 'continued', { hold: null })
  },
  failed(tx, row, error) {
    const attempt = attemptIfActive(tx, row.attempt_id)
    if (attempt) markUnavailable(tx, getWorker(tx, attempt.worker), error)
  },
}
