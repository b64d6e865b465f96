import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { sharedTurn } from '../../engine/event-loop.ts'
import { clip } from '../../engine/text.ts'
import { runProgram } from './launcher.ts'

// A worker can write a repository's config, hooks and attributes, and git would run what they name, outside the
// sandbox. So git has two forms here: one that reads that config but touches only refs, and one that touches files
// but has a git directory of Squad's own, in which no filter, driver or hook is defined.

export interface GitOptions {
  input?: string
  /** Exit code 1 is an answer, not a failure. */
  mayDiffer?: boolean
  /** `latin1` carries file names that are not UTF-8 from one command to the next unchanged. */
  encoding?: 'utf8' | 'latin1'
}

/** Resolves to what git printed, without the last line break. */
export type Git = (args: string[], options?: GitOptions) => Promise<string>

export type GitConfig = Record<string, string>

const TIMEOUT_MS = 10 * 60_000
const OUTPUT_BYTES = 64 * 1024 * 1024
const NOTHING_RUNS: GitConfig = { 'core.hooksPath': '/dev/null', 'core.fsmonitor': 'false' }
/** A partial clone fetches what it lacks, through a command that its config names. */
const NO_FETCHING = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }

function gitIn(folder: string, variables: NodeJS.ProcessEnv, config: GitConfig): Git {
  const settings = Object.entries({ ...config, ...NOTHING_RUNS })
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')),
    ...Object.entries({ ...variables, ...NO_FETCHING, LC_ALL: 'C', GIT_CONFIG_COUNT: String(settings.length) }),
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]) as NodeJS.ProcessEnv
  // Windows looks for a program in the working folder first, so that is never one that a worker can write.
  const launch = {
    env,
    cwd: dirname(process.execPath),
    timeout: TIMEOUT_MS,
    maxBuffer: OUTPUT_BYTES,
    windowsHide: true,
  }
  return async (args, { input = '', mayDiffer = false, encoding = 'utf8' } = {}) => {
    const options = { ...launch, encoding }
    const { stdout, stderr, failure } = await runProgram({
      program: 'git',
      args: ['-C', folder, ...args],
      input,
      options,
    })
    await sharedTurn()
    if (!failure || (mayDiffer && failure.code === 1)) return stdout.replace(/\n$/, '')
    const cause = failure.code === 'ENOENT' ? 'git is not installed' : stderr.trim() || failure.message
    throw new Error(`git ${args[0]}: ${clip(cause, 1_000)}`)
  }
}

/** Git with the repository's own config. Never give it a command that reads or writes a work tree's files. */
export function refsGit(folder: string, gitDir?: string, config: GitConfig = {}): Git {
  return gitIn(folder, { GIT_DIR: gitDir }, config)
}

export interface Sealed {
  /** From `makeGitDir`. */
  gitDir: string
  config?: GitConfig
  env?: NodeJS.ProcessEnv
}

export interface WorkTree {
  root: string
  index: string
}

/** Git that reads no config but `sealed.config`. It sees no refs, so it takes ids. */
export function sealedGit({ gitDir, config = {}, env }: Sealed, tree?: WorkTree): Git {
  const own = { GIT_DIR: gitDir, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' }
  const files = tree && { GIT_WORK_TREE: tree.root, GIT_INDEX_FILE: tree.index }
  return gitIn(tree?.root ?? gitDir, { ...env, ...own, ...files }, config)
}

export function makeGitDir(gitDir: string, format = 'sha1'): Promise<void> {
  return inTurn(`init:${gitDir}`, async () => {
    // The last thing that git init makes.
    if (existsSync(`${gitDir}/objects/info`)) return
    await mkdir(gitDir, { recursive: true })
    await sealedGit({ gitDir })(['init', '--bare', '--quiet', '--template=', `--object-format=${format}`])
  })
}

/** All at once, and never through a link that was put in the file's place. */
export async function replaceFile(path: string, content: string, draftIn = dirname(path)): Promise<void> {
  const draft = join(draftIn, randomUUID())
  await writeFile(draft, content, { flag: 'wx' })
  await rename(draft, path)
}

const turns = new Map<string, Promise<unknown>>()

/** Runs `work` once all earlier work with the same key has ended. */
export function inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  const done = (turns.get(key) ?? Promise.resolve()).then(work)
  const settled: Promise<unknown> = done.catch(() => {}).then(() => turns.get(key) === settled && turns.delete(key))
  turns.set(key, settled)
  return done
}

/** The items of output that `-z` separated. */
export const items = (output: string): string[] => output.split('\0').filter(Boolean)
