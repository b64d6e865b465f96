/** `npm test`: every check in turn, quickest first. Arguments go to Playwright. */
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { findChromium } from '../harness/chromium.ts'
import { REPO, RUNTIME_PATH } from '../harness/paths.ts'

function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): void {
  const options = { cwd: REPO, stdio: 'inherit', env: { ...process.env, PATH: RUNTIME_PATH, ...env } } as const
  const { status, error } = spawnSync(file, args, options)
  if (error) console.error(error.message)
  if (status !== 0) process.exit(status ?? 1)
}

/** Runs a package's command by its script, which needs no shell on Windows. */
function tool(packageName: string, command: string, ...args: string[]): void {
  const folder = join(REPO, 'node_modules', packageName)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  console.log(`\n> ${command} ${args.join(' ')}`)
  run(process.execPath, [join(folder, bin[command] ?? bin), ...args])
}

function ensureChromium(): void {
  if (findChromium() || existsSync(chromium.executablePath())) return
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))
  if (isDebian && process.getuid?.() === 0) {
    run('apt-get', ['update'])
    run('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium'], { DEBIAN_FRONTEND: 'noninteractive' })
  } else {
    tool('@playwright/test', 'playwright', 'install', 'chromium')
  }
}

tool('oxlint', 'oxlint', '--deny-warnings')
tool('prettier', 'prettier', '--check', '.')
tool('typescript', 'tsc')
tool('vitest', 'vitest', 'run')
ensureChromium()
tool('@playwright/test', 'playwright', 'test', '--config', 'e2e', ...process.argv.slice(2))
