import { findAsk, withdrawAsks } from '../../asks/asks.ts'
import { cancelTask, completeTask, parkTask, requeueTask } from '../../board/actions.ts'
import { taskFailed } from '../../board/dead-ends.ts'
import { fanOut, isFanningOut } from '../../board/fan-out.ts'
import { getTask, isFinished } from '../../board/tasks.ts'
import type { RunState } from '../../contract/plans.ts'
import { CLOSED_STATUSES, type TaskStatus } from '../../contract/task.ts'
import { dispatch } from '../../dispatch/dispatcher.ts'
import { inSlices } from '../../engine/slices.ts'
import { lines, taskList } from '../../engine/text.ts'
import type { Effect, Tx } from '../../engine/types.ts'
import { lastEventSeq } from '../../orchestrator/changes.ts'
import { findWorker } from '../../roster/workers.ts'
import type { Task } from '../../store/rows.ts'
import { keepResultsFromOrchestrator } from '../missions/owner.ts'
import { passQuestions } from '../missions/questions.ts'
import { approvalPoint, askApprovals, askSignOff, extend, signOff, stopIfLate, timeOut } from './asks.ts'
import { refuseSecondRun } from './gates.ts'
import { releaseStaff, staffRun } from './staff.ts'
import {
  getRun,
  hasRunsOrStaff,
  hasTasks,
  IS_OPEN,
  itemOf,
  liveRuns,
  runUnder,
  setParent,
  staffOf,
  tasksOf,
  updateItem,
  updateRun,
  type Run,
} from './store.ts'

/** More would hold DSH's event loop too long. */
const CANCELS_AT_ONCE = 60

/** Brings every live run in line with the board. It reads only what is stored, so it is also the recovery. */
export function advanceRuns(tx: Tx): void {
  if (!hasRunsOrStaff(tx) || isFanningOut(tx)) return
  const runs = liveRuns(tx)
  const seq = lastEventSeq(tx)
  for (const run of runs) endIfOver(tx, run)
  if (isFanningOut(tx)) return
  if (runs.some((run) => run.is_mission)) passQuestions(tx)
  releaseStaff(tx)
  for (const run of runs) {
    if (run.is_mission) keepResultsFromOrchestrator(tx, run)
    if (run.state !== 'running') continue
    stopIfLate(tx, run)
    askApprovals(tx, run)
    staffRun(tx, run)
  }
  if (lastEventSeq(tx) !== seq) dispatch(tx)
}

/** Last first, so that few cancellations strand a task that is about to go too. */
export function cancelAll(tx: Tx, tasks: readonly Task[]): void {
  for (const { id } of tasks.toReversed()) cancelTask(tx, getTask(tx, id))
}

/** Returns whether more are left. */
function cancelSome(tx: Tx, run: Run): boolean {
  const left = tasksOf(tx, run, `(${IS_OPEN} OR t.status = 'failed')`)
  cancelAll(tx, left.slice(-CANCELS_AT_ONCE))
  return left.length > CANCELS_AT_ONCE
}

export const cancelRest: Effect<{ run: number }> = {
  kind: 'cancel_rest_of_run',
  run: (view, { payload }) =>
    inSlices(view, (tx) => {
      const run = getRun(tx, payload.run)
      return CLOSED_STATUSES.includes(getTask(tx, run.task_id).status) && cancelSome(tx, run)
    }),
}

function endIfOver(tx: Tx, run: Run): void {
  const parent = getTask(tx, run.task_id)
  if (parent.status === 'done' || parent.status === 'cancelled')
    return cancelSome(tx, run) ? fanOut(tx, cancelRest, { run: run.id }) : end(tx, run, parent.status)
  if (run.is_mission) return
  const hold = { code: 'plan_run', plan: run.plan_id } as const
  if (parent.hold !== JSON.stringify(hold)) parkTask(tx, parent, hold)
  if (hasTasks(tx, run, IS_OPEN)) return
  const undone = tasksOf(tx, run, "t.status != 'done'").map(({ id }) => id)
  // A failed task may yet be retried.
  if (undone.some((id) => findAsk(tx, taskFailed, String(id)))) return
  end(tx, run, undone.length > 0 ? 'incomplete' : 'done')
  if (!hasTasks(tx, run, "t.status = 'done'")) return cancelTask(tx, parent)
  const text = lines(`The run of plan ${run.plan_id} is over.`, undone.length > 0 && `Not done: ${taskList(undone)}.`)
  completeTask(tx, parent, { text, by: 'squad' })
  askSignOff(tx, run)
}

function end(tx: Tx, run: Run, state: RunState): void {
  withdrawAsks(tx, timeOut, String(run.id))
  updateRun(tx, run, 'ended', { state, ended_at: tx.now, timed_out: 0 })
}

function revive(tx: Tx, run: Run): void {
  withdrawAsks(tx, signOff, String(run.id))
  updateRun(tx, run, 'revived', { state: 'running', ended_at: null, criteria_met: null })
  extend(tx, run)
}

export function followTask(tx: Tx, task: Task, previous: TaskStatus): void {
  const item = itemOf(tx, task.id)
  if (!item && task.status === 'running') return adopt(tx, task)
  if (item?.needs_approval && task.status !== 'todo') withdrawAsks(tx, approvalPoint, String(task.id))
  // The person approved the work that was done, not doing it again.
  if (item && previous === 'done') updateItem(tx, task.id, { approved: 0, verified: 0 })
  if (isFinished(task) || !isFinished({ status: previous })) return
  const run = item ? getRun(tx, item.run_id) : runUnder(tx, task.id)
  if (!run) return
  if (item?.superseded) updateItem(tx, task.id, { superseded: 0, key: null })
  if (run.state === 'running') return
  refuseSecondRun(tx, run, task)
  revive(tx, run)
  if (item) (run.is_mission ? requeueTask : parkTask)(tx, getTask(tx, run.task_id))
}

/** A task that is given to one of a run's workers joins the run, and counts against its budget. */
function adopt(tx: Tx, task: Task): void {
  const worker = task.assignee === null ? undefined : findWorker(tx, task.assignee)
  const staff = worker && staffOf(tx, worker)
  const run = staff && getRun(tx, staff.run_id)
  if (run?.state !== 'running' || runUnder(tx, task.id)) return
  setParent(tx, [task], run.task_id)
  tx.db.insert('plan_items', { squad_id: tx.squad.id, task_id: task.id, run_id: run.id })
}
