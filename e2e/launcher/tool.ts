import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPO, RUNTIME_PATH } from '../harness/paths.ts'

/** Runs a program in the checkout, and exits if it fails. */
export function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): void {
  const options = { cwd: REPO, stdio: 'inherit', env: { ...process.env, PATH: RUNTIME_PATH, ...env } } as const
  const { status, error } = spawnSync(file, args, options)
  if (error) console.error(error.message)
  if (status !== 0) process.exit(status ?? 1)
}

/** Runs a package's command by its script, which needs no shell on Windows. */
export function tool(packageName: string, command: string, ...args: string[]): void {
  const folder = join(REPO, 'node_modules', packageName)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  console.log(`\n> ${command} ${args.join(' ')}`)
  run(process.execPath, [join(folder, bin[command] ?? bin), ...args])
}
