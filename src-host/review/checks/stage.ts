import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { REVIEW_LIMITS, type Evidence } from '../../contract/review.ts'
import type { Access } from '../../contract/squad.ts'
import { activeAttempt } from '../../dispatch/attempts.ts'
import { isWithin } from '../../engine/paths.ts'
import { listed } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { findWorker, openWorkers } from '../../roster/workers.ts'
import type { Task } from '../../store/rows.ts'
import { dossierOf, scopeTest, type Dossier } from '../dossier.ts'
import { snapshot, snapshotsOf } from '../git/snapshots.ts'
import { changedFiles, changedPaths, mergeBase, patchOf, stillMarked, treeOf, type Source } from '../git/trees.ts'
import { onBench, resetBench } from '../isolation/bench.ts'
import { commitWork, currentTree, folderIn, holderOf, uncommittable } from '../isolation/checkouts.ts'
import { openRepository } from '../isolation/repository.ts'
import { afterChecks, couldNotCheck } from '../pipeline.ts'
import { roundEffect } from '../rounds.ts'
import { checksFor } from '../rules.ts'
import { artifactFaults, runChecks } from './evidence.ts'

export type Findings = Pick<Dossier, 'base' | 'head' | 'files' | 'fileCount' | 'outside'> & { evidence: Evidence }

/** The diff, for a reviewer that is a model: its start, and a file that holds all of it. */
export interface Diff {
  text: string
  file: string
}

/** More paths than this would not fit on a command line. */
const MOST_PATHS = 200

export async function sourceOf(view: View, task: Task, { isolated }: Dossier): Promise<Source> {
  return isolated ? openRepository(view, task.project) : snapshotsOf(view, task.project)
}

/** In a shared folder, the files that are the task's own: its scopes, and whatever else it is known to have changed. */
export function ownFileTest(task: Task, { submission, outside }: Dossier): (path: string) => boolean {
  const inScope = scopeTest(task)
  const reported = (submission?.report?.artifacts ?? []).map((path) => projectPath(task, path))
  const named = new Set([...outside, ...reported])
  return (path) => inScope(path) || named.has(path)
}

export const projectPath = ({ project }: Task, path: string): string =>
  relative(project, resolve(project, path)).replaceAll(sep, '/')

/** A check may write only where its author could, or for the orchestrator's own work where a writer has been allowed. */
function accessFor(view: View, task: Task, { submission }: Dossier): Access {
  const { squad } = view
  const author = submission ? findWorker(view, submission.by) : undefined
  const isAllowed = author
    ? author.access === 'write' && author.state !== 'needs_consent'
    : (squad.project !== null && isWithin(squad.project, task.project)) ||
      openWorkers(view).some(
        ({ project, access, state }) => project === task.project && access === 'write' && state !== 'needs_consent',
      )
  return isAllowed ? squad.orchestrator_access : 'read-only'
}

const listFiles = (files: Dossier['files']) => ({
  files: files.slice(0, REVIEW_LIMITS.filesListed),
  fileCount: files.length,
})

async function inspectInPlace(view: View, task: Task, dossier: Dossier, signal: AbortSignal): Promise<Findings> {
  const folder = task.project
  const faults = artifactFaults(folder, dossier.submission)
  const access = accessFor(view, task, dossier)
  const runs = await runChecks(view, checksFor(view, task, dossier), { folder, access, signal })
  // Taken afterwards, so that what the checks themselves write does not make them stale.
  const head = await snapshot(view, folder)
  const evidence = { at: Date.now(), on: 'work', fingerprint: head, commit: null, runs, faults } as const
  const { base, outside } = dossier
  const start = dossier.start ?? dossier.head
  if (!head || !base || !start || task.status === 'done') return { ...dossier, evidence }
  // While it was in review, other tasks may have changed other files.
  const source = snapshotsOf(view, folder)
  const touched = new Set([...dossier.files.map(({ path }) => path), ...(await changedPaths(source, start, head))])
  const isOwn = ownFileTest(task, dossier)
  const files = (await changedFiles(source, base, head)).filter(({ path }) => touched.has(path) && isOwn(path))
  return { base, head, outside, evidence, ...listFiles(files) }
}

async function inspectBranch(view: View, task: Task, dossier: Dossier, signal: AbortSignal): Promise<Findings> {
  const repository = await openRepository(view, task.project)
  const { git } = repository
  const head = await commitWork(view, repository, task)
  const marked = await stillMarked(git, head, dossier.conflicts)
  const base = await mergeBase(git, await repository.squadTip(), head)
  const files = await changedFiles(repository, base, head)
  const checks = checksFor(view, task, { ...dossier, fileCount: files.length })
  const holder = activeAttempt(view, task.id) && holderOf(view, task)
  const faults = [
    ...(holder ? artifactFaults(folderIn(holder, repository), dossier.submission) : []),
    ...(holder ? await uncommittable(repository, holder, dossier.submission?.report?.artifacts ?? []) : []),
    ...(marked.length > 0 ? [`Conflict markers remain in ${listed(marked, 20)}.`] : []),
  ]
  // Once the attempt is over, the author's checkout may be given another task at any moment.
  const runs = holder
    ? await runChecks(view, checks, {
        folder: folderIn(holder, repository),
        access: accessFor(view, task, dossier),
        signal,
      })
    : await onBench(view, repository, head, checks, signal)
  const fingerprint = holder ? await currentTree(repository, holder) : await treeOf(git, head)
  if (!holder) await resetBench(view, repository, signal)
  const inScope = scopeTest(task)
  return {
    base,
    head,
    ...listFiles(files),
    outside: files
      .map(({ path }) => path)
      .filter((path) => !inScope(path))
      .slice(0, REVIEW_LIMITS.filesListed),
    evidence: { at: Date.now(), on: 'work', fingerprint, commit: head, runs, faults },
  }
}

async function writeDiff(view: View, task: Task, dossier: Dossier): Promise<Diff | undefined> {
  const { base, head, files, review } = dossier
  if (!base || !head || files.length === 0 || review === null || review === 'person') return undefined
  const paths = files.length > MOST_PATHS ? [] : files.map(({ path }) => path)
  const text = await patchOf(await sourceOf(view, task, dossier), base, head, paths)
  const file = join(view.host.dataFolder(), 'diffs', `${view.squad.id}-${task.id}.diff`)
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, `${text}\n`)
  return { text, file }
}

export const checkWork = roundEffect({
  kind: 'check_work',
  async run(view, task, signal) {
    const dossier = dossierOf(view, task.id)
    const inspect = dossier.isolated ? inspectBranch : inspectInPlace
    const { base, head, files, fileCount, outside, evidence } = await inspect(view, task, dossier, signal)
    const findings = { base, head, files, fileCount, outside, evidence }
    const diff = await writeDiff(view, task, { ...dossier, ...findings })
    return (tx, current) => afterChecks(tx, current, findings, diff)
  },
  failed: (tx, task, error) => couldNotCheck(tx, task, 'work', error),
})
