import type { MessageMode, MessageState } from '../contract/memory.ts'
import { attributed, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'

export const MIGRATIONS = [
  `
CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  squad_id INTEGER NOT NULL REFERENCES squads,
  sender TEXT NOT NULL,
  sender_task INTEGER,
  recipient TEXT NOT NULL,
  recipient_id INTEGER REFERENCES workers,
  recipient_task INTEGER,
  mode TEXT NOT NULL,
  task_id INTEGER,
  task_assignee TEXT,
  state TEXT NOT NULL DEFAULT 'waiting',
  notice_id INTEGER,
  carrier TEXT,
  sent_at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_squad ON messages (squad_id, id);
CREATE INDEX messages_by_sender ON messages (squad_id, sender, recipient, sent_at);
CREATE INDEX messages_by_carrier ON messages (carrier) WHERE carrier IS NOT NULL;
CREATE INDEX waiting_messages ON messages (squad_id, recipient_id, id) WHERE state = 'waiting';
CREATE INDEX waiting_messages_by_task ON messages (squad_id, task_id) WHERE state = 'waiting';
`,
]

export interface Message {
  id: number
  sender: string
  /** What the sender was working on. */
  sender_task: number | null
  recipient: string
  /** The worker, or null for the orchestrator. */
  recipient_id: number | null
  /** What the recipient was working on. */
  recipient_task: number | null
  mode: MessageMode
  /** The task that it is about, and who had that task. */
  task_id: number | null
  task_assignee: string | null
  state: MessageState
  /** The notice that takes it to the orchestrator. */
  notice_id: number | null
  /** The session message that last tried to take it to a worker. */
  carrier: string | null
  sent_at: number
  text: string
}

export function getMessage({ db }: View, id: number): Message {
  return db.get('SELECT * FROM messages WHERE id = ?', id) as Message
}

export function waitingFor({ db, squad }: View, recipientId: number | null): Message[] {
  return db.all(
    "SELECT * FROM messages INDEXED BY waiting_messages WHERE squad_id = ? AND recipient_id IS ? AND state = 'waiting' ORDER BY id",
    squad.id,
    recipientId,
  )
}

export function closeMessage(tx: Tx, message: Message, state: Exclude<MessageState, 'waiting'>): void {
  tx.db.update('messages', { id: message.id }, { state })
  const worker = message.recipient_id === null ? null : message.recipient
  record(tx, state === 'read' ? 'message.read' : 'message.dropped', { worker })
}

/** Each message that steers has a lane of its own, so that several can join the same step. */
export const steerLane = ({ id }: Pick<Message, 'id'>) => `message:${id}`

export function withdrawSteering({ db }: Tx, message: Message): void {
  db.run('DELETE FROM outbox WHERE lane = ?', steerLane(message))
}

/** A message as its recipient reads it while on `readerTask`. */
export function describeMessage(
  message: Omit<Message, 'id' | 'state' | 'notice_id' | 'carrier'>,
  readerTask?: number,
): string {
  const { sender, sender_task, recipient_task, task_id, text } = message
  const facts = [
    `Message from ${who(sender)}${sender_task === null ? '' : ` (on #${sender_task})`}`,
    task_id !== null && `about #${task_id}`,
    recipient_task !== null && recipient_task !== readerTask && `sent while you were on #${recipient_task}`,
  ]
  return `${facts.filter(Boolean).join(', ')}:\n${attributed(sender, text)}`
}
