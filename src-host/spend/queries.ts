import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import type { BudgetsView, SpendView, TaskSpend, Usage } from '../contract/spend.ts'
import type { WorkerView } from '../contract/squad.ts'
import type { Card } from '../contract/task.ts'
import { liveAttempts } from '../dispatch/attempts.ts'
import { defineQuery } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { openWorkers } from '../roster/workers.ts'
import type { Task, Worker } from '../store/rows.ts'
import { gaugesOf, isReached, limitsOf, SQUAD, taskBudgets, type Budget } from './budgets.ts'
import { repeatedErrors } from './errors.ts'
import { latestStep, ORCHESTRATOR } from './ledger.ts'
import { isNear } from './meter.ts'
import { readPriceBook } from './price-book.ts'
import { isStuck } from './stuck.ts'
import {
  ALL_TIME,
  dayOf,
  heaviestTasks,
  NOTHING,
  taskAccount,
  toUsage,
  twoDigits,
  usageOf,
  usageSince,
} from './totals.ts'
import { tripsOf } from './trips.ts'
import { describeGauge, describeUsage } from './words.ts'

const TASKS_SHOWN = 20
const UNUSED = toUsage(NOTHING)

const squadUsage = (view: View, day: string) => usageOf(view, { scope: 'squad', day, key: '' })

function readBudgets(view: View): BudgetsView {
  const budgets: Budget[] = [
    SQUAD,
    ...openWorkers(view).map(({ name }) => ({ scope: 'worker' as const, key: name })),
    ...liveAttempts(view).flatMap((attempt) => taskBudgets(view, attempt.task_id)),
    ...tripsOf(view),
  ]
  const distinct = new Map(budgets.map((budget) => [`${budget.scope}:${budget.key}`, budget]))
  return {
    currency: readPriceBook(view.db).currency,
    today: squadUsage(view, dayOf(view.now)),
    gauges: [...distinct.values()]
      .flatMap((budget) => gaugesOf(view, budget))
      .filter(({ scope, used }) => scope === 'squad' || used > 0),
  }
}

function readSpend(view: View, days: number): SpendView {
  const firstDay = dayOf(view.now, days - 1)
  const ranked = (scope: 'worker' | 'model') =>
    [...usageSince(view, scope, firstDay, 'key')].toSorted(
      ([, a], [, b]) => (b.tokens ?? 0) - (a.tokens ?? 0) || b.requests - a.requests,
    )
  const points = days === 1 ? usageSince(view, 'hour', firstDay, 'key') : usageSince(view, 'squad', firstDay, 'day')
  const labels =
    days === 1
      ? Array.from({ length: 24 }, (_, hour) => twoDigits(hour))
      : Array.from({ length: days }, (_, index) => dayOf(view.now, days - 1 - index))
  return {
    total: squadUsage(view, ALL_TIME),
    ...readBudgets(view),
    period: usageSince(view, 'squad', firstDay, 'key').get('') ?? UNUSED,
    series: labels.map((label) => ({ label, ...(points.get(label) ?? UNUSED) })),
    by_worker: ranked('worker').map(([name, usage]) => ({ worker: name === ORCHESTRATOR ? null : name, ...usage })),
    by_model: ranked('model').map(([model, usage]) => ({ model, ...usage })),
    by_task: heaviestTasks(view, TASKS_SHOWN).map(([id, usage]) => ({ id, title: getTask(view, id).title, ...usage })),
    limits: limitsOf(view),
    errors: repeatedErrors(view),
  }
}

export const spendQuery = defineQuery({
  path: 'spend',
  description:
    'What the squad has spent: `{total, today, period, series, by_worker, by_model, by_task, limits, gauges, errors, currency}`. Null means unknown.',
  input: z.strictObject({
    days: z.coerce.number().int().min(1).max(31).default(7).describe('How many days `period` covers, up to today'),
  }),
  run: (view, { days }) => readSpend(view, days),
})

export const budgetsQuery = defineQuery({
  path: 'spend/budgets',
  description: 'Only `{today, gauges, currency}`: how much of each limit is used.',
  input: z.strictObject({}),
  run: readBudgets,
})

export const spendOfTask = (view: View, taskId: number): Usage => usageOf(view, taskAccount('group', taskId))

export const taskSpendQuery = defineQuery({
  path: 'spend/tasks/:id',
  description: 'What a task has spent, with the tasks under it: `{usage, gauges, currency}`.',
  input: z.strictObject({ id: input.taskRef }),
  run(view, { id: ref }): TaskSpend {
    const { id } = getTask(view, ref)
    const gauges = taskBudgets(view, id).flatMap((budget) => gaugesOf(view, budget))
    return { currency: readPriceBook(view.db).currency, usage: spendOfTask(view, id), gauges }
  },
})

export function cardSpend(view: View, task: Task): Partial<Card> {
  const { tokens } = spendOfTask(view, task.id)
  return { ...(tokens ? { tokens } : {}), ...(isStuck(view, task) && { stuck: true }) }
}

export function workerSpend(view: View, worker: Worker): Partial<WorkerView> {
  const { requests, tokens, cost } = usageOf(view, { scope: 'worker', day: ALL_TIME, key: worker.name })
  return {
    spend: { requests, tokens, cost },
    context_tokens: latestStep(view, worker.session_id)?.context_tokens ?? null,
  }
}

export function describeSpend(view: View): string {
  const { today, gauges, currency } = readBudgets(view)
  const total = squadUsage(view, ALL_TIME)
  const near = gauges.filter(isNear).slice(0, 3)
  return lines(
    `Spent today: ${describeUsage(today, currency)}.`,
    total.requests > today.requests && `In all: ${describeUsage(total, currency)}.`,
    ...near.map((gauge) => describeGauge(gauge, currency)),
    near.some(isReached) && 'Work stops at a limit, and only the person can raise it, in the Squad panel.',
  )
}
