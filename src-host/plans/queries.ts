import { z } from 'zod'
import { getTask, isFinished } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { PLAN_LIMITS } from '../contract/plan-graph.ts'
import type { PlanDetail, PlanState, PlanSummary, Preflight, RecipeView } from '../contract/plans.ts'
import type { Card } from '../contract/task.ts'
import { defineQuery } from '../engine/define.ts'
import { download } from '../engine/downloads.ts'
import { listed } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { diffOf } from './drafts/diff.ts'
import { clearanceOf, getPlan, isApproved, missionOf, PLANS, readPlan, type PlanRow } from './drafts/store.ts'
import { missionState } from './missions/owner.ts'
import { reportOf } from './runs/report.ts'
import { currentRun, getRun, runsOf } from './runs/store.ts'
import { runView } from './runs/view.ts'

function stateOf(view: View, row: PlanRow, mission: Task | undefined): PlanState {
  if (mission?.status === 'done' || mission?.status === 'cancelled') return mission.status
  if (mission) return missionState(view, row)
  const run = currentRun(view, row)
  return run?.state ?? (row.awaits_draft ? 'drafting' : isApproved(view, row) ? 'approved' : 'draft')
}

export function summaryOf(view: View, row: PlanRow): PlanSummary {
  const { id, title, revision, task_count, updated_by, updated_at, mission_task } = row
  const task = mission_task === null ? undefined : getTask(view, mission_task)
  const mission = task ? { task: task.id, owner: task.assignee } : null
  return { id, title, revision, task_count, updated_by, updated_at, mission, state: stateOf(view, row, task) }
}

export function listPlans(view: View): PlanSummary[] {
  const sql = `${PLANS} INDEXED BY plans_by_squad WHERE squad_id = ? ORDER BY id DESC LIMIT ?`
  return view.db.all<PlanRow>(sql, view.squad.id, PLAN_LIMITS.plans).map((row) => summaryOf(view, row))
}

export const plansQuery = defineQuery({
  path: 'plans',
  description: `The newest ${PLAN_LIMITS.plans} plans and missions, and the recipes: \`{items, recipes}\`.`,
  input: z.strictObject({}),
  run: (view) => ({
    items: listPlans(view),
    recipes: view.db.all<RecipeView>('SELECT id, name, task_count FROM plan_recipes ORDER BY name'),
  }),
})

export const planQuery = defineQuery({
  path: 'plans/:id',
  description: 'A plan at its newest revision, with its preflight, its diff and its runs.',
  input: z.strictObject({ id: input.numericId }),
  run(view, { id }): PlanDetail {
    const row = getPlan(view, id)
    const plan = readPlan(view, row)
    const { preflight, accepted } = clearanceOf(view, row)
    return {
      ...summaryOf(view, row),
      plan,
      preflight: JSON.parse(preflight ?? 'null') as Preflight | null,
      accepted: JSON.parse(accepted) as string[],
      approved: isApproved(view, row),
      diff: diffOf(view, row, plan),
      runs: runsOf(view, id).map((run) => ({ id: run.id, revision: run.revision, state: run.state })),
      current_run: currentRun(view, row)?.id ?? null,
    }
  },
})

const RunId = z.strictObject({ run: input.numericId })

export const runQuery = defineQuery({
  path: 'runs/:run',
  description: 'A run beside its approved plan: cards, attempts, spend and deviations.',
  input: RunId,
  run: (view, { run }) => runView(view, getRun(view, run)),
})

export const reportQuery = defineQuery({
  path: 'runs/:run/report',
  description: 'A run as a markdown file.',
  input: RunId,
  async run(view, { run: id }) {
    const run = getRun(view, id)
    const name = `plan-${run.plan_id}-revision-${run.revision}.md`
    return download(name, 'text/markdown', reportOf(view, run.plan_id, await runView(view, run)))
  },
})

export function cardFields(view: View, task: Task): Partial<Card> {
  const mission = missionOf(view, task.id)
  if (mission) return { plan: mission.id, mission: isFinished(task) ? undefined : missionState(view, mission) }
  // One read, because every card of every board pays for it.
  const sql = `SELECT r.plan_id AS plan, iif(i.superseded, NULL, r.id) AS run
    FROM plan_items i CROSS JOIN plan_runs r ON r.id = i.run_id WHERE i.squad_id = ?1 AND i.task_id = ?2
    UNION ALL SELECT plan_id, NULL FROM plan_runs WHERE squad_id = ?1 AND task_id = ?2`
  const found = view.db.get<{ plan: number; run: number | null }>(sql, view.squad.id, task.id)
  return { plan: found?.plan, run: found?.run ?? undefined }
}

/** The ids of plans with tasks that the person has yet to run or delete. */
export function plansAwaitingPerson({ db, squad }: View): number[] {
  const sql = `SELECT id FROM plans p WHERE squad_id = ? AND mission_task IS NULL AND task_count > 0
    AND NOT EXISTS (SELECT 1 FROM plan_runs WHERE plan_id = p.id)`
  return db.column(sql, squad.id)
}

export function statusLine(view: View): string | undefined {
  const ids = plansAwaitingPerson(view)
  return ids.length > 0 ? `Plans that wait for the person to run them: ${listed(ids.map(String))}.` : undefined
}
