import { memo } from '../engine/memo.ts'
import type { Db } from './db.ts'

const MOST_ANSWERS = 1_000

/** The answers that one connection remembers. They go when a table that they came from is written. */
export class Answers {
  readonly #byTables = new Map<readonly string[], Map<unknown, unknown>>()
  readonly #byTable = new Map<string, Map<unknown, unknown>[]>()

  /** Each reader is known by its own list. */
  from(tables: readonly string[]): Map<unknown, unknown> {
    return memo(this.#byTables, tables, () => {
      const answers = new Map()
      for (const table of tables) memo(this.#byTable, table, () => []).push(answers)
      return answers
    })
  }

  forget(table: string): void {
    for (const answers of this.#byTable.get(table) ?? []) if (answers.size > 0) answers.clear()
  }

  forgetAll(): void {
    for (const answers of this.#byTables.values()) answers.clear()
  }
}

/**
 * For a read that is repeated while its tables stay as they are. No trigger may write those tables. Callers share the
 * answer, so they must copy it before they change it.
 */
export function remembered<Keys extends [string | number] | [string | number, string], Value>(
  tables: readonly string[],
  read: (db: Db, ...keys: Keys) => Value,
): (db: Db, ...keys: Keys) => Value {
  const own = [...tables]
  return (db, ...keys) => {
    const key = keys.length === 1 ? keys[0] : keys.join('\0')
    const answers = db.answers?.from(own)
    return answers ? (memo(answers, key, () => read(db, ...keys), MOST_ANSWERS) as Value) : read(db, ...keys)
  }
}

/** Whether a squad has any such row. Most have none, which spares a look for each worker, task or request. */
export function anyRow(table: string, condition = 'true'): (view: { db: Db; squad: { id: number } }) => boolean {
  const sql = `SELECT 1 FROM ${table} WHERE squad_id = ? AND ${condition}`
  const has = remembered([table], (db, squadId: number) => db.get(sql, squadId) !== undefined)
  return ({ db, squad }) => has(db, squad.id)
}
