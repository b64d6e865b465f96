import { SquadError } from '../../contract/errors.ts'
import type { WaitReason } from '../../contract/task.ts'
import type { Floor } from '../../dispatch/floor.ts'
import { perFloor } from '../../dispatch/per-floor.ts'
import type { Gate, Submission, Tx, View } from '../../engine/types.ts'
import type { Task } from '../../store/rows.ts'
import { misfitOf } from '../preflight/output-schema.ts'
import { getRun, hasRunsOrStaff, itemJson, itemOf, liveRunOf, runUnder, staffOf, type Item, type Run } from './store.ts'

/** Why no worker may start the item now, whoever it is given to. */
export function heldByPlan(run: Run, item: Item): WaitReason | undefined {
  if (run.timed_out) return { code: 'plan_timeout' }
  return item.needs_approval && !item.approved ? { code: 'plan_approval' } : undefined
}

export function countRunning(floor: Floor, run: Run): number {
  return floor.work.filter(({ task }) => task.status === 'running' && itemOf(floor.view, task.id)?.run_id === run.id)
    .length
}

const isInUse = perFloor(hasRunsOrStaff)

export const staffGate: Gate = {
  per: 'pairing',
  check(floor, task, worker) {
    if (task.assignee !== null || !isInUse(floor)) return undefined
    const { name } = worker
    return floor.askOnce(staffGate, name, () => staffOf(floor.view, worker) && { code: 'plan_worker', worker: name })
  },
}

export const planGate: Gate = {
  per: 'task',
  check(floor, task) {
    if (!isInUse(floor)) return undefined
    const { view } = floor
    const item = itemOf(view, task.id)
    if (!item) {
      const own = runUnder(view, task.id)
      return own && !own.is_mission ? { code: 'plan_run', plan: own.plan_id } : undefined
    }
    const run = getRun(view, item.run_id)
    const held = heldByPlan(run, item)
    if (held) return held
    if (item.role !== null && task.assignee === null) return { code: 'plan_staffing' }
    const limit = run.concurrency
    if (limit === null) return undefined
    return floor.askOnce(countRunning, run.id, () =>
      countRunning(floor, run) >= limit ? { code: 'plan_slots', limit } : undefined,
    )
  },
}

/** Reopening a task brings its run back, and two runs of a plan would do the same work over each other. */
export function refuseSecondRun(view: View, run: Run, task: Task): void {
  const live = liveRunOf(view, run.plan_id)
  if (!live || live.id === run.id) return
  throw new SquadError(
    'conflict',
    `#${task.id} can't be reopened now. That would restart revision ${run.revision} of plan ${run.plan_id} while revision ${live.revision} is running as #${live.task_id}, and a plan has one run at a time. Wait until #${live.task_id} is over, or create a new task for this work.`,
  )
}

export function refuseMisfit(view: View, task: Task, summary: string): void {
  const schema = itemJson(view, task.id, 'output_schema')
  const misfit = schema && misfitOf(schema, summary)
  if (!misfit) return
  throw new SquadError(
    'invalid_input',
    `Not accepted: the summary must be nothing but JSON that fits the schema in the brief of #${task.id}, and ${misfit}. Put that right and try again.`,
  )
}

/** Keeps the orchestrator from completing its way round what the person approved. It never takes a task over. */
export function guardCompletion(tx: Tx, task: Task, { report, text }: Submission): false {
  if (report) return false
  if (runUnder(tx, task.id)?.is_mission === 0)
    throw new SquadError('conflict', `#${task.id} stands for a plan's run, and finishes when the plan's tasks have.`)
  const item = tx.caller.kind === 'orchestrator' ? itemOf(tx, task.id) : undefined
  if (item?.needs_approval && !item.approved)
    throw new SquadError(
      'forbidden',
      `#${task.id} has an approval point that the person has not passed. Leave it to them.`,
    )
  if (item) refuseMisfit(tx, task, text)
  return false
}
