import { spawn, type ChildProcess, type ExecFileOptionsWithStringEncoding } from 'node:child_process'
import { dirname } from 'node:path'

export interface Launch {
  program: string
  args: string[]
  input: string
  options: ExecFileOptionsWithStringEncoding
}

export interface Ending {
  stdout: string
  stderr: string
  /** `code` is the exit code, or the system's reason why the program could not run. */
  failure?: { code: number | string | null; message: string }
}

/** A program that exits early closes its input, and its exit code says why. */
const HELPER = `
  const execFile = process.getBuiltinModule('node:util').promisify(process.getBuiltinModule('node:child_process').execFile)
  async function run({ program, args, input, options }) {
    const ended = execFile(program, args, options)
    ended.child.stdin?.on('error', () => {}).end(input, options.encoding)
    return ended
  }
  process.on('message', async ({ id, launch }) => {
    const ending = await run(launch).catch(
      ({ code, message, stdout = '', stderr = '' }) => ({ stdout, stderr, failure: { code, message } }),
    )
    process.send({ id, ending }, () => {})
  })`

const IDLE_MS = 60_000

/**
 * Runs programs from a small process. Starting one from DSH holds its thread for longer the more memory it has, and a
 * task in a checkout starts dozens. The process ends when it has been idle for a while, or with DSH.
 */
class Launcher {
  readonly #process: ChildProcess
  readonly #waiting = new Map<number, PromiseWithResolvers<Ending>>()
  readonly #idle = setTimeout(() => this.#waiting.size === 0 && this.#process.disconnect(), IDLE_MS).unref()
  #lastId = 0

  constructor() {
    this.#process = spawn(process.execPath, ['--eval', HELPER], {
      cwd: dirname(process.execPath),
      // In DSH Desktop, `execPath` is the app.
      env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    })
    this.#process.unref()
    this.#process.on('message', ({ id, ending }: { id: number; ending: Ending }) =>
      this.#waiting.get(id)?.resolve(ending),
    )
    this.#process.on('error', (error) => this.#fail(error.message))
    this.#process.on('disconnect', () => this.#fail('it ended'))
  }

  get isOpen(): boolean {
    return this.#process.connected
  }

  async run(launch: Launch): Promise<Ending> {
    const id = ++this.#lastId
    const answer = Promise.withResolvers<Ending>()
    this.#waiting.set(id, answer)
    this.#process.channel?.ref()
    // Out of file descriptors, Node makes no channel, and reports that as an error.
    if (this.isOpen) this.#process.send({ id, launch })
    try {
      return await answer.promise
    } finally {
      this.#waiting.delete(id)
      if (this.#waiting.size === 0) this.#process.channel?.unref()
      this.#idle.refresh()
    }
  }

  #fail(cause: string): void {
    this.#idle.close()
    for (const { reject } of this.#waiting.values())
      reject(new Error(`The process that starts git for Squad failed: ${cause}.`))
  }
}

let launcher: Launcher | undefined

export function runProgram(launch: Launch): Promise<Ending> {
  if (!launcher?.isOpen) launcher = new Launcher()
  return launcher.run(launch)
}
