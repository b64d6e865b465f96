import type { z } from 'zod'
import type { Core, TableRule } from '../engine/types.ts'
import type { Db } from '../store/db.ts'
import { CORE_TABLES } from './core-tables.ts'

export const allTables = (core: Core): TableRule[] => [...CORE_TABLES, ...core.parts('tables')]

export const carriedTables = (core: Core): TableRule[] =>
  allTables(core).filter((rule) => !rule.leftOut && rule.name !== 'squads')

/** The squad's own row is the file's heading, and features add columns to it. */
export const headingShape = (core: Core): z.ZodRawShape =>
  Object.assign({}, ...allTables(core).map((rule) => rule.name === 'squads' && rule.checks))

/** The columns that a file holds, and the one that SQLite numbers across all squads, if there is one. */
export function columnsOf(db: Db, table: string): { names: string[]; serial: string | undefined } {
  const columns = db.all<{ name: string; type: string; pk: number }>(
    'SELECT name, type, pk FROM pragma_table_info(?)',
    table,
  )
  const [key, ...rest] = columns.filter(({ pk }) => pk > 0)
  const names = columns.map(({ name }) => name).filter((name) => name !== 'squad_id')
  return {
    names,
    serial: key?.type === 'INTEGER' && rest.length === 0 && key.name !== 'squad_id' ? key.name : undefined,
  }
}

/** A condition that takes the squad's id. */
export function rowsOfSquad({ through, refs }: TableRule): string {
  return through ? `${through} IN (SELECT id FROM ${refs?.[through]} WHERE squad_id = ?)` : 'squad_id = ?'
}
