import { rm, stat } from 'node:fs/promises'
import type { ChangedFile } from '../../contract/review.ts'
import { items, type Git } from './git.ts'

// Plumbing only: `git add` and `git status` run git again inside a nested repository, with that one's config.

const GITLINK = '160000'
const RAW = { encoding: 'latin1' } as const
/** Left out even where no .gitignore says so. */
const NEVER_ADDED = ['node_modules', '.venv', '__pycache__', '.pytest_cache', '.DS_Store']

/** Files that are neither in the index nor ignored. A nested repository ends in a slash. */
export async function untracked(git: Git, flags: string[] = [], encoding?: 'latin1'): Promise<string[]> {
  const excludes = NEVER_ADDED.map((name) => `--exclude=${name}`)
  return items(await git(['ls-files', '-z', '--others', '--exclude-standard', ...excludes, ...flags], { encoding }))
}

/** Brings the index in line with the files, and returns their tree. `select` may hold some changed paths back. */
export async function writeTree(git: Git, select?: (paths: string[]) => Promise<string[]>): Promise<string> {
  const update = async (flags: string[], paths: string[]) =>
    paths.length > 0 && git(['update-index', '-z', ...flags, '--stdin'], { ...RAW, input: `${paths.join('\0')}\0` })
  const changes = rawChanges(items(await git(['diff-files', '-z', '--raw', '--ignore-submodules=dirty'], RAW)))
  const paths = (wanted: (change: RawChange) => boolean) => changes.filter(wanted).map(({ path }) => path)
  await update(
    ['--force-remove'],
    paths(({ status }) => status === 'D'),
  )
  const changed = [
    ...paths(({ status, modes }) => status !== 'D' && modes[1] !== GITLINK),
    ...(await untracked(git, [], 'latin1')).filter((path) => !path.endsWith('/')),
  ]
  await update(['--add', '--remove', '--replace'], (await select?.(changed)) ?? changed)
  return git(['write-tree'])
}

/** Removes the lock of an index that only Squad writes, if a process that has since died left it. */
export async function unlock(index: string): Promise<void> {
  const lock = `${index}.lock`
  const info = await stat(lock).catch(() => undefined)
  if (info && info.mtimeMs < performance.timeOrigin) await rm(lock, { force: true })
}

interface RawChange {
  modes: string[]
  status: string
  path: string
}

function rawChanges(fields: string[]): RawChange[] {
  const changes: RawChange[] = []
  for (let at = 0; fields[at]?.startsWith(':'); at += 2) {
    const parts = String(fields[at]).slice(1).split(' ')
    changes.push({ modes: parts.slice(0, 2), status: String(parts[4]), path: String(fields[at + 1]) })
  }
  return changes
}

/** Where a task's trees are kept, and the project's folder within them. */
export interface Source {
  git: Git
  prefix: string
}

const diffTree = ({ prefix }: Source) => [
  'diff-tree',
  '-r',
  '--no-renames',
  ...(prefix ? [`--relative=${prefix}`] : []),
]

export async function changedPaths(source: Source, from: string, to: string): Promise<string[]> {
  return from === to ? [] : items(await source.git([...diffTree(source), '-z', '--name-only', from, to]))
}

export async function changedFiles(source: Source, from: string, to: string): Promise<ChangedFile[]> {
  const fields = items(await source.git([...diffTree(source), '-z', '--raw', '--numstat', from, to]))
  const changes = rawChanges(fields)
  return changes.map(({ modes, status, path }, index) => {
    const [added, deleted] = String(fields[changes.length * 2 + index]).split('\t', 2)
    const isText = added !== '-' && !modes.includes(GITLINK)
    return {
      path,
      change: status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified',
      additions: isText ? Number(added) : null,
      deletions: isText ? Number(deleted) : null,
    }
  })
}

/** Of these paths, or with none given of everything. */
export function patchOf(source: Source, from: string, to: string, paths: string[] = []): Promise<string> {
  const only = paths.map((path) => `:(literal)${source.prefix}${path}`)
  return source.git([...diffTree(source), '--patch', from, to, '--', ...only])
}

export const treeOf = (git: Git, commit: string): Promise<string> => git(['rev-parse', `${commit}^{tree}`])

export const mergeBase = (git: Git, one: string, other: string): Promise<string> =>
  git(['merge-base', one, other], { mayDiffer: true })

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return ancestor === commit || (await mergeBase(git, ancestor, commit)) === ancestor
}

export function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  return git(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], { input: `${message}\n` })
}

/** Merges with no work tree. Where there are conflicts, the tree holds git's markers. */
export async function mergeTree(
  git: Git,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs]
  const [tree, ...conflicts] = items(await git(args, { mayDiffer: true }))
  if (tree === undefined) throw new Error(`git could not merge ${ours} and ${theirs}.`)
  return { tree, conflicts: [...new Set(conflicts)] }
}

export async function stillMarked(git: Git, commit: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  const only = paths.map((path) => `:(literal)${path}`)
  const args = ['grep', '-z', '-l', '-E', '^(<{7}|>{7}) [0-9a-f]{40}', commit, '--', ...only]
  return items(await git(args, { mayDiffer: true })).map((found) => found.slice(commit.length + 1))
}
