import { getTask } from '../board/tasks.ts'
import { attemptIfActive, attemptOfWorker, isStopping } from '../dispatch/attempts.ts'
import { sendOnce } from '../engine/messages.ts'
import { paragraphs, who } from '../engine/text.ts'
import type { Effect, Tx } from '../engine/types.ts'
import type { Attempt, Worker } from '../store/rows.ts'
import { reviewMessage, whyStale } from './expiry.ts'
import { closeMessage, describeMessage, getMessage, waitingFor, withdrawSteering, type Message } from './mailbox.ts'

// A message never starts a worker's turn. It joins one that is running, or goes with whatever starts the next.

const GO_ON = 'Go on with your own task. Reply with squad_message only if a sender needs an answer.'

/** Adds the worker's waiting messages to the message that starts its turn. */
export function carryMessages(tx: Tx, worker: Worker, carrier: string): string | undefined {
  // The session may have read this carrier just before a crash, and not saved it.
  tx.db.run("UPDATE messages SET state = 'waiting' WHERE carrier = ? AND state = 'read'", carrier)
  const messages = waitingFor(tx, worker.id).filter((message) => reviewMessage(tx, message))
  if (messages.length === 0) return undefined
  for (const message of messages) {
    withdrawSteering(tx, message)
    tx.db.update('messages', { id: message.id }, { carrier })
  }
  const task = attemptOfWorker(tx, worker.name)?.task_id
  return paragraphs(...messages.map((message) => describeMessage(message, task)), GO_ON)
}

export function markCarriedRead(tx: Tx, carrier: string): void {
  const sql = "SELECT * FROM messages INDEXED BY messages_by_carrier WHERE carrier = ? AND state = 'waiting'"
  for (const message of tx.db.all<Message>(sql, carrier)) closeMessage(tx, message, 'read')
}

/** The row is not the attempt's own, because the attempt must not wait for it. */
export const steerWorker: Effect<{ id: number; attempt: number }> = {
  kind: 'steer_worker',
  check(view, row) {
    const attempt = attemptIfActive(view, row.payload.attempt)
    if (!attempt || whyStale(view, getMessage(view, row.payload.id))) return 'drop'
    const session = attempt.session_id
    const isOnTask = attempt.prompt_id !== null && getTask(view, attempt.task_id).status === 'running'
    const isInTurn = view.host.isBusy(session) && !view.host.isPersonDriven(session) && !isStopping(view, session)
    return isOnTask && isInTurn && attempt.report_state === null ? 'run' : 'wait'
  },
  async run(view, row) {
    const attempt = attemptIfActive(view, row.payload.attempt) as Attempt
    const message = getMessage(view, row.payload.id)
    await sendOnce(view, steerWorker, row, attempt.session_id, () => ({
      text: paragraphs(describeMessage(message, attempt.task_id), GO_ON),
      summary: `Message from ${who(message.sender)}`,
      steer: true,
    }))
  },
  consumed: (tx, row) => closeMessage(tx, getMessage(tx, row.payload.id), 'read'),
  // The message still waits, and goes with the next turn.
  failed() {},
}

/** Steering that is still unread would cost a worker who has reported one more request, so it waits for the next turn. */
export function spareReports({ db }: Tx): void {
  const late = db.column<number>(
    `SELECT outbox.id FROM outbox CROSS JOIN attempts ON attempts.id = payload ->> 'attempt'
     WHERE lane > 'message:' AND lane < 'message;' AND NOT sent AND report_state = 'saved'`,
  )
  for (const id of late) db.run('DELETE FROM outbox WHERE id = ?', id)
}
