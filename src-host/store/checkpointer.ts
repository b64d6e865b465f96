import { once } from 'node:events'
import { Worker } from 'node:worker_threads'

/** The first write after a whole checkpoint starts the log afresh and syncs its header, so this thread makes that too. */
const CHECKPOINTS = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads')
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  parentPort.on('message', () => {
    {
      using db = new DatabaseSync(workerData)
      db.exec('PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; PRAGMA wal_checkpoint(PASSIVE)')
      const { log, checkpointed } = db.prepare('PRAGMA wal_checkpoint(NOOP)').get()
      if (checkpointed === log) db.exec('PRAGMA busy_timeout = 1000; PRAGMA user_version = 0')
    }
    parentPort.postMessage('done')
  })`

/** Copies the write-ahead log into the database on a thread of its own, since that waits for the disk. */
export class Checkpointer {
  readonly #file: string
  readonly #closing = new AbortController()
  #thread: Worker | undefined

  constructor(file: string) {
    this.#file = file
  }

  /** A commit or a long read meanwhile keeps the log from starting afresh. */
  async run(): Promise<void> {
    const { signal } = this.#closing
    signal.throwIfAborted()
    const thread = (this.#thread ??= this.#startThread())
    thread.postMessage('checkpoint')
    await once(thread, 'message', { signal })
  }

  close(): void {
    this.#closing.abort()
    void this.#thread?.terminate()
  }

  #startThread(): Worker {
    const thread = new Worker(CHECKPOINTS, { eval: true, workerData: this.#file, execArgv: [] })
    thread.unref()
    return thread.on('error', () => (this.#thread = undefined))
  }
}
