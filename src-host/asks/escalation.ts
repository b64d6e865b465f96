import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { hasNotices } from '../orchestrator/notices.ts'
import type { Ask } from '../store/rows.ts'
import { openAsks } from './asks.ts'

/** Passes to the person each ask that the orchestrator saw and left, or has not got to in time. */
export function escalateAsks(tx: Tx): void {
  for (const ask of openAsks(tx, 'orchestrator')) {
    if (!wasLeft(tx, ask) && tx.now - ask.created_at < tx.core.settings.escalate_ms) continue
    passToPerson(tx, ask)
  }
}

export function passToPerson(tx: Tx, ask: Ask): void {
  tx.db.update('asks', { id: ask.id }, { audience: 'person' })
  tx.db.run('DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND ask_id = ?', tx.squad.id, ask.id)
  record(tx, 'ask.escalated', ask)
}

function wasLeft(view: View, ask: Ask): boolean {
  const session = view.squad.orchestrator_session
  if (session === null) return true
  // An orchestrator that has asked the person, or is about to be woken, may yet answer.
  return (
    ask.shown_at !== null &&
    !view.host.isBusy(session) &&
    !hasNotices(view, { urgent: true }) &&
    !isOrchestratorAsking(view)
  )
}

export function isOrchestratorAsking({ db, squad }: View): boolean {
  const sql =
    "SELECT 1 FROM asks INDEXED BY open_asks WHERE squad_id = ? AND state = 'open' AND kind = 'question' AND asker = 'orchestrator'"
  return db.get(sql, squad.id) !== undefined
}
