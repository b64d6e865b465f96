import { isTalk } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import type { Gate } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'
import { isStopping } from './attempts.ts'
import { ownQueue } from './queues.ts'
import type { Floor, Work } from './floor.ts'
import { storedRoots } from './scopes.ts'

function paused({ view }: Floor, worker: Worker): WaitReason | undefined {
  if (view.squad.paused_by) return { code: 'squad_paused' }
  return worker.paused_by ? { code: 'worker_paused', worker: worker.name } : undefined
}

function available({ view }: Floor, { name, state, project, session_id: session }: Worker): WaitReason | undefined {
  if (state === 'needs_consent') return { code: 'project_consent', project }
  if (state === 'starting') return { code: 'worker_starting', worker: name }
  if (state === 'unavailable') return { code: 'worker_unavailable', worker: name }
  if (isStopping(view, session)) return { code: 'handover', worker: name }
  const isInChat = view.host.isBusy(session) && view.host.isPersonDriven(session)
  return isInChat ? { code: 'worker_in_chat', worker: name } : undefined
}

function concurrency(floor: Floor): WaitReason | undefined {
  const limit = floor.view.squad.concurrency
  return floor.askOnce(concurrency, '', () =>
    floor.work.filter(({ task }) => task.status === 'running').length >= limit
      ? { code: 'concurrency', limit }
      : undefined,
  )
}

/** Another writer among the `holders` of the `subject`, which is the same one for all workers but that one. */
function otherWriter(floor: Floor, worker: Worker, subject: string | number, holders: () => Generator<Work>) {
  if (!floor.sharesFolder(worker)) return undefined
  const find = (except?: string): WaitReason | undefined => {
    const other = holders().find(({ attempt }) => attempt.worker !== except)
    return other && { code: 'write_scope', task: other.task.id, worker: other.attempt.worker }
  }
  const first = floor.askOnce(otherWriter, subject, find)
  return first?.code === 'write_scope' && first.worker === worker.name ? find(worker.name) : first
}

/** Saves looking through a queue when one task holds the whole folder. */
function folderHeld(floor: Floor, worker: Worker): WaitReason | undefined {
  const [folder = ''] = storedRoots({ project: worker.project, write_scopes: '[]' })
  const reason = otherWriter(floor, worker, folder, () => floor.claims.covering(folder))
  const next = reason && (floor.workOf(worker)?.task ?? ownQueue(floor.view, worker, 1)[0])
  return next && isTalk(floor.view, next) ? undefined : reason
}

export const CORE_GATES: Gate[] = [
  { per: 'worker', check: paused },
  { per: 'worker', check: available },
  { per: 'worker', check: concurrency },
  { per: 'worker', check: folderHeld },
  {
    per: 'task',
    check(floor, task) {
      const stopping = floor.workOn(task)?.attempt
      return stopping?.outcome ? { code: 'handover', worker: stopping.worker } : undefined
    },
  },
  {
    per: 'pairing',
    check: (floor, task, worker) =>
      otherWriter(floor, worker, task.id, () => floor.claims.overlapping(floor.rootsOf(task))),
  },
]
