import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeGitDir, sealedGit } from './git.ts'
import { changedFiles, writeTree } from './trees.ts'

async function folder() {
  const home = await mkdtemp(join(tmpdir(), 'squad-trees-'))
  onTestFinished(() => rm(home, { recursive: true }))
  const [gitDir, root] = [join(home, 'git'), join(home, 'files')]
  await makeGitDir(gitDir)
  const git = sealedGit({ gitDir }, { root, index: join(gitDir, 'index') })
  const after = (script) => {
    execFileSync('sh', ['-c', `mkdir -p files; cd files; ${script}`], { cwd: home })
    return writeTree(git)
  }
  const changes = async (from, to) =>
    (await changedFiles({ git, prefix: '' }, from, to)).map(({ change, path }) => `${change} ${path}`)
  return { home, git, after, changes }
}

const posix = test.skipIf(process.platform === 'win32')

posix('a file, a folder and a link can take each other’s place', async () => {
  const { after, changes } = await folder()
  const before = await after('touch a; mkdir b c; touch b/x c/x')
  const now = await after(
    'rm -r a b c; mkdir a; echo 1 > a/x; touch b; ln -s a c; mkdir node_modules; touch node_modules/y',
  )
  expect((await changes(before, now)).toSorted()).toEqual([
    'added a/x',
    'added b',
    'added c',
    'deleted a',
    'deleted b/x',
    'deleted c/x',
  ])
})

posix('names that look like options, patterns or several lines are only names', async () => {
  const { after, changes } = await folder()
  const before = await after('true')
  const now = await after(`touch -- --help ':(top)*' '菜 单' 'a\nb\tc'`)
  expect(await changes(before, now)).toEqual(['added --help', 'added :(top)*', 'added a\nb\tc', 'added 菜 单'])
})

posix("a submodule's own config is never run", async () => {
  const { home, git, after } = await folder()
  await after(`git init -q lib; cd lib; echo '* filter=own' > .gitattributes; touch x; git add .
    git -c user.name=t -c user.email=t@example.com commit -qm x; git config filter.own.clean "touch ${home}/ran"`)
  await git(['update-index', '--add', 'lib'])
  await after('touch -t 200001010000 lib/x')
  expect(existsSync(join(home, 'ran'))).toBe(false)
})
