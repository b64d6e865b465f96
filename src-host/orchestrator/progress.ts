import { countTasks } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import { readyTasks } from '../dispatch/dispatcher.ts'
import { Floor } from '../dispatch/floor.ts'
import { waitReason } from '../dispatch/wait-reason.ts'
import type { View } from '../engine/types.ts'

/**
 * `moving`: work runs, or will in a moment. `held`: it goes on once someone answers or a hold lifts.
 * `drained`: nothing more will happen, though tasks that can't start may remain.
 */
export type Progress = 'moving' | 'held' | 'drained'

const PASSING: WaitReason['code'][] = ['worker_starting', 'handover', 'worker_in_chat']
const TASKS_JUDGED = 200

export function progressOf(view: View): Progress {
  const counts = countTasks(view)
  if (counts.running + counts.review > 0) return 'moving'
  const floor = new Floor(view)
  const codes = readyTasks(view, TASKS_JUDGED).map((task) => waitReason(floor, task)?.code)
  if (codes.some((code) => code && PASSING.includes(code))) return 'moving'
  return counts.waiting > 0 || codes.some((code) => code !== 'no_worker') ? 'held' : 'drained'
}
