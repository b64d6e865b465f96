import { failTask } from '../../board/actions.ts'
import { getTask } from '../../board/tasks.ts'
import { activeAttempt, attemptIfActive, hasPendingWork } from '../../dispatch/attempts.ts'
import { clip, paragraphs } from '../../engine/text.ts'
import type { Effect, Tx, View } from '../../engine/types.ts'
import { enqueue } from '../../engine/writes.ts'
import { chatLane } from '../../roster/sessions.ts'
import { accessOf, getWorker } from '../../roster/workers.ts'
import type { Attempt, Task, Worker } from '../../store/rows.ts'
import { dossierOf, saveDossier, summaryOf, type Dossier } from '../dossier.ts'
import { inTurn } from '../git/git.ts'
import { snapshot } from '../git/snapshots.ts'
import { commitTree, isAncestor, mergeTree } from '../git/trees.ts'
import { isBeingStopped, whileWanted } from '../rounds.ts'
import { hasStages } from '../rules.ts'
import { benchForReaders, refreshBench, setUp } from './bench.ts'
import { describeCheckout, describeFailedSetUp } from './checkout-notes.ts'
import { checkoutFor, commitWork, fill, holderOf, save, updateCheckout, withCheckout } from './checkouts.ts'
import { openRepository, type Repository } from './repository.ts'

/** Queues what must happen to the files before an attempt's prompt, which follows in the same lane. */
export function prepareStart(tx: Tx, task: Task): void {
  const attempt = task.status === 'running' ? activeAttempt(tx, task.id) : undefined
  if (!attempt || attempt.prompt_id !== null || hasPendingWork(tx, attempt)) return
  const { project } = task
  const worker = getWorker(tx, attempt.worker)
  const placement = { lane: chatLane(attempt.session_id), attemptId: attempt.id }
  if (worker.access === 'write') {
    if (worker.folder || needsSnapshot(tx, task)) enqueue(tx, prepareWork, {}, placement)
  } else if (benchForReaders(tx, project)) enqueue(tx, refreshBench, { project }, placement)
}

function needsSnapshot(view: View, task: Task): boolean {
  const dossier = dossierOf(view, task.id)
  return !dossier.reviews && hasStages(view, task, dossier)
}

async function prepareInPlace(view: View, task: Task): Promise<Partial<Dossier>> {
  const { isolated, base, branch, start: earlier } = dossierOf(view, task.id)
  // What an attempt changed without handing it in, or what a mission's helpers did, is part of the work too.
  const start = (!isolated && earlier) || (await snapshot(view, task.project))
  const checkoutNotes =
    isolated && branch?.unmerged
      ? `Earlier work on this task is on the git branch ${branch.name}, not in your folder.`
      : null
  return { isolated: false, start, base: (!isolated && base) || start, checkoutNotes }
}

/** Makes the task's branch, or brings the accepted work into the one it has. Conflicts are left marked in the files. */
async function updateBranch(view: View, repository: Repository, task: Task, branch: string) {
  const { git } = repository
  const [own, accepted] = await Promise.all([repository.tip(branch), repository.squadTip()])
  const sql = 'SELECT head FROM landed_branches WHERE squad_id = ? AND project = ? AND branch = ?'
  const landed = view.db.value<string>(sql, view.squad.id, task.project, branch)
  if (!own || own === landed || (await isAncestor(git, own, accepted))) {
    await repository.move(branch, accepted, own)
    return accepted
  }
  if (await isAncestor(git, accepted, own)) return own
  const { tree, conflicts } = await mergeTree(git, own, accepted)
  // Saved first, because a merge that is found already made no longer tells what its conflicts were.
  await view.core.saveFirst(view.squad.id, (tx) => {
    saveDossier(tx, task, { conflicts: [...new Set([...dossierOf(tx, task.id).conflicts, ...conflicts])] })
  })
  const commit = await commitTree(git, tree, [own, accepted], `Merge ${repository.squadBranch}`)
  await repository.move(branch, commit, own)
  return commit
}

/** Saves the task's edits from the checkout that has held it so far, and frees that one. */
async function releaseHolder(view: View, repository: Repository, task: Task): Promise<void> {
  const holder = holderOf(view, task)
  if (!holder) return
  await withCheckout(view, holder, async () => {
    if (holder.task_id !== task.id) return
    await save(view, repository, holder)
    await updateCheckout(view, holder, { task_id: null })
  })
}

/** The commit that the worker starts from: the work that it reviews, or else the task's branch. */
async function startingCommit(view: View, repository: Repository, task: Task, worker: Worker): Promise<string> {
  const { reviews } = dossierOf(view, task.id)
  if (reviews) return reviews.commit ?? repository.squadTip()
  const branch = { name: `${repository.branches}/task-${task.id}`, worker: worker.name, unmerged: true }
  await view.core.saveFirst(view.squad.id, (tx) => saveDossier(tx, task, { branch }))
  return updateBranch(view, repository, task, branch.name)
}

async function prepareCheckout(view: View, task: Task, worker: Worker, signal: AbortSignal): Promise<Partial<Dossier>> {
  signal.throwIfAborted()
  const repository = await openRepository(view, task.project)
  const isolated = dossierOf(view, task.id).reviews === null
  await releaseHolder(view, repository, task)
  const checkout = await view.core.saveFirst(view.squad.id, (tx) => checkoutFor(tx, task.project, worker))
  return withCheckout(view, checkout, async () => {
    signal.throwIfAborted()
    await save(view, repository, checkout)
    const commit = await startingCommit(view, repository, task, worker)
    await fill(view, repository, checkout, commit)
    if (isolated) await updateCheckout(view, checkout, { task_id: task.id })
    const sandbox = { folder: String(worker.folder), access: accessOf(view, worker), signal }
    const [notes, failure] = await Promise.all([
      describeCheckout(repository, sandbox.folder, commit, dossierOf(view, task.id)),
      setUp(view, repository, checkout, commit, sandbox),
    ])
    return { isolated, checkoutNotes: paragraphs(notes, failure && describeFailedSetUp(failure)) }
  })
}

export const prepareWork: Effect<object> = {
  kind: 'prepare_work',
  check(view, row) {
    const attempt = attemptIfActive(view, row.attempt_id)
    return !attempt ? 'drop' : view.host.isBusy(attempt.session_id) ? 'wait' : 'run'
  },
  async run(view, row) {
    const attempt = attemptIfActive(view, row.attempt_id) as Attempt
    const task = getTask(view, attempt.task_id)
    const worker = getWorker(view, attempt.worker)
    const changes = await whileWanted(view, row, (signal) =>
      // The attempt before may have been stopped while its own checkout was being filled.
      inTurn(`prepare:${view.squad.id}:${task.id}`, () =>
        worker.folder ? prepareCheckout(view, task, worker, signal) : prepareInPlace(view, task),
      ),
    )
    return (tx) => saveDossier(tx, task, { ...changes, hadWriter: true })
  },
  failed(tx, row, error) {
    const attempt = attemptIfActive(tx, row.attempt_id)
    const cause = `Its checkout could not be made ready, and was left as it is. ${clip(error, 300)}`
    if (attempt) failTask(tx, getTask(tx, attempt.task_id), cause)
  },
}

/** Commits the edits of a task that was stopped, so that its branch shows them. */
export function shelveStopped(tx: Tx, task: Task): void {
  if (task.status === 'running' || task.status === 'review' || task.status === 'done') return
  if (summaryOf(tx, task.id) && !activeAttempt(tx, task.id) && holderOf(tx, task))
    enqueue(tx, shelveWork, { task: task.id }, { lane: `shelve:${tx.squad.id}:${task.id}` })
}

export const shelveWork: Effect<{ task: number }> = {
  kind: 'shelve_work',
  check: (view, { payload: { task } }) =>
    activeAttempt(view, task) ? 'drop' : isBeingStopped(view, task) ? 'wait' : 'run',
  async run(view, { payload }) {
    const task = getTask(view, payload.task)
    await commitWork(view, await openRepository(view, task.project), task)
  },
  // The files stay in the checkout, and nothing replaces them until they have been saved.
  failed() {},
}
