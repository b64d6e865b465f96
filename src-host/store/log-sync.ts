import { close, fdatasync, openSync } from 'node:fs'
import { promisify } from 'node:util'

export type SyncFile = (descriptor: number) => Promise<void>

/** Brings the write-ahead log to disk on another thread. Commits that come while it is busy share the next sync. */
export class LogSync {
  /** It lasts, because the system may have dropped the pages that it could not write. */
  failure: unknown
  readonly #descriptor: number
  readonly #syncFile: SyncFile
  #latest = Promise.resolve()
  #isQueued = false

  constructor(log: string, syncFile: SyncFile = promisify(fdatasync)) {
    // SQLite keeps its locks on other files, so closing this descriptor drops none.
    this.#descriptor = openSync(log, 'r+')
    this.#syncFile = syncFile
    // The last writer may have ended before its sync did.
    this.request()
  }

  /** Covers every commit so far. */
  get done(): Promise<void> {
    return this.#latest
  }

  /** Follows each commit. */
  request(): void {
    if (this.#isQueued) return
    this.#isQueued = true
    this.#latest = this.#latest.then(() => this.#sync())
    this.#latest.catch((error: unknown) => (this.failure = error))
  }

  close(): void {
    const end = () => close(this.#descriptor, () => {})
    void this.#latest.then(end, end)
  }

  #sync(): Promise<void> {
    this.#isQueued = false
    return this.#syncFile(this.#descriptor)
  }
}
