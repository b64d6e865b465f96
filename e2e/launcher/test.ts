/** `npm test`: every check in turn, quickest first. Arguments go to Playwright. */
import { existsSync, readFileSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { findChromium } from '../harness/chromium.ts'
import { run, tool } from './tool.ts'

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
tool('typescript', 'tsc', '--project', 'src-host')
tool('vitest', 'vitest', 'run')
ensureChromium()
tool('@playwright/test', 'playwright', 'test', '--config', 'e2e', ...process.argv.slice(2))
