import { createTask, createTasks, type NewTask } from '../../board/create.ts'
import { getTask } from '../../board/tasks.ts'
import { upstreamOf } from '../../contract/plan-graph.ts'
import type { Plan } from '../../contract/plans.ts'
import type { Steps } from '../../engine/steps.ts'
import { clip, lines, paragraphs } from '../../engine/text.ts'
import type { Tx } from '../../engine/types.ts'
import type { PlanRow } from '../drafts/store.ts'
import type { Cast } from '../preflight/casting.ts'
import type { Inspection } from '../preflight/preflight.ts'
import { getRun, setBudget, setParent, type Run } from './store.ts'

// A plan becomes ordinary tasks under one parent. The dispatcher runs them like any others.

const bullets = (heading: string, items: readonly string[]) =>
  items.length > 0 && lines(heading, ...items.map((item) => `- ${item}`))

export function limitsOf(now: number, { concurrency, timeout_minutes }: Plan) {
  const timeout_ms = timeout_minutes && timeout_minutes * 60_000
  return { concurrency, timeout_ms, deadline: timeout_ms && now + timeout_ms }
}

export function insertRun(tx: Tx, row: PlanRow, plan: Plan, parent: number): Run {
  const id = tx.db.insert('plan_runs', {
    ...limitsOf(tx.now, plan),
    squad_id: tx.squad.id,
    plan_id: row.id,
    revision: row.revision,
    task_id: parent,
    is_mission: row.mission_task === null ? 0 : 1,
    started_at: tx.now,
  })
  return getRun(tx, id)
}

export function* startRun(tx: Tx, row: PlanRow, { plan, casts }: Inspection): Steps<Run> {
  const parent = createTask(tx, {
    title: `Plan ${row.id}: ${row.title}`,
    description: paragraphs(plan.objective, bullets('Success means:', plan.criteria)),
    project: casts[0]?.project,
    status: 'backlog',
  })
  setBudget(tx, parent.id, plan.budget)
  const run = insertRun(tx, row, plan, parent.id)
  yield* addItems(tx, run, plan, casts)
  return run
}

function briefOf(plan: Plan, { task, responsibility }: Cast): string {
  return paragraphs(
    task.description,
    responsibility && `Your role: ${responsibility}`,
    task.risk !== 'low' && `This task is ${task.risk} risk, so check your work with extra care.`,
    task.output && `Hand back: ${task.output}`,
    task.output_schema &&
      `The summary of your report must be nothing but JSON that fits this schema: ${JSON.stringify(task.output_schema)}`,
    `For context only, it is one part of this goal: ${clip(plan.objective, 1_000)}`,
  )
}

/** `kept` maps the keys of tasks that are already on the board to their ids. */
export function* addItems(tx: Tx, run: Run, plan: Plan, casts: Cast[], kept = new Map<string, number>()): Steps<void> {
  const keys = new Set(plan.tasks.map(({ key }) => key))
  // Keys on the board must differ from those of every other unfinished task.
  const boardRef = (link: string) => kept.get(link) ?? (keys.has(link) ? `p${run.task_id}.${link}` : link)
  const drafts = casts.map((cast): NewTask => {
    const { key, title, criteria, checks, review, status, persona } = cast.task
    return {
      key: String(boardRef(key)),
      title,
      description: briefOf(plan, cast),
      project: cast.project,
      assignee: cast.assignee,
      // No worker has this persona, so the task waits for the one that the run adds.
      persona: cast.hire ? `${cast.name} of #${run.task_id}` : persona,
      blocked_by: upstreamOf(cast.task).map(boardRef),
      write_scopes: cast.scopes,
      criteria,
      checks,
      review,
      status,
    }
  })
  const tasks = yield* createTasks(tx, drafts)
  setParent(tx, tasks, run.task_id)
  yield
  const ids = new Map(tasks.map(({ key, id }) => [key, id]))
  const idOf = (ref: string | number) => ids.get(String(ref)) ?? getTask(tx, ref).id
  const items = casts.map(({ task, name, assignee, hire }) => {
    const id = idOf(boardRef(task.key))
    setBudget(tx, id, task.budget)
    return {
      squad_id: tx.squad.id,
      task_id: id,
      run_id: run.id,
      key: task.key,
      role: hire ? name : null,
      worker: assignee ?? null,
      needs_approval: Number(task.approval),
      ordering: JSON.stringify(task.after.map(boardRef).map(idOf)),
      output_schema: task.output_schema ? JSON.stringify(task.output_schema) : null,
      hire: hire ? JSON.stringify(hire) : null,
    }
  })
  yield* tx.db.inserting('plan_items', items)
}
