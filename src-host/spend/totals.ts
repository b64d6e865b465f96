import type { Usage } from '../contract/spend.ts'
import type { View } from '../engine/types.ts'
import type { Db } from '../store/db.ts'

const SUMS = ['requests', 'input', 'output', 'cache_read', 'cache_write', 'cost', 'unpriced', 'unmetered'] as const
export type Sums = Record<(typeof SUMS)[number], number>

export const NOTHING = Object.fromEntries(SUMS.map((name) => [name, 0])) as Sums
export const COST_UNITS = 1e9
export const ALL_TIME = ''
/** `Usage.tokens` in SQL. */
export const WEIGHTED_TOKENS = 'input + output + cache_write + cache_read / 10'

/** One running sum. */
export interface Account {
  scope: 'squad' | 'hour' | 'worker' | 'model' | 'task' | 'group'
  day: string
  key: string
}

export const twoDigits = (value: number) => String(value).padStart(2, '0')

/** The calendar day on DSH's machine, `back` days before a moment. */
export function dayOf(at: number, back = 0): string {
  const date = new Date(at)
  if (back !== 0) date.setDate(date.getDate() - back)
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`
}

const READ = `SELECT ${SUMS.join()} FROM spend_totals WHERE squad_id = ? AND scope = ? AND day = ? AND key = ?`

const additions: string[] = []

/** One statement for that many accounts. It takes the squad, the amounts, and then each account. */
function additionTo(accounts: number): string {
  const amounts = SUMS.map((_, index) => `?${index + 2}`)
  const first = (account: number) => SUMS.length + 2 + account * 3
  const row = (at: number) => `(?1, ?${at}, ?${at + 1}, ?${at + 2}, ${amounts.join()})`
  return `INSERT OR FAIL INTO spend_totals VALUES ${Array.from({ length: accounts }, (_, index) => row(first(index))).join()}
    ON CONFLICT DO UPDATE SET ${SUMS.map((name) => `${name} = ${name} + excluded.${name}`).join()}`
}

export function difference(sums: Sums, less: Sums): Sums {
  const left = { ...NOTHING }
  for (const name of SUMS) left[name] = sums[name] - less[name]
  return left
}

export function adjust(db: Db, squadId: number, accounts: Account[], change: Sums): void {
  const amounts = SUMS.map((name) => change[name])
  if (amounts.every((amount) => amount === 0)) return
  const sql = (additions[accounts.length] ??= additionTo(accounts.length))
  db.run(sql, squadId, ...amounts, ...accounts.flatMap(({ scope, day, key }) => [scope, day, key]))
}

export function toUsage(sums: Sums): Usage {
  const { requests, unpriced, unmetered } = sums
  const ifMetered = (tokens: number) => (requests > 0 && unmetered === requests ? null : tokens)
  return {
    requests,
    input_tokens: ifMetered(sums.input),
    output_tokens: ifMetered(sums.output),
    cache_read_tokens: ifMetered(sums.cache_read),
    cache_write_tokens: ifMetered(sums.cache_write),
    tokens: ifMetered(sums.input + sums.output + sums.cache_write + Math.floor(sums.cache_read / 10)),
    cost: unpriced + unmetered > 0 ? null : sums.cost / COST_UNITS,
    known_cost: sums.cost / COST_UNITS,
    unpriced,
    unmetered,
  }
}

export function usageOf({ db, squad }: View, { scope, day, key }: Account, without?: Sums): Usage {
  const sums = db.get<Sums>(READ, squad.id, scope, day, key) ?? NOTHING
  return toUsage(without ? difference(sums, without) : sums)
}

export const taskAccount = (scope: 'task' | 'group', id: number): Account => ({ scope, day: ALL_TIME, key: String(id) })

/** One scope's usage from a day up to today, summed by key or by day. */
export function usageSince(view: View, scope: Account['scope'], firstDay: string, by: 'key' | 'day') {
  const sql = `SELECT ${by} AS name, ${SUMS.map((name) => `sum(${name}) AS ${name}`).join()} FROM spend_totals
    WHERE squad_id = ? AND scope = ? AND day BETWEEN ? AND ? GROUP BY ${by}`
  const rows = view.db.all<Sums & { name: string }>(sql, view.squad.id, scope, firstDay, dayOf(view.now))
  return new Map(rows.map((row) => [row.name, toUsage(row)]))
}

export function heaviestTasks({ db, squad }: View, limit: number): [id: number, usage: Usage][] {
  const sql = `SELECT * FROM spend_totals INDEXED BY heaviest_tasks WHERE squad_id = ? AND scope = 'task'
    ORDER BY ${WEIGHTED_TOKENS} DESC, requests DESC LIMIT ?`
  return db.all<Sums & Account>(sql, squad.id, limit).map((row) => [Number(row.key), toUsage(row)])
}

/** A task, its parent, and so on up. */
export function lineageOf(db: Db, squadId: number, taskId: number): number[] {
  const lineage = new Set<number>()
  for (let id: number | null | undefined = taskId; id != null && !lineage.has(id);) {
    lineage.add(id)
    id = db.value<number | null>('SELECT parent_id FROM tasks WHERE squad_id = ? AND id = ?', squadId, id)
  }
  return [...lineage]
}
