import { resolve } from 'node:path'
import picomatch from 'picomatch'
import { getTask, scopesOf } from '../board/tasks.ts'
import { REVIEW_LIMITS } from '../contract/review.ts'
import { currentAttempt } from '../dispatch/attempts.ts'
import type { FinishedCall } from '../dsh/host.ts'
import { isWithin, pathIn } from '../engine/paths.ts'
import type { Core, Member, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Task } from '../store/rows.ts'
import { dossierOf, saveDossier, type Dossier } from './dossier.ts'
import { snapshotsOf } from './git/snapshots.ts'
import type { Source } from './git/trees.ts'
import { openRepository } from './isolation/repository.ts'

// Which files are a task's, and where their states are kept.

export async function sourceOf(view: View, task: Task, { isolated }: Dossier): Promise<Source> {
  return isolated ? openRepository(view, task.project) : snapshotsOf(view, task.project)
}

/** Whether a path, relative to the project, is one that the task may change. */
export function scopeTest(task: Task): (path: string) => boolean {
  const scopes = scopesOf(task)
  if (scopes.length === 0) return () => true
  const matches = picomatch([...scopes, ...scopes.map((scope) => `${scope}/**`)], { dot: true })
  return (path) => matches(path)
}

/** In a shared folder, the files that are the task's own: its scopes, and whatever else it is known to have changed. */
export function ownFileTest(task: Task, { submission, outside }: Dossier): (path: string) => boolean {
  const inScope = scopeTest(task)
  const reported = (submission?.report?.artifacts ?? []).map((path) => pathIn(task.project, path))
  const named = new Set([...outside, ...reported])
  return (path) => inScope(path) || named.has(path)
}

/** In a shared folder a diff can't tell whose change is whose, but a call to a file tool can. */
export function flagStrayWrite(core: Core, { squadId, worker }: Member, call: FinishedCall): void {
  if (!worker || worker.folder || call.failed || (call.tool !== 'write' && call.tool !== 'edit')) return
  const view = core.view(squadId)
  const attempt = currentAttempt(view, worker)
  const { file_path: file } = Object(call.arguments) as { file_path?: unknown }
  const task = attempt && getTask(view, attempt.task_id)
  if (!task || typeof file !== 'string' || scopesOf(task).length === 0) return
  const path = pathIn(task.project, file)
  const { outside } = dossierOf(view, task.id)
  const isKnown = outside.includes(path) || outside.length >= REVIEW_LIMITS.filesListed
  if (isKnown || !isWithin(task.project, resolve(task.project, file)) || scopeTest(task)(path)) return
  core.transact(squadId, (tx) => {
    saveDossier(tx, task, { outside: [...outside, path] })
    record(tx, 'task.strayed', { project: task.project, task_id: task.id, worker: worker.name })
  })
}
