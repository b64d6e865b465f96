import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { dshPlugin, pack, skipOnboarding } from '../harness/install.ts'

/** Builds Squad, and installs it in `home` unless that very build is already there. */
export async function prepareHome(home: string): Promise<void> {
  // The profile refers to its tarball by path, so the tarball stays in the home.
  const builds = join(home, 'squad-builds')
  console.log('Building Squad')
  const packed = await pack(builds)
  // pnpm would take a new tarball under an old name for the one it has.
  const name = `${hash('sha256', await readFile(packed)).slice(0, 16)}.tgz`
  await rename(packed, join(builds, name))

  if (!(await isInstalled(home, name))) {
    console.log(`Installing Squad in ${home}`)
    await dshPlugin(home, 'add', `dsh-squad@file:../../squad-builds/${name}`)
  }
  for (const build of await readdir(builds)) if (build !== name) await rm(join(builds, build))
  await skipOnboarding(home)
}

async function isInstalled(home: string, tarballName: string): Promise<boolean> {
  const profile = join(home, 'profiles/web')
  if (!existsSync(join(profile, 'node_modules/dsh-squad'))) return false
  return (await readFile(join(profile, 'package.json'), 'utf8')).includes(tarballName)
}
