import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { REVIEW_LIMITS, type Check, type Evidence } from '../../contract/review.ts'
import type { Access } from '../../contract/squad.ts'
import { activeAttempt } from '../../dispatch/attempts.ts'
import { isWithin } from '../../engine/paths.ts'
import { listed } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { findWorker, openWorkers } from '../../roster/workers.ts'
import type { Task } from '../../store/rows.ts'
import { dossierOf, type Dossier } from '../dossier.ts'
import { ownFileTest, scopeTest, sourceOf } from '../files.ts'
import { snapshot, snapshotsOf } from '../git/snapshots.ts'
import { changedFiles, changedPaths, mergeBase, patchOf, stillMarked, treeOf } from '../git/trees.ts'
import { onBench, resetBench } from '../isolation/bench.ts'
import { commitWork, currentTree, folderIn, holderOf, uncommittable, type Checkout } from '../isolation/checkouts.ts'
import { openRepository, type Repository } from '../isolation/repository.ts'
import { afterChecks } from '../pipeline.ts'
import { roundEffect } from '../rounds.ts'
import { checksFor } from '../rules.ts'
import { artifactFaults, runChecks, type Sandbox } from './evidence.ts'
import { couldNotCheck } from './failures.ts'

export type Findings = Pick<Dossier, 'base' | 'head' | 'files' | 'fileCount' | 'outside'> & { evidence: Evidence }

/** The diff, for a reviewer that is a model: its start, and a file that holds all of it. */
export interface Diff {
  text: string
  file: string
}

/** More paths than this would not fit on a command line. */
const MOST_PATHS = 200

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

type Proof = Pick<Evidence, 'runs' | 'faults' | 'fingerprint'>

async function checkInCheckout(
  view: View,
  repository: Repository,
  checkout: Checkout,
  { submission }: Dossier,
  checks: Check[],
  sandbox: Omit<Sandbox, 'folder'>,
): Promise<Proof> {
  const folder = folderIn(checkout, repository)
  const faults = [
    ...artifactFaults(folder, submission),
    ...(await uncommittable(repository, checkout, submission?.report?.artifacts ?? [])),
  ]
  const runs = await runChecks(view, checks, { ...sandbox, folder })
  return { runs, faults, fingerprint: await currentTree(repository, checkout) }
}

async function checkOnBench(
  view: View,
  repository: Repository,
  commit: string,
  checks: Check[],
  signal: AbortSignal,
): Promise<Proof> {
  const runs = await onBench(view, repository, commit, checks, signal)
  await resetBench(view, repository, signal)
  return { runs, faults: [], fingerprint: await treeOf(repository.git, commit) }
}

async function inspectBranch(view: View, task: Task, dossier: Dossier, signal: AbortSignal): Promise<Findings> {
  const repository = await openRepository(view, task.project)
  const head = await commitWork(view, repository, task)
  const base = await mergeBase(repository.git, await repository.squadTip(), head)
  const files = await changedFiles(repository, base, head)
  const checks = checksFor(view, task, { ...dossier, fileCount: files.length })
  // Once the attempt is over, the author's checkout may be given another task at any moment.
  const holder = activeAttempt(view, task.id) && holderOf(view, task)
  const proof = holder
    ? await checkInCheckout(view, repository, holder, dossier, checks, {
        access: accessFor(view, task, dossier),
        signal,
      })
    : await checkOnBench(view, repository, head, checks, signal)
  const marked = await stillMarked(repository.git, head, dossier.conflicts)
  if (marked.length > 0) proof.faults.push(`Conflict markers remain in ${listed(marked, 20)}.`)
  const inScope = scopeTest(task)
  const outside = files.flatMap(({ path }) => (inScope(path) ? [] : path)).slice(0, REVIEW_LIMITS.filesListed)
  return { base, head, ...listFiles(files), outside, evidence: { at: Date.now(), on: 'work', commit: head, ...proof } }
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
