/** Installs dependencies. It runs before any of them is there, so it imports none. */
import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const REPO = join(import.meta.dirname, '../..')

/** The program and arguments that run npm. On Windows `npm` is a batch file, which only a shell can start. */
export function npmCommand(args: string[]): [string, string[]] {
  const cli = process.env.npm_execpath
  return cli?.endsWith('npm-cli.js') ? [process.execPath, [cli, ...args]] : ['npm', args]
}

function npm(folder: string, args: string[]): void {
  // Progress goes to stderr: the stdout of `npm pack` is the tarball's name.
  const { status, error } = spawnSync(...npmCommand(args), { cwd: folder, stdio: ['ignore', 2, 2] })
  if (status !== 0) throw new Error(`npm ${args[0]} failed in ${folder}. ${error?.message ?? 'See its output above.'}`)
}

const packagesIn = (lockfile: string): Record<string, { version?: string; optional?: boolean }> =>
  existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {}

function matchesLockfile(folder: string): boolean {
  const installed = packagesIn(join(folder, 'node_modules/.package-lock.json'))
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  )
}

/** Runs `npm ci` unless node_modules matches the lockfile, or is a link: then it belongs to another checkout. */
export function install(folder: string, { scripts }: { scripts: boolean }): void {
  const isLink = lstatSync(join(folder, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()
  if (isLink || matchesLockfile(folder)) return
  console.error(`Installing dependencies in ${folder}`)
  // Spelled out, since npm hands its own flags and NODE_ENV down to this call.
  const flags = ['--include=dev', '--include=optional', '--dry-run=false', `--ignore-scripts=${!scripts}`]
  npm(folder, ['ci', ...flags, '--no-audit', '--no-fund', '--loglevel=error'])
}
