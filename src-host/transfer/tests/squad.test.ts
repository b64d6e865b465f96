import { expect, test } from 'vitest'
import { openDesk } from '../../tests/desk.ts'
import { allTables, carriedTables, columnsOf, headingShape } from '../tables.ts'

test('every table has a rule for export and import: add one to its feature’s `tables`', async () => {
  const { engine, db } = await openDesk()
  const tables = db.column(
    "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type != 'shadow' AND name NOT LIKE 'sqlite%'",
  )
  expect([...new Set(allTables(engine).map(({ name }) => name))].toSorted()).toEqual(tables.toSorted())
})

test('every column that names a session or another row is remapped or reset', async () => {
  const { engine, db } = await openDesk()
  const isTaskId = (column) => /(task|prerequisite|parent)_id$/.test(column)
  const earlier = new Set()
  for (const { name, refs = {}, reset, through } of carriedTables(engine)) {
    const handled = [...Object.keys(refs), ...(String(reset).match(/\w+/g) ?? [])]
    const links = columnsOf(db, name).names.filter((column) => /session|_id$/.test(column) && !isTaskId(column))
    expect(handled, name).toEqual(expect.arrayContaining(links))
    expect([...earlier], name).toEqual(expect.arrayContaining(Object.values(refs)))
    expect(db.column('SELECT name FROM pragma_table_info(?)', name), name).toContain(through ?? 'squad_id')
    earlier.add(name)
  }
  const own = ['id', 'orchestrator_session', 'orchestrator_access', 'project', 'paused_by', 'last_task_id', 'importing']
  expect([...own, ...Object.keys(headingShape(engine))].toSorted()).toEqual(columnsOf(db, 'squads').names.toSorted())
})

async function exported() {
  const desk = await openDesk()
  const { folder, run, get, create } = desk
  await run('spawn', { name: 'ada', project: folder })
  await create([
    { title: '购物车', key: 'a', labels: ['ui'], priority: 'high', checks: [{ command: 'true' }] },
    { title: 'Second', description: 'More', blocked_by: ['a'], status: 'todo', assignee: 'ada' },
  ])
  await run('task_comment', { id: 1, text: 'Careful.' })
  return { ...desk, file: await (await get('export/squad.json')).json() }
}

test('a squad sent a row at a time stays hidden until it is whole', async () => {
  const { engine, run, get, all, file } = await exported()
  const names = () =>
    engine
      .parts('globalQueries')
      .find(({ path }) => path === 'squads')
      .run(engine)
      .items.map(({ name }) => name)
  let upload
  for (const [table, rows] of Object.entries(file.tables)) {
    for (const row of rows)
      ({ upload } = await run('squad_import', { file: { ...file, tables: { [table]: [row] } }, upload, more: true }))
  }
  engine.ticker.tick()
  expect(names()).toEqual(['crew'])
  await run('squad_import', { file: { ...file, tables: {} }, upload })

  expect(names()).toEqual(['crew', 'crew-2'])
  expect(await all('board', { q: '购物' }, 'crew-2')).toMatchObject([
    { id: 1, labels: ['ui'], priority: 'high', comments: 1 },
  ])
  expect(await get('tasks/:id', { id: 2 }, 'crew-2')).toMatchObject({
    wait_reason: { code: 'dependencies', tasks: [1] },
  })
  expect((await all('activity', {}, 'crew-2')).slice(2).map(({ type }) => type)).toEqual(
    (await all('activity')).map(({ type }) => type),
  )
  await expect(run('squad_import', { file, upload })).rejects.toThrow('That import is over')
})

test('a plan comes back whole, as a draft that has yet to be approved', async () => {
  const { engine, folder, run, get } = await openDesk()
  engine.host.refreshCatalog = async () => {}
  await run('spawn', { name: 'ada', project: folder })
  const { id } = await run('plan_save', { objective: 'First thoughts' })
  const stamp = await run('plan_save', {
    id,
    objective: 'Ship the 购物车',
    criteria: ['It ships'],
    budget: { requests: 500 },
    roles: [{ name: 'builder', project: folder }],
    tasks: [
      { key: 'api', title: 'Port the API', role: 'builder', checks: [{ command: 'true' }], write_scopes: ['api'] },
      { key: 'docs', title: 'Write it up', assignee: 'ada', blocked_by: ['api'], output_schema: { type: 'object' } },
    ],
  })
  const { warnings } = await run('plan', { action: 'preflight', id })
  for (const warning of warnings) await run('plan_accept', { ...stamp, warning: warning.id })
  await run('plan_approve', stamp)
  await run('squad_import', { file: await (await get('export/squad.json')).json(), name: 'copy' })

  const { items } = await get('plans', {}, 'copy')
  expect(items).toMatchObject([{ title: 'Ship the 购物车', revision: 2, state: 'draft' }])
  const original = await get('plans/:id', { id })
  expect(original).toMatchObject({ state: 'approved', plan: { tasks: [{ key: 'api' }, { key: 'docs' }] } })
  expect((await get('plans/:id', { id: items[0].id }, 'copy')).plan).toEqual(original.plan)
})

test("a worker follows a library persona only if this library's says the same, and else keeps its text", async () => {
  const { folder, run, get } = await openDesk()
  for (const name of ['same', 'other', 'gone']) {
    await run('persona_save', { name, prompt: `Be ${name}.` })
    await run('spawn', { name, project: folder, persona: name })
  }
  const file = await (await get('export/squad.json')).json()
  await run('persona_save', { name: 'other', prompt: 'Be another.', expected_revision: 1 })
  await run('persona_delete', { name: 'gone' })
  await run('squad_import', { file, name: 'copy' })
  const setups = await Promise.all(['same', 'other', 'gone'].map((name) => get('worker-setup', { name }, 'copy')))
  expect(setups).toMatchObject([
    { from_library: true, persona: 'same' },
    { from_library: false, persona: 'Be other.' },
    { from_library: false, persona: 'Be gone.' },
  ])
})

test('an import that broke off is cleared away by the next', async () => {
  const { db, run, file } = await exported()
  const { upload } = await run('squad_import', { file, more: true })
  await run('squad_import', { file, more: true })
  await expect(run('squad_import', { file: { ...file, tables: {} }, upload })).rejects.toThrow('That import is over')
  await run('squad_import', { file })
  await expect.poll(() => db.column('SELECT name FROM squads'), { timeout: 4000 }).toEqual(['crew', 'crew-2'])
  expect(db.value('SELECT count(*) FROM tasks')).toBe(4)
})

test('an edited file can grant nothing and reach nothing of another squad', async () => {
  const { db, run, get, file } = await exported()
  Object.assign(file.squad, { orchestrator_session: 'chat', paused_by: null, project: '/' })
  Object.assign(file.tables.projects[0], { consent: 'allow', made_workspace: 1 })
  Object.assign(file.tables.workers[0], { state: 'ready', folder: '/', has_history: 1 })
  file.tables.asks = [
    {
      kind: 'project_consent',
      audience: 'person',
      asker: 'squad',
      subject: '/',
      question: 'Fine?',
      options: '["allow"]',
      params: '{}',
      created_at: 1,
    },
  ]
  const { squad } = await run('squad_import', { file, name: 'copy' })

  expect(squad).toMatchObject({ paused: true, orchestrator_session_id: null, project: null })
  expect(db.all('SELECT consent, made_workspace FROM projects WHERE squad_id = 2')).toEqual([
    { consent: null, made_workspace: 0 },
  ])
  expect(db.get('SELECT * FROM workers WHERE squad_id = 2')).toMatchObject({ state: 'needs_consent', folder: null })
  expect((await get('asks', {}, 'copy')).items).toMatchObject([{ detail: file.tables.projects[0].path }])
  expect(db.all("SELECT kind FROM outbox WHERE squad_id = 2 AND kind != 'continue_indexing'")).toEqual([])
})

test.each([
  ['another format', (file) => (file.format = 'x'), 'exported squad'],
  ['a newer version', (file) => (file.version = 2), 'update Squad'],
  ['work for the outbox', (file) => (file.tables.outbox = []), 'no table "outbox"'],
  ["another squad's id", (file) => (file.tables.tasks[0].squad_id = 1), 'no column "squad_id"'],
  ['an unknown status', (file) => (file.tables.tasks[0].status = 'x'), '"status" is wrong'],
  ['broken JSON in a column', (file) => (file.tables.review_tasks[0].dossier = '{}'), '"dossier" is wrong'],
  ['a relative folder', (file) => (file.tables.workers[0].project = 'nowhere'), 'full path'],
  ['a repeated task', (file) => (file.tables.tasks[1].id = 1), 'UNIQUE'],
  ['a missing text', (file) => file.tables.task_texts.pop(), '#2 has no row'],
  ['a missing text far on', ({ tables: { tasks } }) => tasks.push({ ...tasks[1], id: 4000 }), '#4000 has no row'],
  ['a link to nothing', (file) => (file.tables.dependencies[0].prerequisite_id = 9), 'a task that the file lacks'],
  ['an event about nothing', (file) => (file.tables.events[0].task_id = 9), 'a task that the file lacks'],
  [
    "a run of another squad's schedule",
    (file) => (file.tables.schedule_runs = [{ schedule_id: 1, at: 1, outcome: 'woke', late: 0 }]),
    'schedule_id',
  ],
  ['endless rounds', (file) => (file.tables.continuations = [{ max_rounds: 1e9 }]), '"max_rounds" is wrong'],
  ['a cycle', (file) => file.tables.dependencies.push({ task_id: 1, prerequisite_id: 2 }), 'cycle'],
])('a file with %s is refused, and changes nothing', async (_fault, damage, cause) => {
  const { db, run, file } = await exported()
  damage(file)
  await expect(run('squad_import', { file })).rejects.toThrow(cause)
  expect(db.column('SELECT name FROM squads')).toEqual(['crew'])
})
