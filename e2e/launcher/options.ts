import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'

const DEFAULT_PORT = '3180'
const DEFAULT_PACE_MS = '4000'

export const USAGE = `Usage: npm start -- [options]

  --port <number>   Port on 127.0.0.1; 0 picks a free one. Default ${DEFAULT_PORT}.
  --home <folder>   DSH home. Default ~/.dsh-squad/home, or ~/.dsh-squad/demo for the demo.
  --no-open         Don't open a browser.
  --pace <ms>       How long each step of the demo takes. Default ${DEFAULT_PACE_MS}.
  --help            Show this text.

With DEEPSEEK_API_KEY set, Squad uses the real model. Without it, a scripted demo runs.`

export interface Options {
  port: number
  home: string
  open: boolean
  help: boolean
  isDemo: boolean
  paceMs: number
}

/** npm runs scripts in the package's folder; INIT_CWD is where the person typed the command. */
const typedPath = (path: string) => resolve(process.env.INIT_CWD ?? '', path)

export function existingPath(typed: string): string {
  const path = typedPath(typed)
  if (!existsSync(path)) throw new Error(`${path} does not exist.`)
  return realpathSync(path)
}

/** Reads a command's arguments. If `read` throws, prints why with the usage, and exits. */
export function orUsage<Value>(usage: string, read: () => Value): Value {
  try {
    return read()
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`)
    process.exit(1)
  }
}

export function wholeNumber(flag: string, text: string, max: number): number {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text)
  throw new Error(`--${flag} takes a whole number from 0 to ${max}, not "${text}".`)
}

export function readOptions(): Options {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', default: DEFAULT_PORT },
      home: { type: 'string' },
      'no-open': { type: 'boolean', default: false },
      pace: { type: 'string', default: DEFAULT_PACE_MS },
      help: { type: 'boolean', short: 'h', default: false },
    },
  })
  if (values.home === '') throw new Error('--home takes a folder.')
  const isDemo = !process.env.DEEPSEEK_API_KEY?.trim()
  return {
    port: wholeNumber('port', values.port, 65_535),
    home: typedPath(values.home ?? join(homedir(), '.dsh-squad', isDemo ? 'demo' : 'home')),
    open: !values['no-open'],
    help: values.help,
    isDemo,
    paceMs: wholeNumber('pace', values.pace, 60_000),
  }
}
