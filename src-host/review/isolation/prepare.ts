import { failTask } from '../../board/actions.ts'
import { getTask } from '../../board/tasks.ts'
import { activeAttempt, attemptIfActive, hasPendingWork } from '../../dispatch/attempts.ts'
import { clip, listed, paragraphs } from '../../engine/text.ts'
import type { Effect, Tx, View } from '../../engine/types.ts'
import { enqueue } from '../../engine/writes.ts'
import { chatLane } from '../../roster/sessions.ts'
import { accessOf, getWorker } from '../../roster/workers.ts'
import type { Attempt, Task, Worker } from '../../store/rows.ts'
import { dossierOf, saveDossier, summaryOf, type Dossier } from '../dossier.ts'
import { inTurn, items } from '../git/git.ts'
import { snapshot } from '../git/snapshots.ts'
import { commitTree, isAncestor, mergeTree, stillMarked, untracked } from '../git/trees.ts'
import { isBeingStopped, whileWanted } from '../rounds.ts'
import { checksFor } from '../rules.ts'
import { describeFailures } from '../words.ts'
import { setUp } from './bench.ts'
import { checkoutFor, commitWork, fill, holderOf, save, updateCheckout, withCheckout } from './checkouts.ts'
import { openRepository, type Repository } from './repository.ts'

/** Queues what must happen to the files before an attempt's prompt, which follows in the same lane. */
export function prepareStart(tx: Tx, task: Task): void {
  const attempt = task.status === 'running' ? activeAttempt(tx, task.id) : undefined
  if (!attempt || attempt.prompt_id !== null || hasPendingWork(tx, attempt)) return
  const worker = getWorker(tx, attempt.worker)
  const dossier = dossierOf(tx, task.id)
  if (worker.access !== 'write' || (dossier.reviews && !worker.folder)) return
  if (worker.folder || dossier.isolated || dossier.review !== null || checksFor(tx, task, dossier).length > 0)
    enqueue(tx, prepareWork, {}, { lane: chatLane(attempt.session_id), attemptId: attempt.id })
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

async function uncommittedFiles({ personGit, refs }: Repository): Promise<string[]> {
  const head = await refs(['rev-parse', 'HEAD'])
  const lists = await Promise.all([
    personGit(['ls-files', '-z', '--modified']).then(items),
    personGit(['diff-index', '-z', '--cached', '--name-only', head]).then(items),
    untracked(personGit, ['--directory', '--no-empty-directory']),
  ])
  return [...new Set(lists.flat())]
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
  view.core.transact(view.squad.id, (tx) => {
    saveDossier(tx, task, { conflicts: [...new Set([...dossierOf(tx, task.id).conflicts, ...conflicts])] })
  })
  const commit = await commitTree(git, tree, [own, accepted], `Merge ${repository.squadBranch}`)
  await repository.move(branch, commit, own)
  return commit
}

async function prepareCheckout(view: View, task: Task, worker: Worker, signal: AbortSignal): Promise<Partial<Dossier>> {
  signal.throwIfAborted()
  const repository = await openRepository(view, task.project)
  const transact = <Result>(work: (tx: Tx) => Result) => view.core.transact(view.squad.id, work)
  const { reviews } = dossierOf(view, task.id)
  const name = `${repository.branches}/task-${task.id}`
  const holder = holderOf(view, task)
  if (holder) {
    await withCheckout(view, holder, async () => {
      if (holder.task_id !== task.id) return
      await save(view, repository, holder)
      updateCheckout(view, holder, { task_id: null })
    })
  }
  const checkout = transact((tx) => checkoutFor(tx, task.project, worker))
  return withCheckout(view, checkout, async () => {
    signal.throwIfAborted()
    await save(view, repository, checkout)
    if (!reviews) transact((tx) => saveDossier(tx, task, { branch: { name, worker: worker.name, unmerged: true } }))
    const commit = reviews
      ? (reviews.commit ?? (await repository.squadTip()))
      : await updateBranch(view, repository, task, name)
    await fill(view, repository, checkout, commit)
    if (!reviews) updateCheckout(view, checkout, { task_id: task.id })
    const sandbox = { folder: String(worker.folder), access: accessOf(view, worker), signal }
    const [failure, lacking, marked] = await Promise.all([
      setUp(view, repository, checkout, commit, sandbox),
      uncommittedFiles(repository).catch(() => []),
      stillMarked(repository.git, commit, dossierOf(view, task.id).conflicts),
    ])
    const checkoutNotes = paragraphs(
      reviews?.commit && 'Your folder holds the work under review.',
      !reviews &&
        `Your folder, ${worker.folder}, holds this task's branch, ${name}, with all accepted work. Where the task names a file under ${task.project}, use your own copy.`,
      lacking.length > 0 &&
        `It lacks the changes that are not committed in ${repository.top}: ${listed(lacking, 20)}. You can read them there.`,
      marked.length > 0 &&
        `Resolve the conflicts between <<<<<<< (this task's side) and >>>>>>> (accepted work) in ${listed(marked, 40)}, keeping what both sides meant.`,
      failure &&
        `The project's set-up command failed here. Like you, it can write only in this folder and the temp folder.\n${describeFailures({ runs: [failure], faults: [] })}`,
    )
    return { isolated: !reviews, checkoutNotes }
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
  const isStopped = task.status !== 'done' && task.status !== 'review' && !activeAttempt(tx, task.id)
  if (isStopped && summaryOf(tx, task.id) && holderOf(tx, task))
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
