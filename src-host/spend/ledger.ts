import type { PriceBook } from '../contract/spend.ts'
import { isQuotaError, type ModelRequest, type RequestEnd } from '../dsh/host.ts'
import type { Member, Tx, View } from '../engine/types.ts'
import type { Db } from '../store/db.ts'
import type { Flag } from '../store/rows.ts'
import { costOf, readPriceBook, type Tokens } from './price-book.ts'
import {
  adjust,
  ALL_TIME,
  dayOf,
  difference,
  lineageOf,
  NOTHING,
  taskAccount,
  twoDigits,
  type Account,
  type Sums,
} from './totals.ts'

/** One model request. */
export interface Entry extends Tokens {
  id: number
  squad_id: number
  at: number
  day: string
  hour: string
  /** Null for the orchestrator. */
  worker: string | null
  task_id: number | null
  provider: string
  model: string
  purpose: ModelRequest['purpose']
  subagent: Flag
  /** `refused` got an HTTP error, so it used nothing. `unmetered` ended without saying what it used. */
  state: 'open' | 'metered' | 'refused' | 'unmetered'
  cost: number | null
}

/** The worker key of the orchestrator's accounts. */
export const ORCHESTRATOR = ''

const NO_TOKENS: Tokens = { input: 0, output: 0, cache_read: 0, cache_write: 0 }

function accountsOf(db: Db, { squad_id, day, hour, worker, task_id, provider, model }: Entry): Account[] {
  const everAndToday = (scope: Account['scope'], key: string) => [ALL_TIME, day].map((on) => ({ scope, day: on, key }))
  return [
    ...everAndToday('squad', ''),
    ...everAndToday('worker', worker ?? ORCHESTRATOR),
    { scope: 'hour', day, key: hour },
    { scope: 'model', day, key: `${provider}/${model}` },
    ...(task_id === null
      ? []
      : [taskAccount('task', task_id), ...lineageOf(db, squad_id, task_id).map((id) => taskAccount('group', id))]),
  ]
}

export function shareOf(entry: Entry): Sums {
  const unmetered = entry.state === 'unmetered'
  const unpriced = !unmetered && entry.cost === null
  return { ...entry, requests: 1, cost: entry.cost ?? 0, unpriced: Number(unpriced), unmetered: Number(unmetered) }
}

/** Saved before the request is sent, so that a crash can't lose it. */
export function openEntry(tx: Tx, member: Member, taskId: number | undefined, request: ModelRequest): Entry {
  const { provider, model, purpose } = request
  const facts = { at: tx.now, provider, model, ...NO_TOKENS }
  const row = {
    ...facts,
    squad_id: tx.squad.id,
    day: dayOf(tx.now),
    hour: twoDigits(new Date(tx.now).getHours()),
    worker: member.worker?.name ?? null,
    task_id: taskId ?? null,
    purpose,
    subagent: request.fromSubagent ? 1 : 0,
    state: 'open',
    cost: costOf(readPriceBook(tx.db), facts),
  } as const
  const entry = { ...row, id: tx.db.insert('spend_requests', row) }
  adjust(tx.db, entry.squad_id, accountsOf(tx.db, entry), shareOf(entry))
  return entry
}

/** Changes an entry, prices it afresh, and keeps the sums in step. Returns how they changed. */
export function revise(db: Db, book: PriceBook, entry: Entry, changes: Partial<Entry> = {}): Sums {
  const changed = { ...entry, ...changes }
  changed.cost = changed.state === 'unmetered' ? null : costOf(book, changed)
  if (changed.cost === entry.cost && changed.state === entry.state) return NOTHING
  db.update('spend_requests', { id: entry.id }, { ...changes, cost: changed.cost })
  const change = difference(shareOf(changed), shareOf(entry))
  adjust(db, entry.squad_id, accountsOf(db, entry), change)
  return change
}

const whole = (count: number) => (Number.isFinite(count) ? Math.max(0, Math.round(count)) : 0)

/** Undefined if nothing was reported. Some providers' adapters say that with zeros. */
function tokensOf({ usage }: RequestEnd): Tokens | undefined {
  const tokens = usage && {
    input: whole(usage.input),
    output: whole(usage.output),
    cache_read: whole(usage.cacheRead),
    cache_write: whole(usage.cacheWrite),
  }
  return tokens && Object.values(tokens).some(Boolean) ? tokens : undefined
}

/** Returns how the sums changed. */
export function closeEntry({ db }: Tx, id: number, session: string, end: RequestEnd): Sums {
  const entry = db.get<Entry>('SELECT * FROM spend_requests WHERE id = ?', id) as Entry
  const tokens = tokensOf(end)
  const wasRefused = end.error !== undefined && (end.error.status !== undefined || isQuotaError(end.error))
  const state = tokens ? 'metered' : wasRefused ? 'refused' : 'unmetered'
  noteContextSize(db, session, entry, tokens)
  return revise(db, readPriceBook(db), entry, { ...tokens, state })
}

function noteContextSize(db: Db, session: string, entry: Entry, tokens: Tokens | undefined): void {
  // The size that a compaction leaves is unknown until the next step.
  if (!entry.subagent && entry.purpose === 'compaction' && tokens)
    db.run('UPDATE spend_sessions SET context_tokens = NULL WHERE session_id = ?', session)
  if (entry.subagent || entry.purpose !== 'turn') return
  db.run(
    `INSERT INTO spend_sessions VALUES (?, ?, ?) ON CONFLICT DO UPDATE
     SET provider = excluded.provider, context_tokens = ifnull(excluded.context_tokens, context_tokens)`,
    session,
    entry.provider,
    tokens ? tokens.input + tokens.cache_read + tokens.cache_write : null,
  )
}

/** Whoever was following these requests is gone, and their usage with them. */
export function closeAbandonedEntries({ db, squad }: Tx): void {
  const book = readPriceBook(db)
  const sql = "SELECT * FROM spend_requests INDEXED BY open_requests WHERE squad_id = ? AND state = 'open'"
  for (const entry of db.all<Entry>(sql, squad.id)) revise(db, book, entry, { state: 'unmetered' })
}

/** The provider and prompt size of the session's latest step. */
export function latestStep({ db }: View, session: string | null) {
  const sql = 'SELECT * FROM spend_sessions WHERE session_id = ?'
  return db.get<{ provider: string; context_tokens: number | null }>(sql, session)
}
