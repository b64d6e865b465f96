import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'

export type Values = Record<string, SQLInputValue>

/** A connection that prepares each statement once. Table and column names come from code, never from input. */
export class Db {
  readonly #connection: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  constructor(connection: DatabaseSync) {
    this.#connection = connection
  }

  get<Row>(sql: string, ...params: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...params) as Row | undefined
  }

  all<Row>(sql: string, ...params: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...params) as Row[]
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...params: SQLInputValue[]): Value[] {
    return this.all<Values>(sql, ...params).map((row) => Object.values(row)[0] as Value)
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...params: SQLInputValue[]): Value | undefined {
    const row = this.get<Values>(sql, ...params)
    return row && (Object.values(row)[0] as Value)
  }

  /** Returns how many rows changed. */
  run(sql: string, ...params: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...params).changes)
  }

  /** Returns the new row's id. */
  insert(table: string, values: Values): number {
    const columns = Object.keys(values)
    const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
    return Number(this.#prepare(sql).run(...Object.values(values)).lastInsertRowid)
  }

  update(table: string, where: Values, values: Values): void {
    const equal = (columns: Values) => Object.keys(columns).map((column) => `${column} = ?`)
    const sql = `UPDATE ${table} SET ${equal(values).join()} WHERE ${equal(where).join(' AND ')}`
    this.run(sql, ...Object.values(values), ...Object.values(where))
  }

  exec(sql: string): void {
    this.#connection.exec(sql)
  }

  transaction<Result>(work: () => Result): Result {
    this.run('BEGIN')
    try {
      const result = work()
      this.run('COMMIT')
      return result
    } catch (error) {
      // SQLite rolls back by itself on a full disk.
      if (this.#connection.isTransaction) this.run('ROLLBACK')
      throw error
    }
  }

  close(): void {
    this.#connection.close()
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.#connection.prepare(sql)))
    return statement
  }
}

const SQLITE = { busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 }

export function isSqliteError(error: unknown, ...kinds: (keyof typeof SQLITE)[]): error is Error {
  if (!(error instanceof Error) || !('errcode' in error)) return false
  const primaryCode = Number(error.errcode) & 0xff
  return kinds.some((kind) => SQLITE[kind] === primaryCode)
}
