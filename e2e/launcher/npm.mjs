/** Installs dependencies. Plain JavaScript, because it runs before Node 24 is there. */
import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const REPO = fileURLToPath(new URL('../..', import.meta.url))

/**
 * The program and arguments that run npm. On Windows `npm` is a batch file, which only a shell can start.
 * @param {string[]} args
 * @returns {[string, string[]]}
 */
export function npmCommand(args) {
  const cli = process.env.npm_execpath
  return cli?.endsWith('npm-cli.js') ? [process.execPath, [cli, ...args]] : ['npm', args]
}

/**
 * @param {string} folder
 * @param {string[]} args
 */
export function npm(folder, args) {
  // Progress goes to stderr: the stdout of `npm pack` is the tarball's name.
  const { status, error } = spawnSync(...npmCommand(args), { cwd: folder, stdio: ['ignore', 2, 2] })
  if (status !== 0) throw new Error(`npm ${args[0]} failed in ${folder}. ${error?.message ?? 'See its output above.'}`)
}

/**
 * @param {string} lockfile
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {})

/** @param {string} folder */
function matchesLockfile(folder) {
  const installed = packagesIn(join(folder, 'node_modules/.package-lock.json'))
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  )
}

/**
 * Runs `npm ci` unless node_modules matches the lockfile, or is a link: then it belongs to another checkout.
 * @param {string} folder
 * @param {{scripts: boolean}} options
 */
export function install(folder, { scripts }) {
  const isLink = lstatSync(join(folder, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()
  if (isLink || matchesLockfile(folder)) return
  console.error(`Installing dependencies in ${folder}`)
  // Spelled out, since npm hands its own flags and NODE_ENV down to this call.
  const flags = ['--include=dev', '--include=optional', '--dry-run=false', `--ignore-scripts=${!scripts}`]
  npm(folder, ['ci', ...flags, '--no-audit', '--no-fund', '--loglevel=error'])
}
