/** One `dsh web` process, as the tests and the launcher start it. */
import { spawn, type ChildProcess } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { DSH_BIN, RUNTIME_PATH } from './paths.ts'

export interface Launch {
  home: string
  port: number
  env?: NodeJS.ProcessEnv
  /** URLs of modules to load into the process first. */
  preloads?: string[]
  /** A patch file that applies to this run only. */
  overlay?: string
  onOutput(text: string): void
}

/** Sends every model and search request to a scripted model, and nothing anywhere else. */
export function scriptedEnv(modelUrl: string): NodeJS.ProcessEnv {
  return {
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
    DSH_TELEMETRY_MODE: 'DISABLED',
    DSH_TELEMETRY_DISABLED: '1',
  }
}

/** Resolves to `port`, or to any free port for 0. Rejects if the port cannot be used. */
export async function freePort(port = 0): Promise<number> {
  const server = createServer().listen(port, '127.0.0.1')
  await once(server, 'listening')
  const address = server.address() as AddressInfo
  await once(server.close(), 'close')
  return address.port
}

const TEST_PORTS = { first: 20_000, perWorker: 500, workers: 24 }

/**
 * A port that stays free while DSH starts or restarts. The system may give a port from `freePort` to any socket, so
 * this one is below that range, among those of this Playwright worker.
 */
export async function testPort(): Promise<number> {
  const { first, perWorker, workers } = TEST_PORTS
  const own = first + (Number(process.env.TEST_PARALLEL_INDEX ?? 0) % workers) * perWorker
  return freePort(own + randomInt(perWorker)).catch((error: NodeJS.ErrnoException) =>
    error.code === 'EADDRINUSE' ? testPort() : Promise.reject(error),
  )
}

export class DshProcess {
  readonly child: ChildProcess
  /** Resolves once DSH serves requests; rejects if it exits first. */
  readonly ready: Promise<void>
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>

  constructor({ home, port, env, preloads = [], overlay, onOutput }: Launch) {
    const imports = [new URL('orphan-guard.ts', import.meta.url).href, ...preloads].map((url) => `--import=${url}`)
    const args = [...imports, DSH_BIN, 'web', ...(overlay ? ['--patch', overlay] : []), '--no-open', `--port=${port}`]
    this.child = spawn(process.execPath, args, {
      cwd: home,
      env: { ...process.env, PATH: RUNTIME_PATH, DSH_HOME: home, ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // Out of reach of the terminal's Ctrl-C, so that it gets one signal, from `stop`.
      detached: process.platform !== 'win32',
    })
    this.exited = new Promise((resolve) => this.child.once('exit', resolve))
    this.ready = new Promise((resolve, reject) => {
      for (const stream of [this.child.stdout, this.child.stderr]) {
        stream?.setEncoding('utf8').on('data', (text: string) => {
          onOutput(text)
          if (new RegExp(`https?://\\S+:${port}`).test(text)) resolve()
        })
      }
      this.child.once('error', reject)
      this.child.once('close', (code, signal) => reject(new Error(`DSH exited while starting (${signal ?? code}).`)))
    })
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.child.kill(signal)
    await this.exited
  }
}
