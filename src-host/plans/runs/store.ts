import { SquadError } from '../../contract/errors.ts'
import type { Budget, Plan, RunState } from '../../contract/plans.ts'
import type { Tx, View } from '../../engine/types.ts'
import { record } from '../../engine/writes.ts'
import type { Flag, Task, Worker } from '../../store/rows.ts'
import { readPlan, type PlanRow } from '../drafts/store.ts'

export interface Run {
  id: number
  plan_id: number
  revision: number
  /** The parent of all its tasks: the card of a plan's run, or the mission. */
  task_id: number
  is_mission: Flag
  state: RunState
  concurrency: number | null
  timeout_ms: number | null
  deadline: number | null
  timed_out: Flag
  criteria_met: Flag | null
  started_at: number
  ended_at: number | null
}

/** What a run adds to one of its tasks. */
export interface Item {
  task_id: number
  run_id: number
  /** Null for a task that was added during the run. */
  key: string | null
  /** A later revision of the mission's plan has replaced or dropped it. */
  superseded: Flag
  /** Set if the run is to add its worker. */
  role: string | null
  /** The worker that the run gave it to. */
  worker: string | null
  needs_approval: Flag
  approved: Flag
  verified: Flag
}

export interface Staff {
  worker_id: number
  run_id: number
  role: string
  task_id: number | null
}

const ITEM = 'i.task_id, i.run_id, i.key, i.superseded, i.role, i.worker, i.needs_approval, i.approved, i.verified'
const IN_RUN = `FROM plan_items i INDEXED BY items_by_run CROSS JOIN tasks t ON t.squad_id = i.squad_id AND t.id = i.task_id
  WHERE i.run_id = ? AND i.superseded = 0`

export const IS_OPEN = "t.status NOT IN ('done', 'failed', 'cancelled')"
export const IS_READY = "t.status = 'todo' AND t.unmet = 0"

export function getRun({ db, squad }: View, id: number): Run {
  const run = db.get<Run>('SELECT * FROM plan_runs WHERE squad_id = ? AND id = ?', squad.id, id)
  if (!run) throw new SquadError('not_found', `There is no run ${id}.`)
  return run
}

export function runUnder({ db, squad }: View, taskId: number): Run | undefined {
  return db.get('SELECT * FROM plan_runs WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
}

/** Newest first. */
export function runsOf({ db }: View, planId: number): Run[] {
  return db.all('SELECT * FROM plan_runs WHERE plan_id = ? ORDER BY revision DESC', planId)
}

export function liveRunOf(view: View, planId: number): Run | undefined {
  return runsOf(view, planId).find(({ state }) => state === 'running')
}

/** The run that is going, or else that of the plan's newest revision. */
export function currentRun(view: View, row: PlanRow): Run | undefined {
  return liveRunOf(view, row.id) ?? runsOf(view, row.id).find(({ revision }) => revision === row.revision)
}

export function liveRuns({ db, squad }: View): Run[] {
  return db.all("SELECT * FROM plan_runs INDEXED BY live_runs WHERE squad_id = ? AND state = 'running'", squad.id)
}

/** Whether any run is live, or has left a worker behind. If not, plans have nothing to settle or to hold back. */
export function hasRunsOrStaff({ db, squad }: View): boolean {
  const sql = `SELECT 1 FROM plan_runs INDEXED BY live_runs WHERE squad_id = ?1 AND state = 'running'
    UNION ALL SELECT 1 FROM plan_staff WHERE squad_id = ?1`
  return db.get(sql, squad.id) !== undefined
}

export function updateRun(tx: Tx, run: Run, event: string, changes: Partial<Run>): void {
  tx.db.update('plan_runs', { id: run.id }, changes)
  Object.assign(run, changes)
  record(tx, `plan.${event}`, { task_id: run.task_id })
}

export const planOf = (view: View, run: Run): Plan => readPlan(view, { id: run.plan_id, revision: run.revision })

export function itemOf({ db, squad }: View, taskId: number): Item | undefined {
  return db.get(`SELECT ${ITEM} FROM plan_items i WHERE squad_id = ? AND task_id = ?`, squad.id, taskId)
}

/** One of an item's long columns, which hold JSON. */
export function itemJson({ db, squad }: View, taskId: number, column: 'ordering' | 'output_schema' | 'hire') {
  const sql = `SELECT ${column} FROM plan_items WHERE squad_id = ? AND task_id = ?`
  return db.value<string | null>(sql, squad.id, taskId) ?? undefined
}

/** `condition` is SQL about the item `i` and its task `t`. */
export function itemsOf({ db }: View, run: Run, condition = 'TRUE', limit = -1): Item[] {
  return db.all(`SELECT ${ITEM} ${IN_RUN} AND ${condition} LIMIT ?`, run.id, limit)
}

export function tasksOf({ db }: View, run: Run, condition = 'TRUE'): Task[] {
  return db.all(`SELECT t.* ${IN_RUN} AND ${condition}`, run.id)
}

export function hasTasks({ db }: View, run: Run, condition: string): boolean {
  return db.get(`SELECT 1 ${IN_RUN} AND ${condition}`, run.id) !== undefined
}

export function updateItem({ db, squad }: Tx, taskId: number, changes: Partial<Item>): void {
  db.update('plan_items', { squad_id: squad.id, task_id: taskId }, changes)
}

export function setParent({ db, squad }: Tx, tasks: readonly { id: number }[], parentId: number): void {
  const sql = 'UPDATE tasks SET parent_id = ? WHERE squad_id = ? AND id IN (SELECT value FROM json_each(?))'
  db.run(sql, parentId, squad.id, JSON.stringify(tasks.map(({ id }) => id)))
}

export function staffOf({ db }: View, worker: Worker): Staff | undefined {
  return db.get('SELECT * FROM plan_staff WHERE worker_id = ?', worker.id)
}

export function setBudget({ db, squad }: Tx, taskId: number, budget: Budget): void {
  if (Object.keys(budget).length > 0)
    db.insert('plan_budgets', { squad_id: squad.id, task_id: taskId, budget: JSON.stringify(budget) })
}

export function budgetOf({ db, squad }: View, taskId: number): Budget | undefined {
  const json = db.value<string>('SELECT budget FROM plan_budgets WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
  return json === undefined ? undefined : (JSON.parse(json) as Budget)
}
