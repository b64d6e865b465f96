import { getTask, updateTask } from '../../board/tasks.ts'
import type { Effect, Tx, View } from '../../engine/types.ts'
import { enqueue, hasRowIn, record } from '../../engine/writes.ts'
import type { Task } from '../../store/rows.ts'
import { dossierOf, saveDossier, type Dossier } from '../dossier.ts'
import { ownFileTest } from '../files.ts'
import { snapshot, snapshotsOf } from '../git/snapshots.ts'
import { changedPaths, treeOf } from '../git/trees.ts'
import { currentTree, holderOf } from '../isolation/checkouts.ts'
import { openRepository } from '../isolation/repository.ts'

const SWEEP_EVERY_MS = 10_000
/** Older evidence is compared only when somebody opens it. */
const SWEPT_FOR_MS = 24 * 3_600_000
const SWEPT_AT_ONCE = 50

interface Checked {
  task: Task
  dossier: Dossier
}

async function hasBranchChanged(view: View, { task, dossier }: Checked): Promise<boolean> {
  const repository = await openRepository(view, task.project)
  const holder = holderOf(view, task)
  const tree = holder
    ? await currentTree(repository, holder)
    : await treeOf(repository.git, String(await repository.tip(String(dossier.branch?.name))))
  // The checkout may have gone to another task while it was being read.
  return tree !== dossier.evidence?.fingerprint && holder?.name === holderOf(view, task)?.name
}

/** Of these tasks' files alone. A log that kept growing would otherwise be copied at every sweep. */
function snapshotFor(view: View, project: string, all: Checked[]): Promise<string | null> {
  const tests = all.map(({ task, dossier }) => ownFileTest(task, dossier))
  return snapshot(view, project, (path) => tests.some((isOwn) => isOwn(path)))
}

async function haveFilesChanged(view: View, { task, dossier }: Checked, tree: string | null): Promise<boolean> {
  if (tree === null) return false
  const changed = await changedPaths(snapshotsOf(view, task.project), String(dossier.evidence?.fingerprint), tree)
  return changed.some(ownFileTest(task, dossier))
}

function canGoStale({ db, squad }: View, taskId: number): boolean {
  const sql = 'SELECT 1 FROM review_tasks WHERE squad_id = ? AND task_id = ? AND checked_at IS NOT NULL'
  return db.get(sql, squad.id, taskId) !== undefined
}

function saveStale(tx: Tx, { task: { id }, dossier }: Checked): void {
  if (!canGoStale(tx, id) || dossierOf(tx, id).evidence?.at !== dossier.evidence?.at) return
  const task = getTask(tx, id)
  saveDossier(tx, task, { standing: 'stale' })
  // A new revision refuses an accept that was based on what the card said before.
  if (task.status === 'review') updateTask(tx, task, 'stale')
  else record(tx, 'task.stale', { project: task.project, task_id: id })
}

/** Marks the evidence of each task stale if the files that it checked have changed since. */
export async function markStale(view: View, taskIds: number[]): Promise<void> {
  const all = taskIds
    .filter((id) => canGoStale(view, id))
    .map((id) => ({ task: getTask(view, id), dossier: dossierOf(view, id) }))
  for (const [project, group] of Map.groupBy(all, ({ task }) => task.project)) {
    const inPlace = group.filter(({ dossier }) => !dossier.isolated)
    const tree = inPlace.length > 0 ? await snapshotFor(view, project, inPlace) : null
    for (const checked of group) {
      const hasChanged = checked.dossier.isolated
        ? hasBranchChanged(view, checked)
        : haveFilesChanged(view, checked, tree)
      if (await hasChanged.catch(() => false)) view.core.transact(view.squad.id, (tx) => saveStale(tx, checked))
    }
  }
}

function recentEvidence({ db, squad, now }: View, limit: number): number[] {
  const sql = `SELECT task_id FROM review_tasks INDEXED BY fresh_evidence
    WHERE squad_id = ? AND checked_at IS NOT NULL AND checked_at > ? ORDER BY checked_at DESC LIMIT ?`
  return db.column(sql, squad.id, now - SWEPT_FOR_MS, limit)
}

export const sweep: Effect<object> = {
  kind: 'sweep_evidence',
  run: (view) => markStale(view, recentEvidence(view, SWEPT_AT_ONCE)),
}

export function scheduleSweep(tx: Tx): void {
  const lane = `evidence:${tx.squad.id}`
  if (recentEvidence(tx, 1).length === 0 || hasRowIn(tx, lane)) return
  // With no browser open, the only reader is the orchestrator, and it reads seldom.
  enqueue(tx, sweep, {}, { lane, delayMs: SWEEP_EVERY_MS * (tx.core.isWatched() ? 1 : 3) })
}
