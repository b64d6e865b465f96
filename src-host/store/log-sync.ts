import { closeSync, fdatasync, fdatasyncSync, openSync } from 'node:fs'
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
  #isClosed = false

  constructor(log: string, syncFile: SyncFile = promisify(fdatasync)) {
    // SQLite keeps its locks on other files, so closing this descriptor drops none.
    this.#descriptor = openSync(log, 'r+')
    this.#syncFile = syncFile
  }

  /** Covers every commit so far. */
  get done(): Promise<void> {
    return this.#latest
  }

  /** Follows each commit that SQLite has not synced itself. */
  request(): void {
    if (this.#isQueued) return
    this.#isQueued = true
    this.#latest = this.#latest.then(() => this.#sync())
    this.#latest.catch((error: unknown) => (this.failure = error))
  }

  close(): void {
    this.#isClosed = true
    try {
      fdatasyncSync(this.#descriptor)
    } finally {
      closeSync(this.#descriptor)
    }
  }

  async #sync(): Promise<void> {
    this.#isQueued = false
    try {
      if (!this.#isClosed) await this.#syncFile(this.#descriptor)
    } catch (error) {
      if (!this.#isClosed) throw error
    }
  }
}
