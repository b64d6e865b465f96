import type { Message } from '../dsh/host.ts'
import type { OutboxRow } from '../store/rows.ts'
import type { Effect, Tx, View } from './types.ts'

/** Whether the row is still there, and its effect would run it now. */
export function isDue<Payload>(view: View, effect: Effect<Payload>, row: OutboxRow<Payload>): boolean {
  const exists = view.db.get('SELECT 1 FROM outbox WHERE id = ?', row.id) !== undefined
  return exists && (effect.check?.(view, row) ?? 'run') === 'run'
}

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
  // Opening the session takes time, and so does saving. Meanwhile the row may go stale, or the person start a turn.
  const message = await core.keepBooks(row.squad_id, (tx) => {
    if (row.sent) tx.db.update('outbox', { id: row.id }, { sent: 0 })
    row.sent = 0
    return isDue(tx, effect, row) ? compose(tx) : undefined
  })
  if (message) await core.saved()
  if (!message || !isDue(core.view(row.squad_id), effect, row)) throw new Error('The message is no longer due.')
  await host.deliver(session, { ...message, id: row.message_id })
}
