import type { CheckRun } from '../../contract/review.ts'
import { lines, listed, paragraphs } from '../../engine/text.ts'
import type { Dossier } from '../dossier.ts'
import { items } from '../git/git.ts'
import { changedPaths, mergeBase, stillMarked, untracked } from '../git/trees.ts'
import { describeFailures } from '../words.ts'
import type { Repository } from './repository.ts'

// What a task's prompt says about the worker's checkout.

/** The files that the person has changed since `commit` last met their branch, in commits or not. */
async function lackingFiles({ git, personGit, refs }: Repository, commit: string): Promise<string[]> {
  const head = await refs(['rev-parse', 'HEAD'])
  const lists = await Promise.all([
    personGit(['ls-files', '-z', '--modified']).then(items),
    personGit(['diff-index', '-z', '--cached', '--name-only', head]).then(items),
    untracked(personGit, ['--directory', '--no-empty-directory']),
    mergeBase(git, commit, head).then((base) => changedPaths({ git, prefix: '' }, base || commit, head)),
  ])
  return [...new Set(lists.flat())]
}

export async function describeCheckout(
  repository: Repository,
  folder: string,
  commit: string,
  { reviews, branch, conflicts }: Dossier,
): Promise<string> {
  const [lacking, marked] = await Promise.all([
    lackingFiles(repository, commit).catch(() => []),
    stillMarked(repository.git, commit, conflicts),
  ])
  return paragraphs(
    reviews?.commit && 'Your folder holds the work under review.',
    !reviews &&
      `Your folder, ${folder}, holds this task's branch, ${branch?.name}, with all accepted work. Where the task names a file under ${repository.project}, use your own copy.`,
    lacking.length > 0 &&
      `It lacks the person's latest changes to these files in ${repository.top}: ${listed(lacking, 20)}. You can read them there.`,
    marked.length > 0 &&
      `Resolve the conflicts between <<<<<<< (this task's side) and >>>>>>> (accepted work) in ${listed(marked, 40)}, keeping what both sides meant.`,
  )
}

export function describeFailedSetUp(run: CheckRun): string {
  return lines(
    "The project's set-up command failed here. Like you, it can write only in this folder and the temp folder.",
    describeFailures({ runs: [run], faults: [] }),
  )
}
