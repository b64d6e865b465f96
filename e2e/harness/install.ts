/** Packs Squad and installs it into a DSH home, with the commands a user would run. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import manifest from '../../package.json' with { type: 'json' }
import { npmCommand } from '../launcher/npm.ts'
import { DSH_BIN, REPO, RUNTIME_PATH } from './paths.ts'

async function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  try {
    await promisify(execFile)(file, args, { cwd: REPO, env: { ...process.env, PATH: RUNTIME_PATH, ...env } })
  } catch (error) {
    // pnpm explains its failures on stdout, which the error's message leaves out.
    const { message, stdout = '' } = error as Error & { stdout?: string }
    throw new Error(`${message}\n${stdout}`, { cause: error })
  }
}

/** Builds and packs into `folder`, and returns the tarball's path. */
export async function pack(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true })
  await run(...npmCommand(['pack', '--ignore-scripts=false', '--pack-destination', folder]))
  return join(folder, `${manifest.name}-${manifest.version}.tgz`)
}

/** Packs a package that is already built, and returns the tarball's path. */
export async function packFolder(folder: string): Promise<string> {
  const { name, version } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'))
  await run(...npmCommand(['pack', folder, '--pack-destination', folder]))
  return join(folder, `${name}-${version}.tgz`)
}

/** Runs `dsh plugin --profile web <args>` on a home. */
export function dshPlugin(home: string, ...args: string[]): Promise<void> {
  return run(process.execPath, [DSH_BIN, 'plugin', '--profile', 'web', ...args], {
    DSH_HOME: home,
    pnpm_config_update_notifier: 'false',
  })
}

/** Marks DSH's first-run notice as read, unless the home already has settings. */
export async function skipOnboarding(home: string): Promise<void> {
  const settings = join(home, 'settings.yaml')
  if (!existsSync(settings)) await writeFile(settings, 'ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n')
}
