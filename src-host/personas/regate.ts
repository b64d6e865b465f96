import { getTask } from '../board/tasks.ts'
import { attemptOfWorker, holdTask } from '../dispatch/attempts.ts'
import type { Tx } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'

/** A reader never waited for its folder, so its task must pass the gates again before it goes on as a writer's. */
export function regate(tx: Tx, worker: Worker): void {
  const attempt = attemptOfWorker(tx, worker.name)
  if (attempt) holdTask(tx, getTask(tx, attempt.task_id))
}
