import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe']

/** The browser named by SQUAD_CHROMIUM, else the first on PATH. Without one, Playwright uses its own. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  return process.env.SQUAD_CHROMIUM || candidates.find((path) => existsSync(path))
}
