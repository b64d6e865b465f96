/** Behind the npm scripts: installs what the job needs, then runs it on Node 24. */
import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { install, npm, REPO } from './npm.mjs'

const RUNTIME = join(REPO, 'e2e')
const SHELL_PID = process.ppid
const NODE_24 = join(RUNTIME, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node')

const hasNode24 = () => spawnSync(NODE_24, ['--version'], { encoding: 'utf8' }).stdout?.startsWith('v24.')

function installRuntime() {
  install(RUNTIME, { scripts: true })
  // The `node` package gets its binary in an install script, which an earlier install may have skipped.
  if (!hasNode24()) npm(RUNTIME, ['rebuild', '--ignore-scripts=false'])
  if (!hasNode24()) throw new Error(`${NODE_24} is not Node 24. Delete e2e/node_modules and try again.`)
}

/**
 * @param {string} script
 * @param {string[]} args
 */
function runOnNode24(script, args) {
  const child = spawn(NODE_24, [join(RUNTIME, 'launcher', script), ...args], { stdio: 'inherit' })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // Windows sends console signals to the child too, and `kill` there would cut its shutdown short.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal))
  }
  // npm passes a signal only to the shell that runs this script, and some shells die without passing it on.
  if (process.env.npm_lifecycle_event) setInterval(() => process.ppid === SHELL_PID || child.kill(), 500)
  child.on('exit', (code) => process.exit(code ?? 1))
}

const [job, ...args] = process.argv.slice(2)
try {
  install(REPO, { scripts: false })
  if (job !== 'pack') {
    installRuntime()
    runOnNode24(`${job}.ts`, args)
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exit(1)
}
