import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { compileFunction } from 'node:vm'

type RowMaker = <Row>(cells: unknown[]) => Row

const WRITE = /\b(?:INTO|UPDATE(?: OR \w+)?|DELETE FROM)\s+(\w+)/

/**
 * SQLite compiles a statement again at every run if a parameter's value could change the plan, as in a LIMIT or beside a
 * partial index. A unary plus hides the value from the planner and changes nothing else.
 */
const withOpaqueParameters = (sql: string) => sql.replace(/'[^']*'|(\?)/g, (text, mark) => (mark ? '+?' : text))

/** An object literal for each statement builds a row in about half the time of a loop, or less. */
function rowMaker(columns: { name: string }[]): RowMaker {
  const fields = columns.map(({ name }, index) => `${JSON.stringify(name)}: cells[${index}]`)
  return compileFunction(`return { ${fields.join()} }`, ['cells']) as RowMaker
}

export class Statement {
  readonly native: StatementSync
  /** The table that it writes, if any. */
  readonly written: string | undefined
  #toRow: RowMaker | undefined

  constructor(connection: DatabaseSync, sql: string) {
    const native = connection.prepare(withOpaqueParameters(sql))
    native.setReturnArrays(true)
    this.native = native
    this.written = WRITE.exec(sql)?.[1]
  }

  toRow<Row>(cells: unknown[]): Row {
    return (this.#toRow ??= rowMaker(this.native.columns()))(cells)
  }

  first(params: SQLInputValue[]): unknown[] | undefined {
    return this.native.get(...params) as unknown as unknown[] | undefined
  }

  all(params: SQLInputValue[]): unknown[][] {
    return this.native.all(...params) as unknown as unknown[][]
  }
}
