/** A real DSH for one test: its own home, port and clock, with Squad installed from the packed tarball. */
import { randomUUID } from 'node:crypto'
import { on } from 'node:events'
import { cp, mkdir, mkdtemp, realpath, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { DshClient } from './client.ts'
import { SCRATCH, TEMPLATE_HOME } from './paths.ts'
import { DshProcess, scriptedEnv, testPort } from './process.ts'

type Config = Record<string, unknown>

export interface DshOptions {
  /** Squad's plugin config. */
  config?: Config
  /** More rows for the profile's cordis.patch.yml. */
  patches?: object[]
  /** More files for the home, keyed by relative path. */
  files?: Record<string, string>
  env?: NodeJS.ProcessEnv
  /** The home to copy, in place of the one with Squad installed. */
  template?: string
}

/** A patch row that turns off DSH's own retries of a failed model request, which take 16 seconds. */
export const NO_MODEL_RETRIES = { id: 'llm-deepseek', config: { retryPolicy: { mode: 'normal', maxRetries: 0 } } }

const DEFAULT_TICK_MS = 1000
const sibling = (file: string) => new URL(file, import.meta.url).href

async function writeFiles(folder: string, files: Record<string, string> = {}): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true })
    await writeFile(join(folder, path), content)
  }
}

/** A zone in which it is now about noon, so that no day's spend ends during a test. Etc/GMT+3 is three hours behind. */
function middayZone(): string {
  const hoursBehind = new Date().getUTCHours() - 12
  return `Etc/GMT${hoursBehind < 0 ? '' : '+'}${hoursBehind}`
}

export class Dsh extends DshClient {
  readonly home: string
  /** Everything DSH has printed, over all restarts. */
  output = ''
  readonly #root: string
  readonly #modelUrl: string
  readonly #options: DshOptions
  readonly #zone = middayZone()
  #config: Config
  #generation = 0
  #clockOffsetMs = 0
  #process: DshProcess | undefined

  private constructor(root: string, port: number, modelUrl: string, options: DshOptions) {
    super(port)
    this.home = join(root, 'home')
    this.#root = root
    this.#modelUrl = modelUrl
    this.#options = options
    this.#config = options.config ?? {}
  }

  static async boot(modelUrl: string, options: DshOptions = {}): Promise<Dsh> {
    await mkdir(SCRATCH, { recursive: true })
    const dsh = new Dsh(await realpath(await mkdtemp(join(SCRATCH, 'run-'))), await testPort(), modelUrl, options)
    try {
      await cp(options.template ?? TEMPLATE_HOME, dsh.home, { recursive: true })
      await writeFiles(dsh.home, options.files)
      await dsh.#writePatches()
      await dsh.start()
      return dsh
    } catch (error) {
      await dsh.dispose()
      throw new Error(`${String(error)}\n${dsh.output}`, { cause: error })
    }
  }

  get pid(): number | undefined {
    return this.#process?.child.pid
  }

  /** Starts again after `stop` or `kill`, on the same home and port. */
  async start(): Promise<void> {
    if (this.#process) throw new Error('DSH is already running.')
    const { SQUAD_ERA } = { ...process.env, ...this.#options.env }
    this.#process = new DshProcess({
      home: this.home,
      port: this.port,
      preloads: [sibling('clock-preload.ts'), ...(SQUAD_ERA ? [sibling('../eras/preload.ts')] : [])],
      env: {
        ...scriptedEnv(this.#modelUrl),
        // Keeps the developer's own skills out of the prompts.
        DSH_AGENTS_HOME: join(this.#root, 'agents'),
        SQUAD_CLOCK_OFFSET_MS: String(this.#clockOffsetMs),
        TZ: this.#zone,
        ...this.#options.env,
      },
      onOutput: (text) => (this.output += text),
    })
    await this.#process.ready
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    await this.#process?.stop(signal)
    this.#process = undefined
  }

  /** A crash: nothing gets to clean up. */
  kill(): Promise<void> {
    return this.stop('SIGKILL')
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal)
    await this.start()
  }

  /** Edits Squad's config in the running DSH, and resolves once the plugin has been reloaded. */
  async reloadPlugin(changes: Config = {}): Promise<void> {
    const edited = { ...this.#config, ...changes }
    // DSH reloads a plugin only if its config differs.
    const isUnchanged = JSON.stringify(edited) === JSON.stringify(this.#config)
    this.#config = isUnchanged ? { ...edited, tick_ms: Number(edited.tick_ms ?? DEFAULT_TICK_MS) + 1 } : edited
    const applied = this.#hear(`generation ${++this.#generation}`)
    // DSH starts watching the file a moment after it starts serving, so the first write can go unseen.
    const rewriting = setInterval(() => void this.#writePatches(), 2000)
    await Promise.all([applied, this.#writePatches()]).finally(() => clearInterval(rewriting))
  }

  /** Moves DSH's `Date` forward, also while it is stopped. Squad notices on its next tick. */
  async advanceClock(ms: number): Promise<void> {
    this.#clockOffsetMs += ms
    if (!this.#process) return
    const applied = this.#hear(`clock ${this.#clockOffsetMs}`)
    this.#process.child.send({ clockOffsetMs: this.#clockOffsetMs })
    await applied
  }

  /** The time as DSH sees it. */
  now(): number {
    return Date.now() + this.#clockOffsetMs
  }

  /** Makes a folder holding `files`, keyed by relative path, and returns its path. */
  async project(name: string, files: Record<string, string> = {}): Promise<string> {
    const folder = join(this.#root, 'projects', name)
    await mkdir(folder, { recursive: true })
    await writeFiles(folder, files)
    return folder
  }

  /** Stops DSH and deletes its home and projects. */
  async dispose(): Promise<void> {
    await this.stop()
    await rm(this.#root, { recursive: true, force: true, maxRetries: 3 })
  }

  async #writePatches(): Promise<void> {
    const probe = { id: 'reload-probe', name: sibling('reload-probe.ts'), config: { generation: this.#generation } }
    const rows = [{ id: 'squad', config: this.#config }, { insert: [probe] }, ...(this.#options.patches ?? [])]
    // DSH watches the file, and must not read it half written.
    const draft = join(this.#root, randomUUID())
    await writeFile(draft, JSON.stringify(rows, null, 2))
    await rename(draft, join(this.home, 'profiles/web/cordis.patch.yml'))
  }

  async #hear(expected: string): Promise<void> {
    if (!this.#process) throw new Error('DSH is not running.')
    for await (const [message] of on(this.#process.child, 'message', { close: ['exit'] })) {
      if (message === expected) return
    }
    throw new Error(`DSH exited before confirming "${expected}".`)
  }
}
