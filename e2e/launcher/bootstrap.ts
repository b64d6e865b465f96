/** Behind the npm scripts: installs what the job needs, and only then loads it. */
import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { install, REPO } from './npm.ts'

const SHELL_PID = process.ppid
const OLDEST_NODE = Number(manifest.engines.node.replace('>=', ''))

const [job] = process.argv.splice(2, 1)
try {
  if (Number.parseInt(process.versions.node) < OLDEST_NODE)
    throw new Error(`Squad needs Node ${OLDEST_NODE} or later, and this is ${process.version}.`)
  install(REPO, { scripts: false })
  if (job === 'pack') process.exit(0)
  install(join(REPO, 'e2e'), { scripts: true })
} catch (error) {
  console.error((error as Error).message)
  process.exit(1)
}

// npm passes a signal only to the shell that runs this script, and some shells die without passing it on.
if (process.env.npm_lifecycle_event)
  setInterval(() => process.ppid === SHELL_PID || process.kill(process.pid), 500).unref()
await import(`./${job}.ts`)
