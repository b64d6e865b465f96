import { randomUUID } from 'node:crypto'
import { inSlices } from '../engine/slices.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import { allTables, rowsOfSquad } from './tables.ts'

// An import that broke off, in a closed tab or on a bad row, is cleared away by the next.

const SLICE = 1_000
const ABANDONED = 'squads WHERE importing AND id < ?'

export function discardEarlierImports(tx: Tx): void {
  const ids = tx.db.column<number>(`SELECT id FROM ${ABANDONED}`, tx.squad.id)
  // Its name is what lets a further part in.
  for (const id of ids) tx.db.update('squads', { id }, { name: randomUUID() })
  if (ids.length > 0) enqueue(tx, discardImports, {}, { lane: 'discard' })
}

/** For each table that holds a squad's rows, the statement that deletes a slice of them. */
function deletions({ db, core }: View): string[] {
  return allTables(core)
    .toReversed()
    .flatMap((rule) => {
      const columns = db.all<{ name: string; pk: number }>('SELECT name, pk FROM pragma_table_info(?)', rule.name)
      if (!rule.through && !columns.some(({ name }) => name === 'squad_id')) return []
      const key = columns.flatMap(({ name, pk }) => (pk ? name : [])).join() || 'rowid'
      const some = `SELECT ${key} FROM ${rule.name} WHERE ${rowsOfSquad(rule)} LIMIT ${SLICE}`
      return `DELETE FROM ${rule.name} WHERE (${key}) IN (${some})`
    })
}

export const discardImports: Effect<object> = {
  kind: 'discard_imports',
  async run(view) {
    for (const id of view.db.column<number>(`SELECT id FROM ${ABANDONED}`, view.squad.id)) {
      for (const sql of [...deletions(view), 'DELETE FROM squads WHERE id = ?'])
        await inSlices(view, ({ db }) => db.run(sql, id) === SLICE)
    }
  },
}
