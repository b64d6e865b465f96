import { execFileSync } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeGitDir, sealedGit } from '../git/git.ts'
import { writeTree } from '../git/trees.ts'
import { filesInTheWay } from './merge.ts'

const COMMITTED = "printf 'data/\\n*.db\\n/notes\\n' > .gitignore; mkdir lib; echo 1 > lib/a; echo 1 > tool"

test.skipIf(process.platform === 'win32').each([
  ['a link over an ignored folder', 'mkdir data; echo 1 > data/mine', 'ln -s /elsewhere data', ['data/']],
  ['a file over a folder with an ignored file', 'echo 1 > lib/my.db', 'rm -r lib; echo 2 > lib', ['lib/my.db']],
  ['a folder over an ignored file', 'echo 1 > notes', 'rm .gitignore; mkdir -p notes/x; echo 2 > notes/x/y', ['notes']],
  ['a file over an ignored file', 'echo 1 > my.db', 'rm .gitignore; echo 2 > my.db', ['my.db']],
  ['tracked files and folders that swap', 'echo 1 > my.db', 'rm -r lib tool; mkdir tool; touch lib tool/b', []],
  ['a new file beside an ignored one', 'echo 1 > lib/my.db', 'echo 2 > lib/b; rm lib/a', []],
])('a merge names what it would destroy: %s', async (_case, own, accepted, lost) => {
  const home = await mkdtemp(join(tmpdir(), 'squad-merge-'))
  onTestFinished(() => rm(home, { recursive: true }))
  const gitDir = join(home, 'git')
  await makeGitDir(gitDir)
  const run = (name, script) => execFileSync('sh', ['-c', `mkdir -p ${name}; cd ${name}; ${script}`], { cwd: home })
  const gitOf = (name) => sealedGit({ gitDir }, { root: join(home, name), index: join(gitDir, `${name}.index`) })
  run('person', COMMITTED)
  run('squad', `${COMMITTED}; ${accepted}`)
  const [from, to] = [await writeTree(gitOf('person')), await writeTree(gitOf('squad'))]
  run('person', own)

  const repository = { git: sealedGit({ gitDir }), personGit: gitOf('person'), top: join(home, 'person') }
  expect(await filesInTheWay(repository, from, to)).toEqual(lost)
})
