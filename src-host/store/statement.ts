import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'

const WRITE = /\b(?:INTO|UPDATE(?: OR \w+)?|DELETE FROM)\s+(\w+)/

/**
 * SQLite compiles a statement again at every run if a parameter's value could change the plan, as in a LIMIT or beside a
 * partial index. A unary plus hides the value from the planner and changes nothing else.
 */
const withOpaqueParameters = (sql: string) => sql.replace(/'[^']*'|(\?)/g, (text, mark) => (mark ? '+?' : text))

/** Rows come as arrays and are named here, which is several times faster than having `node:sqlite` build objects. */
export class Statement {
  readonly native: StatementSync
  /** The table that it writes, if any. */
  readonly written: string | undefined
  readonly #columns: string[]
  readonly #blank: Record<string, unknown>

  constructor(connection: DatabaseSync, sql: string) {
    const native = connection.prepare(withOpaqueParameters(sql))
    native.setReturnArrays(true)
    this.native = native
    this.written = WRITE.exec(sql)?.[1]
    this.#columns = native.columns().map(({ name }) => name)
    this.#blank = Object.fromEntries(this.#columns.map((name) => [name, null]))
  }

  first(params: SQLInputValue[]): unknown[] | undefined {
    return this.native.get(...params) as unknown as unknown[] | undefined
  }

  all(params: SQLInputValue[]): unknown[][] {
    return this.native.all(...params) as unknown as unknown[][]
  }

  toRow<Row>(cells: unknown[]): Row {
    const row = { ...this.#blank }
    this.#columns.forEach((name, index) => (row[name] = cells[index]))
    return row as Row
  }
}
