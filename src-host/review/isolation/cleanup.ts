import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { listed, messageOf } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { openWorkers } from '../../roster/workers.ts'
import { dossierOf } from '../dossier.ts'
import { untracked } from '../git/trees.ts'
import {
  adminDir,
  checkoutsOf,
  folderIn,
  gitOf,
  save,
  updateCheckout,
  withCheckout,
  type Checkout,
} from './checkouts.ts'
import { defineChore } from './chores.ts'
import type { Repository } from './repository.ts'

export interface UnmergedWork {
  task: number
  branch: string
}

/** The newest first. */
export function unmergedWork({ db, squad }: View, project: string, worker: string | null = null): UnmergedWork[] {
  const sql = `SELECT task_id AS task, unmerged_branch AS branch FROM review_tasks INDEXED BY unmerged_work
    WHERE squad_id = ? AND project = ? AND unmerged_branch IS NOT NULL AND branch_worker = ifnull(?, branch_worker)
    ORDER BY task_id DESC LIMIT 100`
  return db.all(sql, squad.id, project, worker)
}

const isInUse = (view: View, { worker_id }: Checkout) =>
  openWorkers(view).some(({ id, folder }) => id === worker_id && folder !== null)

/** While there is, readers find the accepted work only in Squad's own checkout. */
async function hasWorkToMerge(repository: Repository): Promise<boolean> {
  return (await repository.squadTip()) !== (await repository.refs(['rev-parse', 'HEAD']))
}

/** Throws if the checkout holds anything that would be lost with it. */
async function refuseLoss(view: View, repository: Repository, checkout: Checkout): Promise<void> {
  if (checkout.task_id !== null && dossierOf(view, checkout.task_id).branch?.unmerged)
    throw new Error(`#${checkout.task_id} is not merged`)
  const folder = folderIn(checkout, repository)
  if (
    checkout.worker_id !== null &&
    checkout.saved === null &&
    existsSync(folder) &&
    (await readdir(folder)).length > 0
  )
    throw new Error('its files were never saved')
  await save(view, repository, checkout)
  if (checkout.saved === null || !existsSync(checkout.root)) return
  const nested = await untracked(gitOf(repository, checkout))
  if (nested.length > 0) throw new Error(`git can't save ${listed(nested, 3)}`)
}

async function remove(view: View, repository: Repository, checkout: Checkout): Promise<boolean> {
  if (!checkout.removing) {
    if (isInUse(view, checkout)) return false
    if (checkout.worker_id === null && (await hasWorkToMerge(repository))) return false
    await refuseLoss(view, repository, checkout)
    const isClaimed = await updateCheckout(view, checkout, { removing: 1, task_id: null }, (tx) =>
      isInUse(tx, checkout),
    )
    if (!isClaimed) return false
  }
  // Closing its worker leaves the workspace if any other chat is in it, and DSH opens empty ones by itself.
  await view.host.removeWorkspace(folderIn(checkout, repository))
  for (const path of [dirname(checkout.root), adminDir(repository, checkout)])
    await rm(path, { recursive: true, force: true })
  view.core.transact(view.squad.id, (tx) => tx.db.run('DELETE FROM checkouts WHERE name = ?', checkout.name))
  return true
}

/** A branch goes only if it is still exactly what was merged. */
async function deleteLandedBranches(view: View, { project, refs }: Repository): Promise<number> {
  const { db, squad, core } = view
  const where = 'FROM landed_branches WHERE squad_id = ? AND project = ?'
  const landed = db.all<{ branch: string; head: string }>(`SELECT branch, head ${where}`, squad.id, project)
  const unused = await refs(['for-each-ref', '--format=%(objectname) %(refname) %(worktreepath)', 'refs/heads'])
  const found = new Set(unused.split('\n'))
  const spent = landed.filter(({ branch, head }) => found.has(`${head} refs/heads/${branch} `))
  const input = spent.map(({ branch, head }) => `delete refs/heads/${branch} ${head}\n`).join('')
  await refs(['update-ref', '--no-deref', '--stdin'], { input })
  core.transact(squad.id, () =>
    spent.forEach(({ branch }) => db.run(`DELETE ${where} AND branch = ?`, squad.id, project, branch)),
  )
  return spent.length
}

export const cleanUp = defineChore(
  'checkouts_clean',
  "Remove a project's finished checkouts, with their ignored files, and its merged task branches. Anything uncommitted or unmerged is kept.",
  async (view, repository) => {
    let removed = 0
    const kept: string[] = []
    for (const checkout of checkoutsOf(view, repository.project)) {
      await withCheckout(view, checkout, () => remove(view, repository, checkout)).then(
        (isRemoved) => (removed += Number(isRemoved)),
        (error: unknown) => kept.push(`${checkout.root} (${messageOf(error)})`),
      )
    }
    const branches = await deleteLandedBranches(view, repository)
    return `Checkouts removed: ${removed}. Branches removed: ${branches}.${kept.length > 0 ? ` Kept ${listed(kept, 5)}.` : ''}`
  },
)
