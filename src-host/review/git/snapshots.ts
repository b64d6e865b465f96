import { hash } from 'node:crypto'
import { lstat } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type { View } from '../../engine/types.ts'
import { inTurn, makeGitDir, sealedGit, type Git } from './git.ts'
import { unlock, writeTree, type Source } from './trees.ts'

// The states of a folder that is worked on in place, whether or not it is a repository. Nothing is written to it.

const MOST_NEW_FILES = 50_000
const LARGEST_COPY_BYTES = 2 * 1024 * 1024
const MOST_COPIED_BYTES = 500 * 1024 * 1024
const STATS_AT_ONCE = 200

const gitDirOf = ({ host }: View, project: string) => join(host.dataFolder(), 'snapshots', hash('sha1', project))

export function snapshotsOf(view: View, project: string): Source {
  return { git: sealedGit({ gitDir: gitDirOf(view, project) }), prefix: '' }
}

/**
 * The tree of the folder as it is now, though a file that is not `wanted` may be as it was before. Null if git is
 * missing, or the folder is unreadable or too large.
 */
export function snapshot(view: View, project: string, wanted?: (path: string) => boolean): Promise<string | null> {
  const isWanted = (raw: string) => wanted?.(Buffer.from(raw, 'latin1').toString()) ?? true
  const gitDir = gitDirOf(view, project)
  const index = join(gitDir, 'index')
  const git = sealedGit({ gitDir }, { root: project, index })
  return inTurn(gitDir, async () => {
    await makeGitDir(gitDir)
    await unlock(index)
    return writeTree(git, (paths) => withoutLargeFiles(git, project, paths.filter(isWanted)))
  }).catch(() => null)
}

/** A large file is entered as a link whose id stands for its size and time, so a change shows without a copy. */
async function withoutLargeFiles(git: Git, folder: string, paths: string[]): Promise<string[]> {
  if (paths.length > MOST_NEW_FILES) throw new Error('Too many files.')
  const small: string[] = []
  const standIns: string[] = []
  let copied = 0
  const classify = async (path: string) => {
    const file = Buffer.concat([Buffer.from(folder + sep), Buffer.from(path, 'latin1')])
    const { size = 0, mtimeMs = 0 } = (await lstat(file).catch(() => undefined)) ?? {}
    if (size > LARGEST_COPY_BYTES) return standIns.push(`160000 ${hash('sha1', `${size} ${mtimeMs}`)}\t${path}\0`)
    copied += size
    return small.push(path)
  }
  for (let at = 0; at < paths.length; at += STATS_AT_ONCE)
    await Promise.all(paths.slice(at, at + STATS_AT_ONCE).map(classify))
  if (copied > MOST_COPIED_BYTES) throw new Error('Too much to copy.')
  if (standIns.length > 0)
    await git(['update-index', '-z', '--index-info'], { input: standIns.join(''), encoding: 'latin1' })
  return small
}
