import { hash } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { View } from '../../engine/types.ts'
import { realFolder } from '../../roster/projects.ts'
import {
  inTurn,
  items,
  makeGitDir,
  refsGit,
  replaceFile,
  sealedGit,
  type Git,
  type GitConfig,
  type WorkTree,
} from '../git/git.ts'
import { isAncestor, type Source } from '../git/trees.ts'
import { rulesOf } from '../rules.ts'

export interface RepositoryPaths {
  /** The person's work tree. */
  top: string
  /** The project's folder within it: empty, or ending in a slash. */
  prefix: string
  gitDir: string
  commonDir: string
  format: string
  /** What the names of Squad's branches start with. */
  branches: string
}

export interface Repository extends RepositoryPaths, Source {
  project: string
  /** The branch that accepted work collects on. */
  squadBranch: string
  /** The repository's whole config, to read. */
  config: GitConfig
  refs: Git
  filesGit(tree: WorkTree): Git
  /** The person's own files and index. */
  personGit: Git
  tip(branch: string): Promise<string | undefined>
  /** Fails unless the branch is at `from`, which is undefined for a new one. */
  move(branch: string, to: string, from: string | undefined): Promise<void>
  /** Follows the person's branch for as long as that holds all the accepted work. */
  squadTip(): Promise<string>
  /** The ref of the person's commit that the squad branch last followed to. */
  baseRef: string
}

/** The settings that shape files and commits, and name no program. */
const HARMLESS =
  /^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|excludesfile|sharedrepository)|user\.(name|email))$/
const FALLBACK_IDENTITY = { 'user.name': 'Squad', 'user.email': 'squad@localhost' }
const OLDEST_GIT = [2, 38] as const

export const slug = (name: string): string =>
  [...name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')].slice(0, 30).join('').replace(/^-|-$/g, '') || 'x'

async function readConfig(git: Git): Promise<GitConfig> {
  const entries = items(await git(['config', '--list', '-z'])).map((entry) => {
    const [key = '', ...value] = entry.split('\n')
    return [key, value.length > 0 ? value.join('\n') : 'true']
  })
  return Object.fromEntries(entries) as GitConfig
}

/** What the person ignores in this clone alone must not be committed either. */
async function copyExcludes(from: string, to: string): Promise<void> {
  const read = (gitDir: string) => readFile(join(gitDir, 'info/exclude'), 'utf8').catch(() => '')
  const [wanted, present] = await Promise.all([read(from), read(to)])
  if (wanted === present) return
  await mkdir(join(to, 'info'), { recursive: true })
  await replaceFile(join(to, 'info/exclude'), wanted)
}

export function openRepository(view: View, project: string): Promise<Repository> {
  return connect(view, project, rulesOf(view, project).repository as RepositoryPaths)
}

async function connect(view: View, project: string, paths: RepositoryPaths): Promise<Repository> {
  const { top, gitDir, commonDir, format } = paths
  const config = await readConfig(refsGit(top, gitDir))
  // Newer versions of git also take hooks from the config.
  const hooks = Object.keys(config).filter((key) => /^hook\..+\.command$/.test(key))
  const refs = refsGit(
    top,
    gitDir,
    Object.fromEntries(hooks.map((key) => [key.replace(/command$/, 'enabled'), 'false'])),
  )
  const kept = Object.entries(config).filter(([key]) => HARMLESS.test(key))
  const sealed = {
    gitDir: join(view.host.dataFolder(), 'git', hash('sha1', commonDir)),
    config: { ...FALLBACK_IDENTITY, ...Object.fromEntries(kept), 'core.quotepath': 'false' },
    env: { GIT_OBJECT_DIRECTORY: join(commonDir, 'objects'), GIT_SHALLOW_FILE: join(commonDir, 'shallow') },
  }
  await makeGitDir(sealed.gitDir, format)
  await copyExcludes(commonDir, sealed.gitDir)
  const git = sealedGit(sealed)
  const squadBranch = `${paths.branches}/accepted`
  const baseRef = `refs/${paths.branches}/base`
  const tip = async (branch: string) =>
    (await refs(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`], { mayDiffer: true })) || undefined
  const checkedOutIn = (branch: string) => refs(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])
  const move: Repository['move'] = async (branch, to, from) => {
    const folder = from && (await checkedOutIn(branch))
    if (folder) throw new Error(`The branch ${branch} is checked out in ${folder}. Switch to another branch there.`)
    await refs(['update-ref', '--no-deref', `refs/heads/${branch}`, to, from ?? ''])
  }
  return {
    ...paths,
    project,
    squadBranch,
    baseRef,
    config,
    git,
    refs,
    tip,
    move,
    filesGit: (tree) => sealedGit(sealed, tree),
    personGit: sealedGit(sealed, { root: top, index: join(gitDir, 'index') }),
    squadTip: () =>
      inTurn(`tip:${commonDir}`, async () => {
        const [own, persons] = await Promise.all([tip(squadBranch), refs(['rev-parse', '--verify', 'HEAD'])])
        if (own && (own === persons || !(await isAncestor(git, own, persons)))) return own
        await refs(['update-ref', '--no-deref', baseRef, persons])
        await move(squadBranch, persons, own)
        return persons
      }),
  }
}

/** Finds the project's repository and claims a name for the squad's branches. A string says why it can't be isolated. */
export async function findRepository(view: View, project: string): Promise<RepositoryPaths | string> {
  const git = refsGit(project)
  const version = await git(['version']).catch(() => '')
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? []
  if ((major - OLDEST_GIT[0] || minor - OLDEST_GIT[1]) < 0) return `It needs git ${OLDEST_GIT.join('.')} or later.`
  const questions = [
    '--show-toplevel',
    '--absolute-git-dir',
    '--git-common-dir',
    '--show-object-format',
    '--show-prefix',
  ]
  const found = await git(['rev-parse', '--path-format=absolute', ...questions]).catch((error: Error) => error)
  if (found instanceof Error)
    return /not a git repo/.test(found.message) ? 'It is not a git repository.' : found.message
  const [top = '', gitDir = '', commonDir = '', format = '', prefix = ''] = found.split('\n')
  if (realFolder(resolve(top, prefix)) !== project) return "Its repository's work tree is somewhere else."
  if (!(await git(['rev-parse', '--verify', '--quiet', 'HEAD'], { mayDiffer: true })))
    return 'Its repository has no commit yet.'

  const name = `squad-${slug(view.squad.name)}`
  let branches = name
  for (let n = 2; await git(['for-each-ref', '--count=1', `refs/heads/${branches}`]); n++) branches = `${name}-${n}`
  const paths = { top, prefix, gitDir, commonDir, format, branches }
  const repository = await connect(view, project, paths)
  if (prefix && !(await repository.personGit(['ls-files', '--', `:(literal)${prefix}`])))
    return `The repository at ${top} tracks none of its files.`
  if (await repository.personGit(['ls-files', '--', '.', ':(exclude,attr:!filter)']))
    return 'Its repository uses a git filter, such as LFS or git-crypt, and Squad runs none.'
  await repository.squadTip()
  return paths
}
