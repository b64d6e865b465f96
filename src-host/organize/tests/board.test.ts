import { expect, test } from 'vitest'
import { LIMITS } from '../../contract/limits.ts'
import { CHAT, openCrew } from '../../tests/crew.ts'
import { openDesk } from '../../tests/desk.ts'
import { taskUndo } from '../undo.ts'

const idsOf = (cards) => cards.map(({ id }) => id)

test('search finds words of titles, keys and descriptions, in any script, and follows edits', async () => {
  const { run, all, create } = await openDesk()
  await create([
    { title: '修复购物车结算错误', key: 'SHOP-12' },
    { title: 'Café menu', description: '需要支持微信支付API和 refunds' },
    { title: '100% done 🎉' },
  ])
  await run('start', { name: 'other' })
  await create([{ title: '购物车 refunds' }], 'other')
  const find = async (q) => idsOf(await all('board', { q }))

  for (const q of ['车', '结算', '购物车', '购物车结算', 'shop-12', '#1', '错误 修复'])
    expect(await find(q), q).toEqual([1])
  for (const q of ['cafe', 'REFU', '微信支付', '支付api', 'ａｐｉ']) expect(await find(q), q).toEqual([2])
  for (const q of ['%', '🎉', '100%']) expect(await find(q), q).toEqual([3])
  for (const q of ['车购', '_', '"', 'menu OR done', 'menu NOT "x*']) expect(await find(q), q).toEqual([])

  await run('task_update', { id: 2, action: 'edit', title: 'Bar menu' })
  await run('task_update', { id: 3, action: 'edit', description: 'Cafe' })
  expect(await find('cafe')).toEqual([3])
})

test('filters page to exactly the tasks that match, whether few or many do', { timeout: 60_000 }, async () => {
  const { run, get, all, create } = await openDesk()
  const drafts = Array.from({ length: 5_000 }, (_, index) => ({
    title: `Chore ${index < 1_600 || index > 4_990 ? 'common' : ''} ${index % 97 === 0 ? '罕见' : ''}`,
    labels: [...(index % 3 === 0 ? ['Third'] : []), ...(index % 500 === 0 ? ['rare'] : [])],
    priority: index % 40 === 0 ? 'high' : 'normal',
  }))
  for (let first = 0; first < drafts.length; first += 1_000) await create(drafts.slice(first, first + 1_000))
  await run('task_move', { id: 4_999, before: 1 })
  const inOrder = drafts.map((draft, index) => ({ ...draft, id: index + 1 }))
  inOrder.unshift(...inOrder.splice(4_998, 1))

  for (const filter of [
    { q: 'common' },
    { q: '罕见' },
    { q: 'comm', label: 'third' },
    { label: 'rare', priority: 'high' },
    { q: '罕见', priority: 'normal', assignee: '-' },
  ]) {
    const expected = inOrder.filter(
      ({ title, labels, priority }) =>
        title.includes(filter.q ?? '') &&
        (!filter.label || labels.some((label) => label.toLowerCase() === filter.label)) &&
        priority === (filter.priority ?? priority),
    )
    expect(idsOf(await all('board', filter)), JSON.stringify(filter)).toEqual(idsOf(expected))
  }
  expect(await get('labels')).toEqual({ items: ['rare', 'Third'] })
})

test('a bulk change is all or nothing, and one undo puts everything back', async () => {
  const { run, all, create } = await openDesk()
  await create([{ title: 'a', labels: ['UI'] }, { title: 'b', status: 'todo', priority: 'low' }, { title: 'c' }])
  const board = async () => (await all('board')).map(({ revision: _r, updated_at: _at, ...card }) => card)
  const before = await board()

  await expect(run('task_bulk', { ids: [1, 9], status: 'cancelled' })).rejects.toThrow('no task 9')
  await expect(run('task_bulk', { ids: [1], priority: 'high', archived: true })).rejects.toThrow('#1 is backlog')
  await expect(run('task_bulk', { ids: Array(301).fill(1), status: 'cancelled' })).rejects.toThrow('At most 300')
  expect(await board()).toEqual(before)

  for (const status of ['cancelled', 'done']) {
    const change = { status, priority: 'urgent', add_labels: ['ui'], archived: true }
    const { changed, undo } = await run('task_bulk', { ids: [1, 2, '#2'], ...change })
    expect(changed).toBe(2)
    expect(idsOf(await all('board'))).toEqual([3])
    expect(await all('board', { archived: 'true' })).toMatchObject([{ labels: ['UI'] }, { labels: ['UI'] }])
    await run('task_undo', { steps: undo })
    expect(await board()).toEqual(before)
  }

  const { undo } = await run('task_bulk', { ids: [1, 3], status: 'cancelled' })
  await run('task_update', { id: 3, action: 'edit', title: 'changed' })
  await expect(run('task_undo', { steps: undo })).rejects.toThrow('#3 has changed since')
  expect((await board())[0].status).toBe('cancelled')
})

test('archived tasks leave the counts, still satisfy dependents, and return when reopened', async () => {
  const { run, get, create } = await openDesk()
  await create([
    { title: 'a', key: 'a' },
    { title: 'b', blocked_by: ['a'], status: 'todo' },
  ])
  await run('task_bulk', { ids: [1], status: 'done' })
  expect(await run('archive_closed')).toEqual({ changed: 1 })
  expect(await get('board')).toMatchObject({ counts: { done: 0 }, items: [{ wait_reason: { code: 'no_worker' } }] })
  expect(await run('task_bulk', { ids: [1], status: 'backlog' })).toEqual({ changed: 1, undo: null })
  expect(await get('board')).toMatchObject({ counts: { done: 0, backlog: 1 }, items: [{ archived: false }, {}] })
})

test('a cancelled task that was marked done goes back to cancelled', async () => {
  const { run, get, create } = await openDesk()
  await create([{ title: 'a' }])
  await run('task_bulk', { ids: [1], status: 'cancelled' })
  const { undo } = await run('task_bulk', { ids: [1], status: 'done' })
  await run('task_undo', { steps: undo })
  expect(await get('tasks/:id', { id: 1 })).toMatchObject({ status: 'cancelled', result: null })
})

test('cancelling a backlog task and undoing that wakes no orchestrator', async () => {
  const crew = await openCrew()
  crew.world.engine.parts('commands').push(taskUndo)
  await crew.person('task_create', { tasks: [{ title: 'a', status: 'backlog' }] })
  await crew.person('task_move', { id: 1, status: 'cancelled' })
  await crew.person('task_undo', { steps: [{ id: 1, revision: crew.task(1).revision, status: 'backlog' }] })
  await crew.pass(60_000)
  expect(crew.world.host.sessions.get(CHAT).log).toEqual([])
})

test('labelling changes only the tasks that differ, keeps the letter case on the board, and has a limit', async () => {
  const { run, all, create } = await openDesk()
  await create([{ title: 'a', labels: ['UI'] }, { title: 'b', key: 'b', labels: ['old'] }, { title: 'c' }])
  const cards = async () => (await all('board')).map(({ labels, revision }) => `${labels} ${revision}`)
  const change = { ids: [1, 'b', 2], add_labels: ['ui', 'gone'], remove_labels: ['OLD', 'Gone'] }
  expect(await run('task_bulk', change)).toEqual({ changed: 1, undo: [{ id: 2, revision: 2, labels: ['old'] }] })
  expect(await cards()).toEqual(['UI 1', 'UI 2', ' 1'])
  expect((await all('activity'))[0]).toMatchObject({ type: 'task.labelled', task: 2 })

  const add_labels = Array.from({ length: LIMITS.labelsPerTask }, (_, index) => `l${index}`)
  await expect(run('task_bulk', { ids: [3, 2], add_labels })).rejects.toThrow('#2 would have more than')
  expect(await cards()).toEqual(['UI 1', 'UI 2', ' 1'])
})
