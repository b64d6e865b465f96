import type { Message } from '../dsh/host.ts'
import type { OutboxRow } from '../store/rows.ts'
import type { Effect, Tx, View } from './types.ts'

/** Records, once, that a session has consumed the row's message. */
export function markSent<Payload>(tx: Tx, effect: Effect<Payload>, row: OutboxRow<Payload>): void {
  if (tx.db.run('UPDATE outbox SET sent = 1 WHERE id = ? AND NOT sent', row.id) > 0) effect.consumed?.(tx, row)
}

/**
 * Sends a row's message to an open session exactly once. A row marked as sent is checked against the session's log,
 * because a crash may have come before or after DSH saved the message.
 */
export async function sendOnce<Payload>(
  view: View,
  effect: Effect<Payload>,
  row: OutboxRow<Payload>,
  session: string,
  compose: (tx: Tx) => Omit<Message, 'id'>,
): Promise<void> {
  const { core, host } = view
  if (await host.hasConsumed(session, row.message_id)) {
    if (!row.sent) core.transact(row.squad_id, (tx) => markSent(tx, effect, row))
    return
  }
  const message = core.keepBooks(row.squad_id, (tx) => {
    if (row.sent) tx.db.update('outbox', { id: row.id }, { sent: 0 })
    row.sent = 0
    // Opening the session took time, in which the row may have gone stale or the person may have started a turn.
    const exists = tx.db.get('SELECT 1 FROM outbox WHERE id = ?', row.id)
    return exists && effect.check?.(tx, row) === 'run' ? compose(tx) : undefined
  })
  if (!message) throw new Error('The message is no longer due.')
  await host.deliver(session, { ...message, id: row.message_id })
}
