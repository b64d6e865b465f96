import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { wholeTurn } from '../engine/event-loop.ts'
import { atOnce, stepsOf, type Steps } from '../engine/steps.ts'
import { Checkpointer } from './checkpointer.ts'
import { BUSY_TIMEOUT_MS, Db, isSqliteError } from './db.ts'
import { LogSync, type SyncFile } from './log-sync.ts'

/** The SQL steps of each part of the schema, oldest first. A released step is never edited. */
export type Migrations = Record<string, readonly string[]>

const CHECKPOINT_PAGES = 1_500
/** SQLite's own checkpoint, inside a commit. Only a log that outruns the other reaches it. */
const LONGEST_LOG_PAGES = 10_000

export const databaseIn = (folder: string) => join(folder, 'squad.db')

/** Squad's database. One process at a time writes to it; any other can only read. */
export class Store {
  readonly db: Db
  readonly #lock: DatabaseSync
  readonly #migrations: Migrations
  readonly #openLog: () => LogSync
  readonly #checkpointer: Checkpointer
  #log: LogSync | undefined
  #checkpoint: Promise<void> | undefined
  #isCheckpointDue = false

  /** Throws, leaving the file as it is, if the database comes from a newer Squad. */
  constructor(folder: string, migrations: Migrations, syncFile?: SyncFile) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const file = databaseIn(folder)
    if (existsSync(file)) inspect(file, migrations)
    this.#migrations = migrations
    this.#openLog = () => new LogSync(`${file}-wal`, syncFile)
    this.#checkpointer = new Checkpointer(file)
    this.#lock = new DatabaseSync(join(folder, 'writer.lock'))
    this.db = new Db(new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS }))
    this.db.exec('PRAGMA query_only = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000')
  }

  get writable(): boolean {
    return this.#log !== undefined
  }

  /** Resolves once every commit so far is on disk. */
  get saved(): Promise<void> {
    return this.#log?.done ?? Promise.resolve()
  }

  /** The checkpoint under way. A commit would spoil it, or hold the thread for it, so whoever can waits. */
  get checkpoint(): Promise<void> | undefined {
    return this.#checkpoint
  }

  /** Why commits have stopped reaching the disk, if they have. */
  get syncFailure(): unknown {
    return this.#log?.failure
  }

  /** Tries to become the writer. The lock is the operating system's, so it ends with the process that held it. */
  acquire(): boolean {
    if (this.writable) return true
    try {
      this.#lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    } catch (error) {
      if (isSqliteError(error, 'busy')) return false
      throw error
    }
    try {
      refuseNewer(this.db, this.#migrations)
      this.db.exec('PRAGMA query_only = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL')
      migrate(this.db, this.#migrations)
      // The first write to an empty log waits for the disk, which is better done while DSH starts.
      if (this.db.pagesInLog() === 0) this.db.exec('PRAGMA user_version = 0')
      this.db.exec(`PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = ${LONGEST_LOG_PAGES}`)
      this.#log = this.#openLog()
      this.db.becomeOnlyWriter()
    } catch (error) {
      this.#lock.exec('ROLLBACK')
      throw error
    }
    return true
  }

  /** One transaction. It leaves the wait for the disk to another thread, so nothing may act on it before `saved`. */
  *committing<Result>(work: Steps<Result>): Steps<{ result: Result; wrote: boolean }> {
    const { db } = this
    const before = db.changes()
    function* counted() {
      return { result: yield* work, wrote: db.changes() > before }
    }
    const { result, wrote } = yield* db.transacting(counted())
    if (wrote) this.#log?.request()
    if (wrote && !this.#isCheckpointDue) void this.#checkpointIfDue()
    return { result, wrote }
  }

  /** `committing` for work that has no steps. */
  commit(work: () => unknown): void {
    atOnce(this.committing(stepsOf(work)))
  }

  /**
   * Lets another store become the writer now, and closes in the next turn or at exit. The last connection to close
   * copies the log into the database, which a reload is spared.
   */
  handOver(report: (error: unknown) => void): void {
    const close = () => {
      process.off('exit', close)
      try {
        this.db.close()
      } catch (error) {
        report(error)
      }
    }
    process.on('exit', close)
    setImmediate(close)
    this.#release()
  }

  close(): void {
    try {
      this.#release()
    } finally {
      this.db.close()
    }
  }

  #release(): void {
    try {
      this.db.pauses.finish()
      this.#log?.close()
      this.#checkpointer.close()
      // The next writer would not wait for the checkpoint's own write.
      if (this.#checkpoint) this.db.transaction(() => {})
    } finally {
      this.#lock.close()
    }
  }

  async #checkpointIfDue(): Promise<void> {
    this.#isCheckpointDue = true
    try {
      if (this.db.pagesInLog() < CHECKPOINT_PAGES) return
      // Commits go on meanwhile, and then have less to wait for.
      await this.saved.then(wholeTurn)
      await this.db.pauses.current
      this.#checkpoint = this.db.shareDuring(() => this.#checkpointer.run()).catch(() => {})
      await this.#checkpoint
    } catch {
      // The log still holds everything.
    } finally {
      this.#checkpoint = undefined
      this.#isCheckpointDue = false
    }
  }
}

function inspect(file: string, migrations: Migrations): void {
  const db = new Db(new DatabaseSync(file, { readOnly: true, timeout: BUSY_TIMEOUT_MS }))
  try {
    refuseNewer(db, migrations)
  } finally {
    db.close()
  }
}

function storedVersions(db: Db): Map<string, number> {
  if (!db.get("SELECT 1 FROM sqlite_schema WHERE name = 'schema_versions'")) return new Map()
  const rows = db.all<{ part: string; version: number }>('SELECT part, version FROM schema_versions')
  return new Map(rows.map((row) => [row.part, row.version]))
}

function refuseNewer(db: Db, migrations: Migrations): void {
  for (const [part, version] of storedVersions(db)) {
    if (version > (migrations[part]?.length ?? 0)) {
      const message = 'The database was written by a newer Squad and was left untouched. Update Squad to open it.'
      throw Object.assign(new Error(message), { code: 'newer_database' })
    }
  }
}

function migrate(db: Db, migrations: Migrations): void {
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS schema_versions (part TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT')
    const versions = storedVersions(db)
    for (const [part, steps] of Object.entries(migrations)) {
      const pending = steps.slice(versions.get(part) ?? 0)
      for (const step of pending) db.exec(step)
      if (pending.length > 0) db.run('REPLACE INTO schema_versions VALUES (?, ?)', part, steps.length)
    }
  })
}
