import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import type { CompactionView } from '../contract/memory.ts'
import type { WorkerView } from '../contract/squad.ts'
import { isStopping } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, record } from '../engine/writes.ts'
import { workerView } from '../roster/queries.ts'
import { chatLane, openSession } from '../roster/sessions.ts'
import { renewSession } from '../roster/upkeep.ts'
import { getWorker } from '../roster/workers.ts'
import type { OutboxRow, Worker } from '../store/rows.ts'

// The person's two ways to shrink what a worker sends with each request.

const Target = z.strictObject({ name: input.name })

export const workerRenew = defineCommand({
  name: 'worker_renew',
  description:
    'Move a worker to an empty session and archive its chat. It keeps its persona, notes and tasks; one under way starts again.',
  callers: ['person'],
  input: Target,
  run(tx, { name }) {
    const worker = getWorker(tx, name)
    if (worker.state === 'needs_consent')
      throw new SquadError('conflict', `${worker.name} has no session yet: its folder has not been allowed.`)
    renewSession(tx, worker)
    return { worker: workerView(tx, worker) }
  },
})

export const workerCompact = defineCommand({
  name: 'worker_compact',
  description:
    "Replace a worker's history with a summary once its turn has ended. The roster's `compaction` tells how it went.",
  callers: ['person'],
  input: Target,
  run(tx, { name }) {
    const worker = getWorker(tx, name)
    if (worker.state !== 'ready')
      throw new SquadError('conflict', `${worker.name}'s session is not open, so it can't be compacted.`)
    if (!pendingCompaction(tx, worker)) {
      // In the chat's own lane, so that the next prompt waits for it.
      enqueue(
        tx,
        compactSession,
        { name: worker.name, session: worker.session_id },
        { lane: chatLane(worker.session_id) },
      )
      record(tx, 'worker.compaction_requested', { project: worker.project, worker: worker.name })
    }
    return { worker: workerView(tx, worker) }
  },
})

function pendingCompaction({ db }: View, worker: Worker): { id: number } | undefined {
  return db.get('SELECT id FROM outbox WHERE lane = ? AND kind = ?', chatLane(worker.session_id), compactSession.kind)
}

type Job = { name: string; session: string }

export const compactSession: Effect<Job> = {
  kind: 'compact_session',
  check: (view, { payload: { session } }) => (view.host.isBusy(session) || isStopping(view, session) ? 'wait' : 'run'),
  async run(view, row) {
    const { payload } = row
    await openSession(view, getWorker(view, payload.name))
    if (view.host.isBusy(payload.session)) throw new Error('A turn began while the session was opening.')
    view.core.announce({ type: 'stale', squad: view.squad.name })
    const end = await view.host.compact(payload.session)
    return (tx) => finish(tx, row, { error: null, ...end })
  },
  failed: (tx, row, error) => finish(tx, row, { state: 'failed', error }),
}

function finish(
  tx: Tx,
  { id, payload: { name, session } }: OutboxRow<Job>,
  { state, error }: Omit<CompactionView, 'id'>,
): void {
  tx.db.run('REPLACE INTO compactions VALUES (?, ?, ?, ?)', session, id, state, error)
  record(tx, state === 'done' ? 'worker.compacted' : 'worker.not_compacted', { worker: name })
}

export function compactionField(view: View, worker: Worker): Partial<WorkerView> {
  const pending = pendingCompaction(view, worker)
  if (pending)
    return {
      compaction: { id: pending.id, state: view.core.isDelivering(pending) ? 'running' : 'waiting', error: null },
    }
  return { compaction: view.db.get('SELECT id, state, error FROM compactions WHERE session_id = ?', worker.session_id) }
}
