import { expect, test } from 'vitest'
import { openDesk } from './desk.ts'

const many = (count) => Array.from({ length: count }, (_, index) => ({ key: `k${index}`, title: `Task ${index}` }))

test('a short call waits for a long one that came before it', async () => {
  const { create, run, get } = await openDesk()
  await Promise.all([create(many(1000)), run('task_update', { id: 'k999', action: 'edit', title: 'Renamed' })])
  expect(await get('tasks/:id', { id: 'k999' })).toMatchObject({ title: 'Renamed' })
})

test('a long call that is refused changes nothing, and holds up no later one', async () => {
  const { create, all } = await openDesk()
  const outcomes = await Promise.allSettled([
    create([...many(999), { title: '' }]),
    create([...many(999), { title: 'Last', blocked_by: ['nothing'] }]),
    create([{ title: 'Short' }]),
  ])
  expect(outcomes).toMatchObject([
    { reason: { code: 'invalid_input', message: expect.stringContaining('tasks[999].title') } },
    { reason: { code: 'not_found' } },
    { status: 'fulfilled' },
  ])
  expect(await all('board')).toMatchObject([{ id: 1, title: 'Short' }])
})

test('a search finds the last of many tasks as soon as they are added', async () => {
  const { create, all } = await openDesk()
  await create(many(1000))
  expect(await all('board', { q: 'k999' })).toMatchObject([{ id: 1000 }])
})

test('too many list items in all are refused, in a call, a plan, an import and a bulk change', async () => {
  const { create, run, all } = await openDesk()
  const keys = many(100).map(({ key }) => key)
  const dense = many(201).map((task, index) => ({ ...task, blocked_by: index < 100 ? [] : keys }))
  const crowded = '10100 dependencies, scopes, labels, criteria and checks in all; the limit is 10000'
  await expect(create(dense)).rejects.toThrow(crowded)
  await expect(run('plan_save', { objective: 'Dense', tasks: dense })).rejects.toThrow(crowded)
  const rows = dense.map(({ key, title, blocked_by }) => `${key},${title},"${blocked_by}"`)
  await expect(run('task_import', { text: ['key,title,blocked by', ...rows].join('\n') })).rejects.toThrow(crowded)
  const bulk = { ids: Array(501).fill(1), add_labels: keys.slice(0, 20) }
  await expect(run('task_bulk', bulk)).rejects.toThrow('20 labels can change on at most 500 tasks')
  expect(await all('board')).toEqual([])
})

test('cards with very many prerequisites come in shorter pages, and say what ended', async () => {
  const { create, run, get, all } = await openDesk()
  const blocked_by = (await create(many(1000))).tasks.map(({ id }) => id)
  for (let call = 0; call < 3; call++)
    await create(Array.from({ length: 10 }, () => ({ title: 'Sum up', status: 'todo', blocked_by })))
  const { items } = await get('board', { status: 'todo' })
  expect(items.length).toBeLessThan(30)
  expect(items[0].wait_reason).toEqual({ code: 'dependencies', tasks: blocked_by.slice(0, 8), count: 1000 })
  await run('task_update', { id: 900, action: 'cancel' })
  const ended = { wait_reason: { code: 'prerequisite_ended', task: 900 } }
  expect(await all('board', { status: 'todo' })).toMatchObject(Array(30).fill(ended))
})

test('a cycle through a long chain is refused, also if it closes during the search', { timeout: 30_000 }, async () => {
  const { create, run, engine, db } = await openDesk()
  const LAST = 12_000
  for (let first = 1; first < LAST; first += 1000) {
    const step = (id) => ({ key: `s${id}`, title: 'Step', blocked_by: id > 2 ? [`s${id - 1}`] : [] })
    await create(Array.from({ length: 1000 }, (_, index) => step(first + index)))
  }
  const link = (id) => run('task_update', { id, action: 'edit', blocked_by: [LAST] })
  await expect(link(2)).rejects.toThrow('makes a cycle: #2, #12000, #11999,')

  // The search has passed this task by now.
  const linking = link(1)
  engine.transact(1, () => db.insert('dependencies', { squad_id: 1, task_id: LAST - 1, prerequisite_id: 1 }))
  await expect(linking).rejects.toThrow('makes a cycle: #1 waits for #12000 waits for #11999 waits for #1.')
})

test('many edits leave the search index in a few segments', async () => {
  const { create, run, all, db } = await openDesk()
  await create(many(10))
  for (let edit = 0; edit < 90; edit++)
    await run('task_update', { id: 1 + (edit % 10), action: 'edit', title: `Wording ${edit}` })
  expect(await all('board', { q: 'wording 89' })).toMatchObject([{ id: 10 }])
  await expect.poll(() => db.value('SELECT count(DISTINCT segid) FROM task_index_idx')).toBeLessThan(16)
})

test('hundreds of drops in one spot keep their order, and move only their neighbours', async () => {
  const { create, run, all } = await openDesk()
  const order = (await create(many(400))).tasks.map(({ id }) => id)
  const move = async (id, before) => {
    await run('task_move', { id, before })
    order.splice(order.indexOf(id), 1)
    order.splice(order.indexOf(before), 0, id)
  }
  for (let id = 400; id > 300; id--) await move(id, 10)
  for (let id = 300; id > 200; id--) await move(id, id + 1)
  for (let id = 199; id > 150; id--) await move(id, 200)
  const cards = await all('board')
  expect(cards.map(({ id }) => id)).toEqual(order)
  expect(cards.find(({ id }) => id === 100).position).toBe(100)
})
