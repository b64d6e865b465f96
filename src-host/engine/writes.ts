import { randomUUID } from 'node:crypto'
import type { OutboxRow, Squad } from '../store/rows.ts'
import type { Effect, Tx, View } from './types.ts'

export interface EventSubject {
  project?: string | null
  task_id?: number | null
  attempt_id?: number | null
  worker?: string | null
}

/** Every stored change that a panel can show records an event, which is what updates the panel. */
export function record(tx: Tx, type: string, subject: EventSubject = {}): void {
  recordEach(tx, type, [subject])
}

export function recordEach(tx: Tx, type: string, subjects: EventSubject[]): void {
  const events = subjects.map((subject) => ({
    squad_id: tx.squad.id,
    at: tx.now,
    type,
    actor: tx.actor,
    project: subject.project ?? null,
    task_id: subject.task_id ?? null,
    attempt_id: subject.attempt_id ?? null,
    worker: subject.worker ?? null,
  }))
  tx.db.insertAll('events', events)
}

export interface Placement {
  /** Rows of one lane run in order; lanes run side by side. */
  lane: string
  attemptId?: number
  delayMs?: number
}

export function enqueue<Payload>(tx: Tx, effect: Effect<Payload>, payload: Payload, placement: Placement): void {
  tx.db.insert('outbox', {
    squad_id: tx.squad.id,
    lane: placement.lane,
    kind: effect.kind,
    attempt_id: placement.attemptId ?? null,
    message_id: randomUUID(),
    not_before: placement.delayMs ? tx.now + placement.delayMs : 0,
    created_at: tx.now,
    payload: JSON.stringify(payload),
  })
}

export const hasRowIn = ({ db }: Pick<View, 'db'>, lane: string): boolean =>
  db.get('SELECT 1 FROM outbox WHERE lane = ?', lane) !== undefined

export function parseRow<Payload>(row: OutboxRow<string>): OutboxRow<Payload> {
  return { ...row, payload: JSON.parse(row.payload) as Payload }
}

export function updateSquad(tx: Tx, changes: Partial<Squad>): void {
  tx.db.update('squads', { id: tx.squad.id }, changes)
  Object.assign(tx.squad, changes)
}
