import { setImmediate as nextTurn } from 'node:timers/promises'
import { toCards } from '../../board/cards.ts'
import { getTask } from '../../board/tasks.ts'
import { PLAN_LIMITS } from '../../contract/plan-graph.ts'
import type { Deviation, RunItem, RunView } from '../../contract/plans.ts'
import { QUANTITIES } from '../../contract/spend.ts'
import type { View } from '../../engine/types.ts'
import { budgetOf, itemsOf, planOf, type Run } from './store.ts'

const ATTEMPTS_SHOWN = 20
/** DSH gets a turn after this many. A change meanwhile makes the panel read the run again. */
const CARDS_AT_ONCE = 50

const spendOf = (view: View, taskId: number) => view.core.parts('taskSpend')[0]?.(view, taskId) ?? null

/** Newer tasks outside the run that one of its tasks waits for, or that wait for one. */
function linkedTasks({ db, squad }: View, run: Run): number[] {
  const sql = `SELECT id FROM (
      SELECT d.task_id AS id FROM plan_items i CROSS JOIN dependencies d INDEXED BY dependents
        ON d.squad_id = ?1 AND d.prerequisite_id = i.task_id WHERE i.run_id = ?2
      UNION SELECT d.prerequisite_id FROM plan_items i CROSS JOIN dependencies d
        ON d.squad_id = ?1 AND d.task_id = i.task_id WHERE i.run_id = ?2
    ) WHERE id > ?3 AND id NOT IN (SELECT task_id FROM plan_items WHERE run_id = ?2) LIMIT ?4`
  return db.column(sql, squad.id, run.id, run.task_id, PLAN_LIMITS.tasks)
}

function attemptsAt({ db, squad }: View, taskId: number): RunItem['attempts'] {
  const sql = `SELECT id, worker, started_at, ended_at, outcome FROM attempts INDEXED BY attempts_by_task
    WHERE squad_id = ? AND task_id = ? ORDER BY id DESC LIMIT ?`
  return db.all<RunItem['attempts'][number]>(sql, squad.id, taskId, ATTEMPTS_SHOWN).toReversed()
}

function deviationsOf(
  view: View,
  { key, card, attempts, spend }: RunItem,
  planned: string | null | undefined,
): Deviation[] {
  const tries = attempts.filter(({ outcome }) => outcome !== 'reassigned').length
  const last = attempts.at(-1)?.worker
  const isMoved =
    attempts.some(({ outcome }) => outcome === 'reassigned') ||
    (planned && last && last !== planned && card.assignee === last)
  const budget = (spend?.requests && budgetOf(view, card.id)) || {}
  const found: Partial<Record<Deviation['kind'], string | false | null | undefined>> = {
    added: key === null && '',
    skipped: (card.status === 'cancelled' || (card.status === 'done' && attempts.length === 0)) && '',
    failed: card.status === 'failed' && '',
    retried: tries > 1 && String(tries),
    reassigned: Boolean(isMoved) && (card.assignee ?? ''),
    out_of_scope: Boolean(card.outside_scope) && String(card.outside_scope),
    over_budget: QUANTITIES.find((quantity) => (spend?.[quantity] ?? 0) > (budget[quantity] ?? Infinity)),
  }
  return Object.entries(found).flatMap(([kind, detail]) =>
    typeof detail === 'string' ? { kind: kind as Deviation['kind'], task: card.id, title: card.title, detail } : [],
  )
}

export async function runView(view: View, run: Run): Promise<RunView> {
  const own = new Map(itemsOf(view, run).map((item) => [item.task_id, item]))
  const plan = planOf(view, run)
  const ids = [...own.keys(), ...linkedTasks(view, run)]
  const items: RunItem[] = []
  while (ids.length > 0) {
    if (items.length > 0) await nextTurn()
    const tasks = ids.splice(0, CARDS_AT_ONCE).map((id) => getTask(view, id))
    for (const card of toCards(view, tasks)) {
      const key = own.get(card.id)?.key ?? null
      items.push({ key, card, attempts: attemptsAt(view, card.id), spend: spendOf(view, card.id) })
    }
  }
  return {
    id: run.id,
    revision: run.revision,
    plan,
    state: run.state,
    task: run.task_id,
    started_at: run.started_at,
    ended_at: run.ended_at,
    timed_out: run.timed_out === 1,
    criteria_met: run.criteria_met === null ? null : run.criteria_met === 1,
    spend: spendOf(view, run.task_id),
    items,
    deviations: items.flatMap((item) => deviationsOf(view, item, own.get(item.card.id)?.worker)),
  }
}
