import { getTask, isFinished } from '../board/tasks.ts'
import { oneLine } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Task } from '../store/rows.ts'
import { closeMessage, withdrawSteering, type Message } from './mailbox.ts'

const REASONS = {
  finished: ({ task_id }: Message) => `#${task_id} had finished`,
  moved: ({ task_id }: Message) => `#${task_id} had changed hands`,
  closed: () => 'the worker was closed',
}

export function whyStale(view: View, message: Message): keyof typeof REASONS | undefined {
  if (view.db.value('SELECT closed_at FROM workers WHERE id = ?', message.recipient_id)) return 'closed'
  if (message.task_id === null) return undefined
  const task = getTask(view, message.task_id)
  if (isFinished(task)) return 'finished'
  return message.task_assignee !== null && task.assignee !== message.task_assignee ? 'moved' : undefined
}

/** Closes a waiting message if the orchestrator has had it, or if it is stale. Returns whether it still waits. */
export function reviewMessage(tx: Tx, message: Message): boolean {
  if (message.notice_id !== null) {
    const notice = tx.db.get<{ message_id: string | null }>(
      'SELECT message_id FROM notices WHERE id = ?',
      message.notice_id,
    )
    if (!notice) closeMessage(tx, message, 'read')
    // One that a digest already carries is too late to take back.
    if (notice?.message_id !== null) return notice !== undefined
  }
  const reason = whyStale(tx, message)
  if (!reason) return true
  tx.db.run('DELETE FROM notices WHERE id = ?', message.notice_id)
  withdrawSteering(tx, message)
  closeMessage(tx, message, reason)
  if (message.sender === 'orchestrator') {
    const opening = JSON.stringify(oneLine(message.text, 60))
    notify(tx, { text: `${message.recipient} never read your message ${opening}: ${REASONS[reason](message)}.` })
  }
  return false
}

export function reviewMessagesAbout(tx: Tx, task: Task): void {
  const sql =
    "SELECT * FROM messages INDEXED BY waiting_messages_by_task WHERE squad_id = ? AND task_id = ? AND state = 'waiting'"
  for (const message of tx.db.all<Message>(sql, tx.squad.id, task.id)) reviewMessage(tx, message)
}

/** Catches what changes no task's status: a digest read, a worker closed, a queued task moved. */
export function reviewWaitingMessages(tx: Tx): void {
  const suspects = tx.db.all<Message>(
    `SELECT m.* FROM messages m INDEXED BY waiting_messages
     LEFT JOIN workers w ON w.id = m.recipient_id LEFT JOIN tasks t ON t.squad_id = m.squad_id AND t.id = m.task_id
     WHERE m.squad_id = ? AND m.state = 'waiting' AND (w.id IS NULL OR w.closed_at OR t.assignee IS NOT m.task_assignee)`,
    tx.squad.id,
  )
  for (const message of suspects) reviewMessage(tx, message)
}
