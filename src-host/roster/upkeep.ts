import { withdrawAsks } from '../asks/asks.ts'
import { requeueTask } from '../board/actions.ts'
import { getTask } from '../board/tasks.ts'
import { attemptOfWorker } from '../dispatch/attempts.ts'
import type { Tx } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import type { Worker } from '../store/rows.ts'
import { archiveWorker } from './close.ts'
import { chatLane, refreshRole, startWorker, workerUnavailable } from './sessions.ts'
import { folderOf, newSessionId, updateWorker } from './workers.ts'

/**
 * Moves the worker, in the database and in `worker`, to an empty session. The old one is stopped and archived, and a
 * task that it held starts again in the new one. A worker that awaits consent has no session to replace.
 */
export function renewSession(tx: Tx, worker: Worker): void {
  if (worker.state === 'needs_consent') return
  const session = worker.session_id
  const attempt = attemptOfWorker(tx, worker.name)
  if (attempt) requeueTask(tx, getTask(tx, attempt.task_id))
  tx.db.run('DELETE FROM outbox WHERE lane = ?', chatLane(session))
  tx.db.insert('former_sessions', { session_id: session, worker_id: worker.id, ended_at: tx.now })
  refreshRole(tx, session)
  enqueue(tx, archiveWorker, { session, folder: folderOf(worker) }, { lane: chatLane(session) })
  withdrawAsks(tx, workerUnavailable, worker.name)
  updateWorker(tx, worker, 'renewed', { session_id: newSessionId(), has_history: 0 })
  startWorker(tx, worker)
}
