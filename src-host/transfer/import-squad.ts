import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { anyCycle, refuseFound } from '../board/cycles.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { SQUAD_FILE } from '../contract/transfer.ts'
import { defineCommand } from '../engine/define.ts'
import { parseInput } from '../engine/execute.ts'
import type { Steps } from '../engine/steps.ts'
import { clip } from '../engine/text.ts'
import type { Core, Tx } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { freeName } from '../orchestrator/start.ts'
import { askConsent } from '../roster/consent.ts'
import { findSquad, toSquadView } from '../roster/squads.ts'
import { countWorkers, openWorkers } from '../roster/workers.ts'
import { discardEarlierImports } from './discard.ts'
import { unreadable } from './formats/entry.ts'
import { addRows } from './import-rows.ts'
import { carriedTables, headingShape } from './tables.ts'

// A large file comes in parts, which fill a hidden squad. It appears only once the last part has passed its checks.

const File = z.object({
  format: z.literal(SQUAD_FILE.format, 'does not say that this is an exported squad'),
  version: z.literal(SQUAD_FILE.version, 'is that of another Squad; update Squad to import the file'),
  squad: z.looseObject({ name: input.name }),
  tables: z.record(z.string(), z.array(z.unknown())),
})

function hiddenSquad({ db }: Core, upload: string | undefined): number {
  if (upload === undefined) {
    return db.insert('squads', { name: randomUUID(), importing: 1, paused_by: 'person', concurrency: 1, created_at: 0 })
  }
  const id = db.value<number>('SELECT id FROM squads WHERE name = ? AND importing', upload)
  if (id === undefined)
    throw new SquadError('not_found', 'That import is over, or another has replaced it. Start it again.')
  return id
}

const SLICE = 2_000
const TEXTLESS = `SELECT id FROM tasks WHERE squad_id = ?1 AND id BETWEEN ?2 AND ?3
  EXCEPT SELECT task_id FROM task_texts WHERE squad_id = ?1 AND task_id BETWEEN ?2 AND ?3 ORDER BY 1 LIMIT 1`
const FORGET_IDS = `DELETE FROM imported_ids WHERE squad_id = ?1
  AND (name, old_id) IN (SELECT name, old_id FROM imported_ids WHERE squad_id = ?1 LIMIT ${SLICE})`

function* refuseIfIncomplete(tx: Tx, lastTaskId: number): Steps<void> {
  for (let first = 1; first <= lastTaskId; first += SLICE) {
    const textless = tx.db.value<number>(TEXTLESS, tx.squad.id, first, first + SLICE - 1)
    if (textless !== undefined) throw unreadable(`Task #${textless} has no row in "task_texts".`)
    yield
  }
  if (countWorkers(tx) > LIMITS.workersPerSquad)
    throw unreadable(`A squad has at most ${LIMITS.workersPerSquad} workers.`)
  refuseFound(anyCycle(tx))
}

function* reveal(tx: Tx, heading: z.output<typeof File>['squad'], name: string | undefined): Steps<void> {
  const { db, core, squad } = tx
  const last_task_id = Number(db.value('SELECT max(id) FROM tasks WHERE squad_id = ?', squad.id))
  yield* refuseIfIncomplete(tx, last_task_id)
  while (db.run(FORGET_IDS, squad.id) === SLICE) yield
  const isTaken = findSquad(core, heading.name) !== undefined
  updateSquad(tx, {
    ...parseInput(z.object({ squad: z.object(headingShape(core)) }), { squad: heading }).squad,
    name: name ?? (isTaken ? freeName(core, heading.name) : heading.name),
    last_task_id,
    importing: 0,
  })
  record(tx, 'squad.imported')
  for (const worker of openWorkers(tx)) askConsent(tx, worker, 'squad')
}

export const squadImport = defineCommand({
  name: 'squad_import',
  description:
    'Make a new, paused squad from `export/squad.json`. Gives `{squad}`. To send a large file in parts, in its own order, pass `more` with all but the last, and with all but the first the `upload` that the one before gave.',
  callers: ['person'],
  input: z.strictObject({
    file: File,
    name: input.name.optional().describe("Default: the file's, numbered if that is taken"),
    folders: z.record(z.string(), input.fullPath).optional().describe("Where the file's project folders are now"),
    more: z.boolean().optional(),
    upload: z.string().optional(),
  }),
  squadFor: (core, { upload }) => hiddenSquad(core, upload),
  *readAhead(core, { upload, more }) {
    if (upload !== undefined && !more) yield* anyCycle(core.view(hiddenSquad(core, upload)))
  },
  *run(tx, { file, name, folders = {}, more, upload }) {
    if (name !== undefined && findSquad(tx.core, name) !== undefined) {
      throw new SquadError('conflict', `There is already a squad called "${name}". Choose another name.`)
    }
    if (upload === undefined) discardEarlierImports(tx)
    const rules = carriedTables(tx.core)
    const stray = Object.keys(file.tables).find((table) => !rules.some((rule) => rule.name === table))
    if (stray !== undefined)
      throw unreadable(
        `This Squad imports no table ${JSON.stringify(clip(stray, 40))}. If a newer one wrote the file, update Squad.`,
      )
    for (const rule of rules) yield* addRows(tx, rule, file.tables[rule.name] ?? [], folders)
    if (more) return { upload: tx.squad.name }
    yield* reveal(tx, file.squad, name)
    return { squad: toSquadView(tx) }
  },
})
