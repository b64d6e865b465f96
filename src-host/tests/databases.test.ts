import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { openDesk } from './desk.ts'

const FOLDER = join(import.meta.dirname, 'databases')
const EDITED_IN_PLACE = 'Add a migration step; or, for a version not yet released, run `npm run fixture`.'

const schemaOf = (db) =>
  db.all(`SELECT s.type, s.name, c.name AS field, c.type AS kind, c."notnull", c.dflt_value
          FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 2, 3`)

function countsOf(file) {
  using db = new DatabaseSync(file, { readOnly: true })
  const tables = ['squads', 'workers', 'tasks', 'attempts', 'asks', 'notes', 'spend_requests', 'plan_runs', 'schedules']
  return tables.map((table) => [table, db.prepare(`SELECT count(*) AS n FROM ${table}`).get().n])
}

test.each(readdirSync(FOLDER))('the database of %s opens whole', async (name) => {
  const file = join(FOLDER, name)
  const fresh = await openDesk()
  const { db, engine, get, all, run } = await openDesk(file)

  expect(schemaOf(db), EDITED_IN_PLACE).toEqual(schemaOf(fresh.db))
  expect([db.value('PRAGMA integrity_check'), db.all('PRAGMA foreign_key_check')]).toEqual(['ok', []])
  for (const [table, count] of countsOf(file)) {
    expect(count, table).toBeGreaterThan(0)
    expect(db.value(`SELECT count(*) FROM ${table}`), table).toBe(count)
  }

  const reads = engine.parts('queries').filter(({ path, input }) => path !== 'catalog' && input.safeParse({}).success)
  for (const { path } of reads) await get(path)
  for (const { id } of await all('board'))
    for (const path of ['tasks/:id', 'spend/tasks/:id']) await get(path, { id: String(id) })

  expect(await get('tasks/:id', { id: 'price' })).toMatchObject({
    status: 'done',
    evidence: 'passed',
    labels: ['money'],
  })
  expect(await all('board', { q: '茶叶' })).toMatchObject([{ title: '订购茶叶' }])
  expect(await all('notes', { q: 'yuan' })).toHaveLength(1)
  expect((await get('roster')).items.map((worker) => worker.name)).toEqual(['ann', 'bob'])
  expect((await get('spend')).total.cost).toBeGreaterThan(0)
  expect(await get('runs/:run', { run: '1' })).toMatchObject({ items: [{ key: 'sign' }] })

  const ask = (await get('asks')).items.find(({ question }) => question === 'Which colour?')
  await run('ask_answer', { id: ask.id, answer: 'Teal' })
  expect((await get('asks')).items).not.toContainEqual(ask)
})
