import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { memo } from '../engine/memo.ts'
import { atOnce, stepsOf, type Steps } from '../engine/steps.ts'
import { Pauses } from './pauses.ts'
import { Answers } from './remembered.ts'
import { Statement } from './statement.ts'

export type Values = Record<string, SQLInputValue>

const ROWS_AN_INSERT = 50
/** Rows with a longer text go in one by one, or a single step would write megabytes. */
const LONG_TEXT = 10_000
export const BUSY_TIMEOUT_MS = 1_000
/** Longer than any working disk takes to sync. */
const SHARED_TIMEOUT_MS = 60_000

const hasLongText = (row: Values) =>
  Object.values(row).some((value) => typeof value === 'string' && value.length > LONG_TEXT)

/** A connection that prepares each statement once. Table and column names come from code, never from input. */
export class Db {
  readonly pauses = new Pauses()
  #answers: Answers | undefined
  /** Taking SQLite's read lock costs more than most reads, so the writer keeps it until its next commit. */
  #state: 'unlocked' | 'reading' | 'changing' = 'unlocked'
  readonly #connection: DatabaseSync
  readonly #statements = new Map<string, Statement>()
  #isShared = false

  constructor(connection: DatabaseSync) {
    this.#connection = connection
  }

  /** Only the one writer has them, since it sees every change. */
  get answers(): Answers | undefined {
    this.pauses.finish()
    return this.#answers
  }

  /** From here on, no other connection changes the database. */
  becomeOnlyWriter(): void {
    this.#answers = new Answers()
  }

  get<Row>(sql: string, ...params: SQLInputValue[]): Row | undefined {
    const statement = this.#prepare(sql)
    const cells = statement.first(params)
    return cells && statement.toRow<Row>(cells)
  }

  all<Row>(sql: string, ...params: SQLInputValue[]): Row[] {
    const statement = this.#prepare(sql)
    return statement.all(params).map((cells) => statement.toRow<Row>(cells))
  }

  /** Reads a row at a time. */
  *each<Row>(sql: string, ...params: SQLInputValue[]): Generator<Row> {
    const statement = this.#prepare(sql)
    for (const cells of statement.native.iterate(...params)) yield statement.toRow<Row>(cells as unknown as unknown[])
  }

  /** A second connection that sees the database as it is at its first read, until it is closed. */
  snapshot(): Db {
    const file = String(this.value('SELECT file FROM pragma_database_list'))
    const db = new Db(new DatabaseSync(file, { readOnly: true, timeout: BUSY_TIMEOUT_MS }))
    db.exec('BEGIN')
    return db
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...params: SQLInputValue[]): Value[] {
    return this.#prepare(sql)
      .all(params)
      .map(([value]) => value as Value)
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...params: SQLInputValue[]): Value | undefined {
    return this.#prepare(sql).first(params)?.[0] as Value | undefined
  }

  /** A text column's values within one squad, in order. It steps through an index, so repeats cost nothing. */
  distinct(table: string, column: string, squadId: number, limit: number): string[] {
    const first = `SELECT min(${column}) FROM ${table} WHERE squad_id = ?1`
    const sql = `WITH RECURSIVE seen (value) AS (
      ${first} UNION ALL SELECT (${first} AND ${column} > value) FROM seen WHERE value IS NOT NULL
    ) SELECT value FROM seen WHERE value IS NOT NULL LIMIT ?2`
    return this.column(sql, squadId, limit)
  }

  /** Returns how many rows changed. */
  run(sql: string, ...params: SQLInputValue[]): number {
    return Number(this.#prepare(sql).native.run(...params).changes)
  }

  /** How many rows this connection has changed since it opened. */
  changes(): number {
    return this.value('SELECT total_changes()') as number
  }

  /** Returns the new row's id. */
  insert(table: string, values: Values): number {
    return Number(this.#prepareInsert(table, values, 1).run(...Object.values(values)).lastInsertRowid)
  }

  /** The rows must have the same columns in the same order. */
  insertAll(table: string, rows: readonly Values[]): void {
    atOnce(this.inserting(table, rows))
  }

  *inserting(table: string, rows: readonly Values[]): Steps<void> {
    for (let next = 0; next < rows.length;) {
      // Only two sizes of statement, so that the cache stays small.
      const isBatch = rows.length - next >= ROWS_AN_INSERT && !rows.slice(next, next + ROWS_AN_INSERT).some(hasLongText)
      const some = rows.slice(next, (next += isBatch ? ROWS_AN_INSERT : 1))
      const params: SQLInputValue[] = []
      for (const row of some) params.push(...Object.values(row))
      this.#prepareInsert(table, some[0] as Values, some.length).run(...params)
      yield
    }
  }

  update(table: string, where: Values, values: Values): void {
    const equal = (columns: Values) => Object.keys(columns).map((column) => `${column} = ?`)
    const sql = `UPDATE ${table} SET ${equal(values).join()} WHERE ${equal(where).join(' AND ')}`
    this.run(sql, ...Object.values(values), ...Object.values(where))
  }

  exec(sql: string): void {
    this.#unlock()
    this.#answers?.forgetAll()
    this.#connection.exec(sql)
    // It may have changed the columns that a statement gives.
    this.#statements.clear()
  }

  pagesInLog(): number {
    this.#unlock()
    return Number(this.#statement('PRAGMA wal_checkpoint(NOOP)').first([])?.[1])
  }

  /** While `work` runs, another connection may write, as long as it changes no row. A transaction waits for it. */
  async shareDuring(work: () => Promise<void>): Promise<void> {
    const share = (isShared: boolean) => {
      this.#unlock()
      this.#connection.exec(`PRAGMA busy_timeout = ${isShared ? SHARED_TIMEOUT_MS : BUSY_TIMEOUT_MS}`)
      this.#isShared = isShared
    }
    share(true)
    await work().finally(() => share(false))
  }

  transaction<Result>(work: () => Result): Result {
    return atOnce(this.transacting(stepsOf(work)))
  }

  *transacting<Result>(work: Steps<Result>): Steps<Result> {
    this.pauses.finish()
    if (this.#state === 'changing') throw new Error('A transaction is already under way.')
    this.#enter('changing')
    try {
      const result = yield* work
      this.run('COMMIT')
      return result
    } catch (error) {
      // SQLite rolls back by itself on a full disk.
      if (this.#connection.isTransaction) this.run('ROLLBACK')
      this.#answers?.forgetAll()
      throw error
    } finally {
      this.#state = 'unlocked'
    }
  }

  /** A part of a transaction that can fail alone. */
  savepoint<Result>(work: () => Result): Result {
    this.run('SAVEPOINT part')
    try {
      return work()
    } catch (error) {
      if (this.#connection.isTransaction) this.run('ROLLBACK TO part')
      this.#answers?.forgetAll()
      throw error
    } finally {
      if (this.#connection.isTransaction) this.run('RELEASE part')
    }
  }

  close(): void {
    this.#connection.close()
  }

  #prepareInsert(table: string, sample: Values, rows: number): StatementSync {
    const columns = Object.keys(sample)
    const row = `(${columns.map(() => '?').join()})`
    // SQLite would copy each page first so as to undo a failed statement, which the rollback of its transaction does anyway.
    const insert = rows > 1 ? 'INSERT OR FAIL' : 'INSERT'
    return this.#prepare(`${insert} INTO ${table} (${columns.join()}) VALUES ${row}${`,${row}`.repeat(rows - 1)}`)
      .native
  }

  /** Comes before each use of a statement. */
  #prepare(sql: string): Statement {
    this.pauses.finish()
    const statement = this.#statement(sql)
    if (statement.written === undefined) {
      if (this.#state === 'unlocked' && this.#answers && !this.#isShared) this.#enter('reading')
    } else {
      if (this.#state === 'reading') this.#unlock()
      this.#answers?.forget(statement.written)
    }
    return statement
  }

  #statement(sql: string): Statement {
    return memo(this.#statements, sql, () => new Statement(this.#connection, sql))
  }

  #enter(state: 'reading' | 'changing'): void {
    // SQLite won't wait for the write lock in a transaction that has begun by reading.
    const begin = this.#isShared ? 'BEGIN IMMEDIATE' : 'BEGIN'
    // An error while reading may have ended the transaction.
    if (!this.#connection.isTransaction) this.#statement(begin).native.run()
    this.#state = state
  }

  #unlock(): void {
    this.pauses.finish()
    if (this.#state !== 'reading') return
    this.#state = 'unlocked'
    if (this.#connection.isTransaction) this.#statement('COMMIT').native.run()
  }
}

const SQLITE = { busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 }

export function isSqliteError(error: unknown, ...kinds: (keyof typeof SQLITE)[]): error is Error {
  if (!(error instanceof Error) || !('errcode' in error)) return false
  const primaryCode = Number(error.errcode) & 0xff
  return kinds.some((kind) => SQLITE[kind] === primaryCode)
}
