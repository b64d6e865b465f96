import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import type { Steps } from '../engine/steps.ts'
import { clip, messageOf } from '../engine/text.ts'
import type { TableRule, Tx } from '../engine/types.ts'
import { realFolder } from '../roster/projects.ts'
import { isSqliteError, type Values } from '../store/db.ts'
import { unreadable } from './formats/entry.ts'
import { carriedTables, columnsOf } from './tables.ts'

const moment = z.number().int().min(0).max(8e15)
const text = z.string().refine((value) => !value.includes('\0'), 'must not contain a NUL character')
const cell = z.union(
  [z.null(), z.number().min(-Number.MAX_SAFE_INTEGER).max(Number.MAX_SAFE_INTEGER), text],
  'must be text, a number or null',
)

const holdsFolder = (table: string, column: string) =>
  column === 'project' || (column === 'path' && table.endsWith('projects'))

/** Where each project of the file is on this computer. */
export type Folders = Record<string, string>

/** Checks and adds one table's rows. */
export function* addRows(tx: Tx, rule: TableRule, rows: unknown[], folders: Folders): Steps<void> {
  const { db, squad } = tx
  const { names, serial } = columnsOf(db, rule.name)
  const isReferredTo = carriedTables(tx.core).some(({ refs = {} }) => Object.values(refs).includes(rule.name))
  const resolved = new Map<string, string>()
  // Links are resolved now, so that the folder the person is asked about is the one that workers get.
  const here = (path: string) => {
    const named = (Object.hasOwn(folders, path) && folders[path]) || path
    if (!isAbsolute(named)) return named
    if (!resolved.has(named)) resolved.set(named, realFolder(named) ?? named)
    return String(resolved.get(named))
  }

  function checked(column: string, given: unknown): Values[string] {
    if (!names.includes(column)) throw new Error(`Squad has no column ${JSON.stringify(clip(column, 40))}`)
    const isFolder = holdsFolder(rule.name, column)
    const value = isFolder && typeof given === 'string' ? here(given) : given
    const usual = isFolder ? input.fullPath : /(^|_)at$/.test(column) ? moment : cell
    const { data, error } = (value === null ? cell : (rule.checks?.[column] ?? usual)).safeParse(value)
    if (error) throw new Error(`"${column}" is wrong: ${error.issues[0]?.message}`)
    if (column === 'task_id' && data !== null) getTask(tx, Number(data))
    const table = rule.refs?.[column]
    const sql = 'SELECT new_id FROM imported_ids WHERE squad_id = ? AND name = ? AND old_id = ?'
    const stored = data as Values[string]
    // An id that the file does not explain must never reach another squad's row.
    return table ? (db.value<number>(sql, squad.id, table, stored) ?? null) : stored
  }

  for (const [index, given] of rows.entries()) {
    try {
      const row = Object.fromEntries(
        Object.entries(Object(given)).map(([column, value]) => [column, checked(column, value)]),
      )
      const fresh = {
        ...(serial && { [serial]: null }),
        ...rule.reset?.(row, tx),
        ...(!rule.through && { squad_id: squad.id }),
      }
      const id = db.insert(rule.name, { ...row, ...fresh })
      if (serial && isReferredTo) {
        db.insert('imported_ids', { squad_id: squad.id, name: rule.name, old_id: row[serial] ?? null, new_id: id })
      }
      rule.added?.(tx, { ...row, ...fresh, ...(serial && { [serial]: id }) })
    } catch (error) {
      if (isSqliteError(error, 'full', 'io', 'corrupt', 'busy')) throw error
      const cause =
        error instanceof SquadError && error.code === 'not_found'
          ? 'it names a task that the file lacks'
          : messageOf(error)
      const id = Number(Object(given).id)
      throw unreadable(
        `In "${rule.name}", ${id ? `the row with id ${id}` : `row ${index + 1}`} can't be used: ${clip(cause, 300)}.`,
      )
    }
    yield
  }
}
