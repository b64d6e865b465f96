import { existsSync } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { listed, paragraphs } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { items } from '../git/git.ts'
import { changedPaths, commitTree, isAncestor, mergeTree } from '../git/trees.ts'
import { describeFailures } from '../words.ts'
import { defineChore } from './chores.ts'
import type { Repository } from './repository.ts'
import { tryMerge } from './trial.ts'

const UNFINISHED_OPERATIONS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply']

/** Undefined while HEAD is detached. */
export async function personsBranch({ refs }: Repository): Promise<string | undefined> {
  return (await refs(['symbolic-ref', '--quiet', 'HEAD'], { mayDiffer: true })).replace('refs/heads/', '') || undefined
}

/** Git itself would delete ignored files and folders, and names only the first of the others. */
export async function filesInTheWay(
  { git, personGit, top }: Pick<Repository, 'git' | 'personGit' | 'top'>,
  from: string,
  to: string,
): Promise<string[]> {
  const list = async (args: string[]) => new Set(items(await personGit(args)))
  const staged = (commit: string) => list(['diff-index', '-z', '--cached', '--name-only', commit])
  const [changed, tracked, edited, notAsBefore, notAsAfter] = await Promise.all([
    changedPaths({ git, prefix: '' }, from, to),
    list(['ls-files', '-z']),
    list(['ls-files', '-z', '--modified']),
    staged(from),
    staged(to),
  ])

  /** A new file displaces a file at or above its path, and all that is in a folder at its path. */
  async function displacedBy(path: string): Promise<string[]> {
    let reached = ''
    for (const name of path.split('/')) {
      reached = posix.join(reached, name)
      const found = await lstat(join(top, reached)).catch(() => undefined)
      if (!found) return []
      if (!found.isDirectory()) return tracked.has(reached) ? [] : [reached]
    }
    const others = ['ls-files', '-z', '--others', '--directory', '--no-empty-directory', '--', `:(literal)${path}`]
    return items(await personGit(others))
  }

  const clashes: string[] = []
  for (const path of changed) {
    if (!tracked.has(path)) clashes.push(...(await displacedBy(path)))
    else if (edited.has(path) || (notAsBefore.has(path) && notAsAfter.has(path))) clashes.push(path)
  }
  return [...new Set(clashes)]
}

function refuse(why: string): never {
  throw new Error(`Nothing was merged. ${why}`)
}

const byHand = ({ squadBranch }: Repository) => `merge ${squadBranch} with git`

/** Where the person's checkout stands, if it can take a merge. */
async function findTarget(repository: Repository): Promise<{ branch: string; head: string }> {
  const branch = (await personsBranch(repository)) ?? refuse('No branch is checked out. Switch to one first.')
  if (UNFINISHED_OPERATIONS.some((name) => existsSync(join(repository.gitDir, name))))
    refuse('A merge, rebase or cherry-pick is under way there. Finish it first.')
  if (repository.config['core.sparsecheckout'] === 'true') refuse(`The checkout is sparse, so ${byHand(repository)}.`)
  return { branch, head: await repository.refs(['rev-parse', '--verify', 'HEAD']) }
}

async function refuseDroppedBase({ git, refs, baseRef, squadBranch }: Repository, branch: string, head: string) {
  const base = await refs(['rev-parse', '--verify', '--quiet', baseRef], { mayDiffer: true })
  if (!base || (await isAncestor(git, base, head))) return
  const short = base.slice(0, 10)
  refuse(
    `The work builds on your commit ${short}, which ${branch} does not have, and merging would bring that along. Switch to a branch that has it, or run "git cherry-pick ${short}..${squadBranch}" and then delete ${squadBranch}.`,
  )
}

async function refuseOverwriting(repository: Repository, head: string, merged: string): Promise<void> {
  const clashes = await filesInTheWay(repository, head, merged)
  if (clashes.length > 0)
    refuse(`It would overwrite your uncommitted changes to ${listed(clashes)}. Commit, stash or move them first.`)
}

/** A merge commit, once the checks have passed on it. */
async function checkedMerge(view: View, repository: Repository, head: string, tip: string, signal: AbortSignal) {
  const { git, squadBranch } = repository
  const { tree, conflicts } = await mergeTree(git, head, tip)
  if (conflicts.length > 0)
    refuse(`Your commits conflict with the squad's in ${listed(conflicts)}, so ${byHand(repository)}.`)
  const merged = await commitTree(git, tree, [head, tip], `Merge branch '${squadBranch}'`)
  // Asked again later, but nobody should wait for the checks to hear it.
  await refuseOverwriting(repository, head, merged)
  const runs = await tryMerge(view, repository, { head, tip, merged }, signal)
  if (runs.length === 0) return merged
  const why = `The checks don't pass once your commits and the squad's are merged. Mend that on either side, or ${byHand(repository)}.`
  return refuse(paragraphs(why, describeFailures({ runs, faults: [] }, String)))
}

export const merge = defineChore(
  'merge',
  "Merge a project's squad branch into the branch that you have checked out there. If you have committed meanwhile, the checks run on the result first. Refuses, changing nothing, if they fail, on a conflict, or if it would overwrite uncommitted changes.",
  async (view, repository, signal) => {
    const { git, refs, personGit, squadBranch } = repository
    const target = await findTarget(repository)
    const { branch, head } = target
    const tip = await repository.squadTip()
    if (await isAncestor(git, tip, head)) return `${branch} already has all the accepted work.`
    await refuseDroppedBase(repository, branch, head)
    const merged = (await isAncestor(git, head, tip)) ? tip : await checkedMerge(view, repository, head, tip, signal)
    if (!isDeepStrictEqual(await findTarget(repository), target))
      refuse('Your branch moved while the checks ran. Merge again.')
    await refuseOverwriting(repository, head, merged)
    // Files first: if a crash comes between the two, the second try finds them in place and moves the branch.
    await personGit(['update-index', '-q', '--ignore-submodules', '--refresh'], { mayDiffer: true })
    await personGit(['read-tree', '-m', '-u', head, merged]).catch((error: Error) => refuse(error.message))
    await refs(['update-ref', '-m', `merge ${squadBranch}`, 'HEAD', merged, head])
    return `Merged ${squadBranch} into ${branch}.`
  },
)
