import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { Db, isSqliteError } from './db.ts'

/** The SQL steps of each part of the schema, oldest first. A released step is never edited. */
export type Migrations = Record<string, readonly string[]>

export const databaseIn = (folder: string) => join(folder, 'squad.db')

/** Squad's database. One process at a time writes to it; any other can only read. */
export class Store {
  readonly db: Db
  readonly #lock: DatabaseSync
  readonly #migrations: Migrations
  #writable = false

  /** Throws, leaving the file as it is, if the database comes from a newer Squad. */
  constructor(folder: string, migrations: Migrations) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const file = databaseIn(folder)
    if (existsSync(file)) inspect(file, migrations)
    this.#migrations = migrations
    this.#lock = new DatabaseSync(join(folder, 'writer.lock'))
    this.db = new Db(new DatabaseSync(file, { timeout: 1_000 }))
    this.db.exec('PRAGMA query_only = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000')
  }

  get writable(): boolean {
    return this.#writable
  }

  /** Tries to become the writer. The lock is the operating system's, so it ends with the process that held it. */
  acquire(): boolean {
    if (this.#writable) return true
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
    } catch (error) {
      this.#lock.exec('ROLLBACK')
      throw error
    }
    return (this.#writable = true)
  }

  close(): void {
    this.db.close()
    this.#lock.close()
  }
}

function inspect(file: string, migrations: Migrations): void {
  const db = new Db(new DatabaseSync(file, { readOnly: true, timeout: 1_000 }))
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
