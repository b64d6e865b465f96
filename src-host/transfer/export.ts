import { z } from 'zod'
import { isFanningOut } from '../board/fan-out.ts'
import { SQUAD_FILE } from '../contract/transfer.ts'
import { priorityOf } from '../board/marks.ts'
import { defineQuery } from '../engine/define.ts'
import { csvDownload, download } from '../engine/downloads.ts'
import type { TableRule, View } from '../engine/types.ts'
import type { Db, Values } from '../store/db.ts'
import type { Task } from '../store/rows.ts'
import { carriedTables, columnsOf, headingShape, rowsOfSquad } from './tables.ts'

const BATCH = { rows: 250, characters: 500_000 }

/** Reads from a snapshot, so that work which goes on meanwhile can't leave the file at odds with itself. */
function* fromSnapshot<Piece>(live: Db, read: (db: Db) => Iterable<Piece>): Generator<Piece> {
  const db = live.snapshot()
  try {
    yield* read(db)
  } finally {
    db.close()
  }
}

function* inBatches<Row extends object>(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = []
  let characters = 0
  for (const row of rows) {
    batch.push(row)
    for (const value of Object.values(row)) if (typeof value === 'string') characters += value.length
    if (batch.length < BATCH.rows && characters < BATCH.characters) continue
    yield batch
    batch = []
    characters = 0
  }
  if (batch.length > 0) yield batch
}

const CSV_HEADER =
  'ID,Key,Title,Description,Status,Priority,Labels,Assignee,Project,Blocked by,Result,Archived,Created,Updated'

type CsvRow = Task & Record<'description' | 'result' | 'labels' | 'blocked_by', string | null>

function* csvRows(db: Db, squadId: number): Generator<unknown[][]> {
  const rows = db.each<CsvRow>(
    `SELECT t.*, description, result,
       (SELECT group_concat(label, ', ') FROM task_labels WHERE squad_id = ?1 AND task_id = t.id) AS labels,
       (SELECT group_concat('#' || prerequisite_id, ', ') FROM dependencies WHERE squad_id = ?1 AND task_id = t.id) AS blocked_by
     FROM tasks t CROSS JOIN task_texts x ON x.squad_id = ?1 AND x.task_id = t.id WHERE t.squad_id = ?1 ORDER BY position`,
    squadId,
  )
  for (const batch of inBatches(rows)) {
    yield batch.map((row) => [
      row.id,
      row.key,
      row.title,
      row.description,
      row.status,
      priorityOf(row),
      row.labels,
      row.assignee,
      row.project,
      row.blocked_by,
      row.result,
      row.archived ? 'yes' : 'no',
      new Date(row.created_at).toISOString(),
      new Date(row.updated_at).toISOString(),
    ])
  }
}

export const boardExport = defineQuery({
  path: 'export/board.csv',
  description: 'Every task, archived ones too, as CSV. No cell can act as a formula.',
  input: z.strictObject({}),
  run: ({ db, squad }) =>
    csvDownload(
      `${squad.name}.csv`,
      CSV_HEADER,
      fromSnapshot(db, (snapshot) => csvRows(snapshot, squad.id)),
    ),
})

function* tableJson(db: Db, rule: TableRule, squadId: number): Generator<string> {
  const { names, serial } = columnsOf(db, rule.name)
  const sql = `SELECT ${names.map((name) => `"${name}"`).join()} FROM ${rule.name} WHERE ${rowsOfSquad(rule)}`
  // Rows get new ids in the order of the file, and often their order is their age.
  let separator = '\n'
  for (const batch of inBatches(db.each<Values>(serial ? `${sql} ORDER BY ${serial}` : sql, squadId))) {
    yield separator + batch.map((row) => JSON.stringify(row)).join(',\n')
    separator = ',\n'
  }
}

function* squadJson(db: Db, { core, squad: { id } }: View): Generator<string> {
  const squad = db.get(`SELECT ${Object.keys(headingShape(core)).join()} FROM squads WHERE id = ?`, id)
  yield `${JSON.stringify({ ...SQUAD_FILE, squad }).slice(0, -1)},"tables":{`
  for (const [index, rule] of carriedTables(core).entries()) {
    yield `${index > 0 ? ',' : ''}\n"${rule.name}":[`
    yield* tableJson(db, rule, id)
    yield ']'
  }
  yield '\n}}\n'
}

export const squadExport = defineQuery({
  path: 'export/squad.json',
  description: 'The whole squad, as `squad_import` takes it.',
  input: z.strictObject({}),
  async run(view) {
    // The file has no outbox to finish that work.
    await view.core.until(() => !isFanningOut(view))
    const pieces = fromSnapshot(view.db, (db) => squadJson(db, view))
    return download(`${view.squad.name}.squad.json`, 'application/json', pieces)
  },
})
