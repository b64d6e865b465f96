import { z } from 'zod'
import { withdrawAsks } from '../asks/asks.ts'
import { assignTask } from '../board/actions.ts'
import { unassignQueue } from '../board/fan-out.ts'
import { countTasks, getTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { attemptOfWorker, isStopping } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import type { Effect, Tx } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import type { Worker } from '../store/rows.ts'
import { withdrawNeedlessConsent } from './consent.ts'
import { findProject } from './projects.ts'
import { chatLane, workerUnavailable } from './sessions.ts'
import { folderOf, getWorker, refuseIfPaused, updateWorker } from './workers.ts'

/** Returns how many unfinished tasks went back to Unassigned. */
export function closeWorker(tx: Tx, worker: Worker): number {
  const attempt = attemptOfWorker(tx, worker.name)
  if (attempt) assignTask(tx, getTask(tx, attempt.task_id), null)
  const { todo, backlog } = countTasks(tx, worker.name)
  unassignQueue(tx, worker.name)
  tx.db.run('DELETE FROM outbox WHERE lane = ?', chatLane(worker.session_id))
  updateWorker(tx, worker, 'closed', { closed_at: tx.now })
  withdrawAsks(tx, workerUnavailable, worker.name)
  withdrawNeedlessConsent(tx, worker.project)
  if (worker.state !== 'needs_consent') {
    enqueue(
      tx,
      archiveWorker,
      { session: worker.session_id, folder: folderOf(worker) },
      { lane: chatLane(worker.session_id) },
    )
  }
  return todo + backlog + (attempt ? 1 : 0)
}

export const archiveWorker: Effect<{ session: string; folder: string }> = {
  kind: 'archive_worker',
  check: (view, { payload }) => (isStopping(view, payload.session) ? 'wait' : 'run'),
  async run(view, { payload: { session, folder } }) {
    const isInUse = view.db.get('SELECT 1 FROM workers WHERE ifnull(folder, project) = ? AND closed_at IS NULL', folder)
    // A folder that is no project is a checkout, whose workspace is always Squad's.
    const isOwn = findProject(view, folder)?.made_workspace !== 0
    await view.host.stop(session)
    await view.host.archive(session, !isInUse && isOwn ? folder : undefined)
    await view.host.release(session)
  },
}

export const close = defineCommand({
  name: 'close',
  description:
    'Remove a worker and archive its chat. Its unfinished tasks become unassigned. Idle workers cost nothing, so this is optional.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({ name: input.name }),
  run(tx, { name }) {
    const worker = getWorker(tx, name)
    refuseIfPaused(tx, worker)
    const unassigned = closeWorker(tx, worker)
    const notes = tx.core.parts('closeNotes').flatMap((note) => note(tx, worker) ?? [])
    return { name: worker.name, unassigned, notes }
  },
  render: ({ name, unassigned, notes }) =>
    lines(`Closed ${name}.${unassigned > 0 ? ` ${unassigned} of its tasks are now unassigned.` : ''}`, ...notes),
})
