import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { lstat, mkdir, readdir, rename, rm } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { getTask } from '../../board/tasks.ts'
import { isWithin } from '../../engine/paths.ts'
import { listed } from '../../engine/text.ts'
import type { Tx, View } from '../../engine/types.ts'
import { realFolder } from '../../roster/projects.ts'
import type { Task, Worker } from '../../store/rows.ts'
import { dossierOf } from '../dossier.ts'
import { inTurn, replaceFile, type Git } from '../git/git.ts'
import { commitTree, isAncestor, treeOf, unlock, untracked, writeTree } from '../git/trees.ts'
import { slug, type Repository, type RepositoryPaths } from './repository.ts'

/**
 * A git worktree with a detached HEAD. Its files are replaced only after they have been saved to a branch, and every
 * step can be repeated after a crash.
 */
export interface Checkout {
  /** Its name among the repository's worktrees. */
  name: string
  /** Null for the one in which Squad checks merged work. */
  worker_id: number | null
  root: string
  /** The task whose work it holds. */
  task_id: number | null
  /** The last commit that is known to be safe elsewhere. Null until it has been filled. */
  saved: string | null
  /** JSON of the set-up command that last succeeded here, and the commit that it ran on. */
  set_up: string | null
  removing: 0 | 1
}

const CHECKOUTS = 'SELECT * FROM checkouts WHERE squad_id = ? AND project = ?'

export function checkoutsOf({ db, squad }: View, project: string): Checkout[] {
  return db.all(`${CHECKOUTS} ORDER BY rowid`, squad.id, project)
}

export const holderOf = (view: View, task: Task): Checkout | undefined =>
  view.db.get(`${CHECKOUTS} AND task_id = ?`, view.squad.id, task.project, task.id)

export const folderIn = ({ root }: Checkout, { prefix }: RepositoryPaths): string => resolve(root, prefix)

/** Finds or plans the worker's checkout. Nothing is made on disk. */
export function checkoutFor(tx: Tx, project: string, worker: Worker | undefined): Checkout {
  const find = () =>
    tx.db.get<Checkout>(`${CHECKOUTS} AND worker_id IS ? AND NOT removing`, tx.squad.id, project, worker?.id ?? null)
  const known = find()
  if (known) return known
  const id = randomBytes(4).toString('hex')
  const home = realFolder(tx.host.dataFolder()) as string
  const root = join(home, 'checkouts', id, `${slug(basename(project))}-${worker ? slug(worker.name) : 'accepted'}`)
  tx.db.insert('checkouts', {
    name: `squad-${id}`,
    squad_id: tx.squad.id,
    project,
    worker_id: worker?.id ?? null,
    root,
  })
  return find() as Checkout
}

/** Returns whether it did. `unless` is asked within the transaction. */
export async function updateCheckout(
  view: View,
  checkout: Checkout,
  changes: Partial<Checkout>,
  unless?: (view: View) => boolean,
): Promise<boolean> {
  const isChanged = await view.core.saveFirst(view.squad.id, (tx) => {
    if (unless?.(tx)) return false
    tx.db.update('checkouts', { name: checkout.name }, changes)
    return true
  })
  if (isChanged) Object.assign(checkout, changes)
  return isChanged
}

export const adminDir = ({ commonDir }: Repository, { name }: Checkout): string => join(commonDir, 'worktrees', name)

/** Never through the checkout's own .git file, which its worker can rewrite. */
export function gitOf(repository: Repository, checkout: Checkout): Git {
  return repository.filesGit({ root: checkout.root, index: join(adminDir(repository, checkout), 'index') })
}

/** Runs `work` on the checkout as it is stored then, with nothing else at work on it. */
export function withCheckout<Result>(view: View, checkout: Checkout, work: () => Promise<Result>): Promise<Result> {
  return inTurn(checkout.name, () => {
    Object.assign(checkout, view.db.get('SELECT * FROM checkouts WHERE name = ?', checkout.name))
    return work()
  })
}

async function readFiles(repository: Repository, checkout: Checkout): Promise<string> {
  await unlock(join(adminDir(repository, checkout), 'index'))
  return writeTree(gitOf(repository, checkout))
}

export const currentTree = (repository: Repository, checkout: Checkout): Promise<string> =>
  inTurn(checkout.name, () => readFiles(repository, checkout))

const headOf = (repository: Repository, { name }: Checkout) =>
  repository.refs(['rev-parse', '--verify', `worktrees/${name}/HEAD`])

const setHead = (repository: Repository, { name }: Checkout, commit: string) =>
  repository.refs(['update-ref', '--no-deref', `worktrees/${name}/HEAD`, commit])

/** Whether the folder was deleted by hand. That is not an edit to save. */
async function isGone(repository: Repository, checkout: Checkout): Promise<boolean> {
  if (existsSync(join(checkout.root, '.git'))) return false
  const folder = folderIn(checkout, repository)
  return !existsSync(folder) || (await readdir(folder)).length === 0
}

/** Puts the commit on the branch, or on one beside it if the branch has gone another way. */
async function keep(repository: Repository, commit: string, branch: string): Promise<void> {
  const tip = await repository.tip(branch)
  if (tip && (await isAncestor(repository.git, commit, tip))) return
  if (!tip || (await isAncestor(repository.git, tip, commit))) await repository.move(branch, commit, tip)
  else await keep(repository, commit, `${branch}-${commit.slice(0, 8)}`)
}

export const messageFor = (view: View, task: Task): string =>
  `${task.title}\n\nSquad-Task: ${view.squad.name} #${task.id}`

/** The tasks whose commits `to` has and `from` lacks, the oldest first. */
export async function tasksIn({ git }: Repository, from: string, to: string): Promise<number[]> {
  const trailers = await git(['rev-list', '--reverse', '--format=%(trailers:key=Squad-Task)', `${from}..${to}`])
  return [...trailers.matchAll(/^Squad-Task: .* #(\d+)$/gm)].map(([, id]) => Number(id))
}

/** Commits the checkout's files to its task's branch; edits that belong to no task get a branch of their own. */
export async function save(view: View, repository: Repository, checkout: Checkout): Promise<void> {
  if (checkout.saved === null || (await isGone(repository, checkout))) return
  const { git } = repository
  const task = checkout.task_id === null ? undefined : getTask(view, checkout.task_id)
  const [tree, head] = await Promise.all([readFiles(repository, checkout), headOf(repository, checkout)])
  const message = task ? messageFor(view, task) : 'Keep edits made outside any task'
  const commit = tree === (await treeOf(git, head)) ? head : await commitTree(git, tree, [head], message)
  if (commit === checkout.saved) return
  await setHead(repository, checkout, commit)
  const branch = task && dossierOf(view, task.id).branch?.name
  await keep(repository, commit, branch ?? `${repository.branches}/kept-${commit.slice(0, 8)}`)
  await updateCheckout(view, checkout, { saved: commit })
}

/** Makes the folder a worktree of the repository, or mends one whose .git file was changed. */
async function link(repository: Repository, checkout: Checkout, commit: string): Promise<void> {
  const admin = adminDir(repository, checkout)
  if (!existsSync(join(admin, 'index'))) {
    // Git wants an empty folder, and the worker's may be in use, so the worktree is made beside it and moved.
    const beside = resolve(checkout.root, '..', checkout.name)
    await Promise.all([admin, beside].map((path) => rm(path, { recursive: true, force: true })))
    await mkdir(beside, { recursive: true })
    const add = ['worktree', 'add', '--quiet', '--detach', '--no-checkout', '--lock', beside, commit]
    await inTurn(`add:${repository.commonDir}`, () => repository.refs(add))
    await rm(beside, { recursive: true })
  }
  const pointer = join(checkout.root, '.git')
  await mkdir(checkout.root, { recursive: true })
  // A worker that wants to commit may have made a repository of its own there.
  if ((await lstat(pointer).catch(() => undefined))?.isDirectory())
    await rename(pointer, `${checkout.root}.${Date.now()}.git`)
  await replaceFile(join(admin, 'gitdir'), `${pointer}\n`)
  await replaceFile(pointer, `gitdir: ${admin}\n`, dirname(checkout.root))
}

/** Replaces the checkout's files with those of a commit. Call `save` first, unless they are of no value. */
export async function fill(view: View, repository: Repository, checkout: Checkout, commit: string): Promise<void> {
  const isNew = await isGone(repository, checkout)
  // With nothing marked as saved, files that a crash leaves half replaced are not taken for somebody's edits.
  await updateCheckout(view, checkout, { task_id: null, saved: null, ...(isNew && { set_up: null }) })
  await link(repository, checkout, commit)
  // Only files that the index lists are removed. Squad's own checkout was not saved, so its index may lack some.
  await (checkout.worker_id === null
    ? readFiles(repository, checkout)
    : unlock(join(adminDir(repository, checkout), 'index')))
  await gitOf(repository, checkout)(['read-tree', '--reset', '-u', commit])
  await mkdir(folderIn(checkout, repository), { recursive: true })
  await setHead(repository, checkout, commit)
  await updateCheckout(view, checkout, { saved: commit })
}

/** What the checks could rely on, or the author meant to deliver, that a commit of the checkout does not hold. */
export async function uncommittable(
  repository: Repository,
  checkout: Checkout,
  artifacts: string[],
): Promise<string[]> {
  const git = gitOf(repository, checkout)
  const nested = (await untracked(git)).filter((path) => path.endsWith('/'))
  const inside = artifacts
    .map((path) => resolve(folderIn(checkout, repository), path))
    .filter((path) => path !== checkout.root && isWithin(checkout.root, path) && existsSync(path))
    .map((path) => relative(checkout.root, path).replaceAll(sep, '/'))
  const input = inside.map((path) => `${checkout.saved}:${path}\n`).join('')
  const found = inside.length > 0 ? (await git(['cat-file', '--batch-check'], { input })).split('\n') : []
  const ignored = inside.filter((_, index) => found[index]?.endsWith(' missing'))
  return [
    nested.length > 0 &&
      `Squad can't commit a git repository inside your folder: ${listed(nested)}. Delete its .git, or add it to .gitignore.`,
    ignored.length > 0 &&
      `Git ignores ${listed(ignored)}, so it would not be merged. Move it if it is part of the work, or else leave it out of "artifacts".`,
  ].filter((fault) => fault !== false)
}

/** Saves whatever checkout holds the task, and returns the commit that has all its work. */
export async function commitWork(view: View, repository: Repository, task: Task): Promise<string> {
  const holder = holderOf(view, task)
  if (holder) await withCheckout(view, holder, async () => holder.task_id === task.id && save(view, repository, holder))
  if (holder?.task_id === task.id && holder.saved) return holder.saved
  const branch = String(dossierOf(view, task.id).branch?.name)
  const tip = await repository.tip(branch)
  if (!tip) throw new Error(`The branch ${branch} has been deleted.`)
  return tip
}
