import { isFanningOut } from '../board/fan-out.ts'
import { isSweeping } from '../board/sweep.ts'
import { countTasks } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import { ownQueue, readyTasks } from '../dispatch/queues.ts'
import { Floor } from '../dispatch/floor.ts'
import { waitReason } from '../dispatch/wait-reason.ts'
import type { View } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'

/**
 * `moving`: work runs, or will in a moment. `held`: it goes on once someone answers or a hold lifts.
 * `drained`: nothing more will happen, though tasks that can't start may remain.
 */
export type Progress = 'moving' | 'held' | 'drained'

const PASSING: WaitReason['code'][] = ['worker_starting', 'handover', 'isolating', 'worker_in_chat']
const TASKS_JUDGED = 200

const isPassing = (code?: WaitReason['code']) => code !== undefined && PASSING.includes(code)

function isCheckingOrMerging({ db, squad }: View): boolean {
  const sql = `SELECT 1 FROM tasks INDEXED BY tasks_by_status WHERE squad_id = ? AND status = 'review'
    AND hold ->> 'code' IN ('checking', 'merging')`
  return db.get(sql, squad.id) !== undefined
}

export function isWakeComing(view: View): boolean {
  return view.core.parts('laterWakes').some((isComing) => isComing(view))
}

export function progressOf(view: View): Progress {
  const running = "SELECT 1 FROM tasks INDEXED BY tasks_by_status WHERE squad_id = ? AND status = 'running'"
  if (view.db.get(running, view.squad.id) || isFanningOut(view) || isSweeping(view)) return 'moving'
  const counts = countTasks(view)
  if (counts.review > 0 && isCheckingOrMerging(view)) return 'moving'
  const floor = new Floor(view)
  const codes = readyTasks(view, TASKS_JUDGED).map((task) => waitReason(floor, task)?.code)
  if (codes.some(isPassing)) return 'moving'
  // A starting worker's task may not be among those judged.
  const isAboutToStart = (worker: Worker) =>
    worker.state === 'starting' && ownQueue(view, worker, 1).some((task) => isPassing(waitReason(floor, task)?.code))
  if (floor.workers.some(isAboutToStart)) return 'moving'
  return counts.waiting + counts.review > 0 || codes.some((code) => code !== 'no_worker') ? 'held' : 'drained'
}
