import { existsSync } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { listed } from '../../engine/text.ts'
import { items } from '../git/git.ts'
import { changedPaths, commitTree, isAncestor, mergeTree } from '../git/trees.ts'
import { defineChore } from './chores.ts'
import type { Repository } from './repository.ts'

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

export const merge = defineChore(
  'merge',
  "Merge a project's squad branch into the branch that you have checked out there. Refuses, changing nothing, on a conflict or if it would overwrite uncommitted changes.",
  async (_view, repository) => {
    const { git, refs, personGit, squadBranch, gitDir } = repository
    const byHand = `Merge ${squadBranch} with git.`
    const branch = (await personsBranch(repository)) ?? refuse('No branch is checked out. Switch to one first.')
    if (UNFINISHED_OPERATIONS.some((name) => existsSync(join(gitDir, name))))
      refuse('A merge, rebase or cherry-pick is under way there. Finish it first.')
    if (repository.config['core.sparsecheckout'] === 'true') refuse(`The checkout is sparse. ${byHand}`)
    const tip = await repository.squadTip()
    const head = await refs(['rev-parse', '--verify', 'HEAD'])
    if (await isAncestor(git, tip, head)) return `${branch} already has all the accepted work.`
    const base = await refs(['rev-parse', '--verify', '--quiet', repository.baseRef], { mayDiffer: true })
    if (base && !(await isAncestor(git, base, head))) {
      const range = `${base.slice(0, 10)}..${squadBranch}`
      refuse(
        `The work builds on your commit ${base.slice(0, 10)}, which ${branch} does not have, and merging would bring that along. Switch to a branch that has it, or run "git cherry-pick ${range}" and then delete ${squadBranch}.`,
      )
    }

    let merged = tip
    if (!(await isAncestor(git, head, tip))) {
      const { tree, conflicts } = await mergeTree(git, head, tip)
      if (conflicts.length > 0) refuse(`Your commits conflict with the squad's in ${listed(conflicts)}. ${byHand}`)
      merged = await commitTree(git, tree, [head, tip], `Merge branch '${squadBranch}'`)
    }
    const clashes = await filesInTheWay(repository, head, merged)
    if (clashes.length > 0)
      refuse(`It would overwrite your uncommitted changes to ${listed(clashes)}. Commit, stash or move them first.`)
    // Files first: if a crash comes between the two, the second try finds them in place and moves the branch.
    await personGit(['update-index', '-q', '--ignore-submodules', '--refresh'], { mayDiffer: true })
    await personGit(['read-tree', '-m', '-u', head, merged]).catch((error: Error) => refuse(error.message))
    await refs(['update-ref', '-m', `merge ${squadBranch}`, 'HEAD', merged, head])
    return `Merged ${squadBranch} into ${branch}.`
  },
)
