import { mkdir } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { openAsk } from '../asks/asks.ts'
import { requeueTask } from '../board/actions.ts'
import { getTask, isRunning } from '../board/tasks.ts'
import { attemptOfWorker } from '../dispatch/attempts.ts'
import { PermanentError } from '../dsh/host.ts'
import type { AskKind, Effect, Tx, View } from '../engine/types.ts'
import { enqueue, hasRowIn, updateSquad } from '../engine/writes.ts'
import type { Worker } from '../store/rows.ts'
import { closeWorker } from './close.ts'
import { realFolder, saveProject } from './projects.ts'
import { accessOf, findWorker, folderOf, getWorker, openWorkers, updateWorker } from './workers.ts'

// A worker's DSH session, from its creation to its release.

export const chatLane = (session: string) => `chat:${session}`

/** Makes the worker's session ready for a message, under the access that it may have now. */
export async function openSession(view: View, worker: Worker): Promise<void> {
  if (!realFolder(worker.project)) throw new PermanentError(`The folder ${worker.project} is missing.`)
  const { session_id: session, preset, provider, model } = worker
  const title = `${worker.name} · ${view.squad.name}`
  if (worker.folder) await mkdir(worker.folder, { recursive: true })
  await view.host.open(session, {
    create: !worker.has_history,
    folder: folderOf(worker),
    title,
    preset,
    provider,
    model,
  })
  view.host.confine(session, accessOf(view.core.view(view.squad.id), worker))
}

export function startWorker(tx: Tx, worker: Worker): void {
  updateWorker(tx, worker, 'starting', { state: 'starting' })
  enqueue(tx, openWorker, { name: worker.name }, { lane: chatLane(worker.session_id) })
}

// Closing a worker empties its lane, so the worker that a row names is always open.
export const openWorker: Effect<{ name: string }> = {
  kind: 'open_worker',
  async run(view, { payload: { name } }) {
    const worker = getWorker(view, name)
    await openSession(view, worker)
    const madeWorkspace = await view.host.attach(worker.session_id, folderOf(worker))
    // Saved apart from the row's result, which is dropped if the worker has been closed meanwhile.
    if (madeWorkspace && !worker.folder)
      view.core.transact(view.squad.id, (tx) => saveProject(tx, worker.project, { made_workspace: 1 }))
    return (tx) => updateWorker(tx, worker, 'ready', { state: 'ready' })
  },
  failed: (tx, { payload: { name } }, error) => markUnavailable(tx, getWorker(tx, name), error),
}

export function markUnavailable(tx: Tx, worker: Worker, error: string): void {
  const attempt = attemptOfWorker(tx, worker.name)
  if (attempt) requeueTask(tx, getTask(tx, attempt.task_id))
  updateWorker(tx, worker, 'unavailable', { state: 'unavailable' })
  openAsk(tx, workerUnavailable, {
    subject: worker.name,
    project: worker.project,
    question: `${worker.name} can't be opened, so its tasks wait. Try again (with a new session, if its own is gone), or close it?`,
    options: ['retry', 'close'],
    detail: error,
    params: { worker: worker.name },
  })
}

export const workerUnavailable: AskKind = {
  kind: 'worker_unavailable',
  freeText: false,
  answered(tx, ask, answer) {
    const worker = findWorker(tx, String(ask.subject))
    if (worker) (answer === 'close' ? closeWorker : retryWorker)(tx, worker)
  },
}

export function retryWorker(tx: Tx, worker: Worker): void {
  updateWorker(tx, worker, 'retried', { has_history: 0 })
  startWorker(tx, worker)
}

/** Passes a change in the orchestrator's own access on to its workers, mid-turn too. */
export function followOrchestratorAccess(tx: Tx): void {
  const { orchestrator_session: session, orchestrator_access: known } = tx.squad
  const access = session === null ? 'write' : (tx.host.describe(session)?.access ?? known)
  if (access === known) return
  updateSquad(tx, { orchestrator_access: access })
  reconfine(tx)
}

/** Gives one worker or every worker, and its subagents, the access and tools that it may have now. */
export function reconfine(tx: Tx, only?: Worker): void {
  enqueue(tx, confineWorkers, { name: only?.name }, { lane: `confine:${tx.squad.id}` })
}

export const confineWorkers: Effect<{ name?: string }> = {
  kind: 'confine_workers',
  async run(view, { payload }) {
    for (const name of payload.name ? [payload.name] : openWorkers(view).map((worker) => worker.name)) {
      const now = view.core.view(view.squad.id)
      const worker = findWorker(now, name)
      if (!worker) continue
      view.host.confine(worker.session_id, accessOf(now, worker))
      view.host.refreshRole(worker.session_id)
      // A large squad would otherwise hold up DSH.
      await setImmediate()
    }
  },
}

/** DSH drops a released session from an open browser's sidebar, so nothing is released while one is open. */
export function releaseIdleWorkers(tx: Tx): void {
  const { core, host } = tx
  if (core.isWatched()) return
  for (const worker of openWorkers(tx)) {
    const session = worker.session_id
    const isIdle =
      host.isReleasable(session) && tx.now - (host.lastActiveAt(session) ?? 0) >= core.settings.release_idle_ms
    if (!isIdle || hasRowIn(tx, chatLane(session))) continue
    const attempt = attemptOfWorker(tx, worker.name)
    if (attempt && isRunning(tx, attempt.task_id)) continue
    enqueue(tx, releaseWorker, { session }, { lane: chatLane(session) })
  }
}

export const releaseWorker: Effect<{ session: string }> = {
  kind: 'release_worker',
  run: ({ host }, { payload }) => host.release(payload.session),
}

/** Applies a session's tools, prompt and mask afresh once the transaction has committed. */
export function refreshRole(tx: Tx, session: string): void {
  enqueue(tx, applyRole, { session }, { lane: `role:${session}` })
}

export const applyRole: Effect<{ session: string }> = {
  kind: 'apply_role',
  run: async ({ host }, { payload }) => host.refreshRole(payload.session),
}
