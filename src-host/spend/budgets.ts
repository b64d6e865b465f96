import { QUANTITIES, type Allowance, type BudgetScope, type Gauge, type SpendLimits } from '../contract/spend.ts'
import type { Tx, View } from '../engine/types.ts'
import { anyRow, remembered } from '../store/remembered.ts'
import { ALL_TIME, COST_UNITS, dayOf, lineageOf, usageOf, WEIGHTED_TOKENS, type Sums } from './totals.ts'

const DEFAULT_LIMITS: SpendLimits = {
  task: { tokens: 10_000_000, requests: 300, cost: null },
  // As much as the squad, so that it never matters how few workers share a day's work.
  worker: { tokens: 100_000_000, requests: 5_000, cost: null },
  squad: { tokens: 100_000_000, requests: 5_000, cost: null },
}

export type Budget = Pick<Gauge, 'scope' | 'key'>

export const SQUAD: Budget = { scope: 'squad', key: '' }

export const isDaily = ({ scope }: Budget) => scope === 'squad' || scope === 'worker'
export const isReached = ({ used, limit }: Gauge) => used >= limit

const storedLimits = remembered(['spend_limits'], (db, squadId: number) => {
  const stored = db.value<string>('SELECT limits FROM spend_limits WHERE squad_id = ?', squadId)
  return stored ? (JSON.parse(stored) as SpendLimits) : DEFAULT_LIMITS
})

export const limitsOf = ({ db, squad }: View): SpendLimits => storedLimits(db, squad.id)

const hasRaises = anyRow('spend_raises')

/** Before any raise. */
function allowanceOf(view: View, { scope, key }: Budget): Partial<Allowance> | undefined {
  if (scope !== 'group') return limitsOf(view)[scope]
  return view.core
    .parts('taskBudgets')
    .map((budgetOf) => budgetOf(view, Number(key)))
    .find(Boolean)
}

export function taskBudgets(view: View, taskId: number): Budget[] {
  const budget = (scope: BudgetScope) => (id: number) => ({ scope, key: String(id) })
  const groups = view.core.parts('taskBudgets').length > 0 ? lineageOf(view.db, view.squad.id, taskId) : []
  return [budget('task')(taskId), ...groups.map(budget('group'))]
}

/** What a member's requests count against, widest first. */
export function budgetsOf(view: View, worker: string | undefined, taskId?: number): Budget[] {
  return [
    SQUAD,
    ...(worker === undefined ? [] : [{ scope: 'worker' as const, key: worker }]),
    ...(taskId === undefined ? [] : taskBudgets(view, taskId)),
  ]
}

const dayFor = (view: View, budget: Budget) => (isDaily(budget) ? dayOf(view.now) : ALL_TIME)

/** One gauge for each quantity that has a limit, leaving out what is in `without`. What is unknown can't count. */
export function gaugesOf(view: View, budget: Budget, without?: Sums): Gauge[] {
  const allowance = allowanceOf(view, budget)
  if (!allowance) return []
  const { scope, key } = budget
  const day = dayFor(view, budget)
  const usage = usageOf(view, { scope, day, key }, without)
  const used = { tokens: usage.tokens ?? 0, requests: usage.requests, cost: usage.known_cost }
  const uncounted = {
    tokens: usage.tokens === null ? usage.unmetered : 0,
    requests: 0,
    cost: usage.unpriced + usage.unmetered,
  }
  const sql = 'SELECT * FROM spend_raises WHERE squad_id = ? AND scope = ? AND day = ? AND key = ?'
  const raises = hasRaises(view)
    ? view.db.all<{ quantity: string; extra: number }>(sql, view.squad.id, scope, day, key)
    : []
  return QUANTITIES.flatMap((quantity) => {
    const base = allowance[quantity]
    if (base == null) return []
    const extra = raises.find((granted) => granted.quantity === quantity)?.extra ?? 0
    const limit = Math.round((base + extra) * COST_UNITS) / COST_UNITS
    return { scope, key, quantity, used: used[quantity], uncounted: uncounted[quantity], limit }
  })
}

export function firstReached(view: View, budgets: Budget[]): Gauge | undefined {
  return budgets
    .values()
    .flatMap((budget) => gaugesOf(view, budget))
    .find(isReached)
}

/** The workers, in lower case, who are at their day's limit unless it was raised. One read serves them all. */
export function workersAtLimit(view: View): Set<string> {
  const { tokens, requests, cost } = limitsOf(view).worker
  const sql = `SELECT key FROM spend_totals WHERE squad_id = ? AND scope = 'worker' AND day = ?
    AND (${WEIGHTED_TOKENS} >= ? OR requests >= ? OR cost / ${COST_UNITS} >= ?)`
  const names = view.db.column<string>(sql, view.squad.id, dayOf(view.now), tokens, requests, cost)
  return new Set(names.map((name) => name.toLowerCase()))
}

/** Allows the usual amount once more, on top of what is spent, of each quantity that is used up. */
export function raise(tx: Tx, budget: Budget): Gauge[] {
  for (const { scope, key, quantity, used } of gaugesOf(tx, budget).filter(isReached)) {
    const sql = 'REPLACE INTO spend_raises VALUES (?, ?, ?, ?, ?, ?)'
    tx.db.run(sql, tx.squad.id, scope, dayFor(tx, budget), key, quantity, used)
  }
  return gaugesOf(tx, budget)
}
