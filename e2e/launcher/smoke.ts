/** `npm run smoke`: installs Squad into an empty home of any DSH, and runs the smoke test there. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { existingPath, orUsage } from './options.ts'
import { tool } from './tool.ts'

const USAGE = `Usage: npm run smoke -- [options]

  --dsh <path>    The dsh command, or the folder of the @deepseek-ai/dsh package. Default: the pinned DSH.
  --from <source> A tarball or a git+ URL to install Squad from. Default: this checkout, packed.`

function scriptOf(path: string): string {
  const manifest = join(path, 'package.json')
  const bin =
    statSync(path).isDirectory() && existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).bin?.dsh
  const script = bin ? join(path, bin) : path
  if (/\.[cm]?js$/.test(script)) return script
  throw new Error(`${path} is neither DSH's script nor its package. Pass the folder of @deepseek-ai/dsh.`)
}

orUsage(USAGE, () => {
  const { dsh, from } = parseArgs({ options: { dsh: { type: 'string' }, from: { type: 'string' } } }).values
  if (dsh !== undefined) process.env.SQUAD_DSH = scriptOf(existingPath(dsh))
  if (from?.startsWith('git+')) process.env.SQUAD_GIT_URL = from
  else if (from !== undefined) process.env.SQUAD_TARBALL = existingPath(from)
})
delete process.env.SQUAD_SKIP_BUILD
tool('@playwright/test', 'playwright', 'test', '--config', 'e2e', 'smoke.spec')
