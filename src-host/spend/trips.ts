import { openAsk, withdrawAsks } from '../asks/asks.ts'
import { parkTask } from '../board/actions.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import type { Gauge } from '../contract/spend.ts'
import { liveAttempts } from '../dispatch/attempts.ts'
import { readyTasks } from '../dispatch/queues.ts'
import type { AskKind, Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import { findWorker, openWorkers } from '../roster/workers.ts'
import type { Ask, Task } from '../store/rows.ts'
import { budgetsOf, firstReached, isDaily, raise, SQUAD, taskBudgets, type Budget } from './budgets.ts'
import { readPriceBook } from './price-book.ts'
import { describeGauge } from './words.ts'

// The gates stop work by the sums alone. A trip is only the asking about it, once.

const READY_TASKS_JUDGED = 200

const subjectOf = ({ scope, key }: Budget) => `${scope}:${key.toLowerCase()}`
const budgetIn = (ask: Ask) => JSON.parse(ask.params) as Budget

export function tripsOf({ db, squad }: View): Budget[] {
  return db.all('SELECT scope, key FROM spend_trips WHERE squad_id = ?', squad.id)
}

export function trip(tx: Tx, gauge: Gauge): void {
  const { scope, key } = gauge
  if (tx.db.run('INSERT OR IGNORE INTO spend_trips VALUES (?, ?, ?)', tx.squad.id, scope, key) === 0) return
  const { currency } = readPriceBook(tx.db)
  openAsk(tx, spendLimit, {
    subject: subjectOf(gauge),
    task: isDaily(gauge) ? undefined : getTask(tx, Number(key)),
    question: `${describeGauge(gauge, currency)} It has stopped, with its work kept. Raise the limit by as much again, and resume?`,
    options: ['raise', 'keep'],
    params: { ...gauge, currency },
  })
}

/** Only the widest, since raising a narrower one would start nothing. */
export function tripIfReached(tx: Tx, budgets: Budget[]): void {
  const gauge = firstReached(tx, budgets)
  if (gauge) trip(tx, gauge)
}

/** After a change of limits or prices. */
export function tripAllReached(tx: Tx): void {
  clearTrips(tx)
  tripIfReached(tx, [SQUAD])
  for (const { name } of openWorkers(tx)) tripIfReached(tx, budgetsOf(tx, name))
  const held = liveAttempts(tx).map((attempt) => getTask(tx, attempt.task_id))
  for (const task of [...held, ...readyTasks(tx, READY_TASKS_JUDGED)]) followTask(tx, task)
}

/** A task is asked about when it would go on, so one that finishes on its last request troubles nobody. */
export function followTask(tx: Tx, task: Task): void {
  if (task.status === 'todo') tripIfReached(tx, taskBudgets(tx, task.id))
}

function stillMatters(view: View, budget: Budget): boolean {
  const { scope, key } = budget
  if (!firstReached(view, [budget])) return false
  if (isDaily(budget)) return scope === 'squad' || findWorker(view, key) !== undefined
  const task = getTask(view, Number(key))
  return scope === 'task' ? task.status === 'todo' : !isFinished(task)
}

/** Withdraws the asks that a new day, a new limit or the end of a task has made pointless. */
export function clearTrips(tx: Tx): void {
  for (const budget of tripsOf(tx).filter((tripped) => !stillMatters(tx, tripped))) {
    const sql = 'DELETE FROM spend_trips WHERE squad_id = ? AND scope = ? AND key = ?'
    tx.db.run(sql, tx.squad.id, budget.scope, budget.key)
    withdrawAsks(tx, spendLimit, subjectOf(budget))
    record(tx, 'spend.limit_lifted', { task_id: isDaily(budget) ? null : Number(budget.key) })
  }
}

export function raiseAndResume(tx: Tx, budget: Budget): Gauge[] {
  const gauges = raise(tx, budget)
  record(tx, 'spend.limit_raised', { task_id: isDaily(budget) ? null : Number(budget.key) })
  tripAllReached(tx)
  return gauges
}

/** Frees the worker for other tasks. */
export function parkPaused(tx: Tx, taskId: number | null): void {
  const task = taskId === null ? undefined : getTask(tx, taskId)
  if (task?.status !== 'todo') return
  parkTask(tx, task, { code: 'stopped', by: tx.actor })
  notify(tx, { taskId: task.id, text: `The person left #${task.id} stopped. Leave it unless they say otherwise.` })
}

function leaveStopped(tx: Tx, ask: Ask): void {
  if (budgetIn(ask).scope === 'task') parkPaused(tx, ask.task_id)
  clearTrips(tx)
}

export const spendLimit: AskKind = {
  kind: 'spend_limit',
  freeText: false,
  answered: (tx, ask, answer) => void (answer === 'raise' ? raiseAndResume(tx, budgetIn(ask)) : leaveStopped(tx, ask)),
  dismissed: leaveStopped,
}
