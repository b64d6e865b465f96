import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cardOf } from '../../board/cards.ts'
import { World } from '../../tests/world.ts'
import { spend } from '../index.ts'
import { spendQuery } from '../queries.ts'

const PRICE = { provider: 'scripted', model: 'model', input: 3, output: 7, cache_read: 0.3, cache_write: 4 }
const tokens = (input, output = 0, cacheRead = 0, cacheWrite = 0) => ({ input, output, cacheRead, cacheWrite })

async function settle(world) {
  await world.settle()
  do {
    world.host.pending.shift()?.()
    await world.settle()
  } while (world.host.pending.length > 0 || world.rows("SELECT 1 FROM outbox WHERE kind = 'reprice'").length > 0)
}

/** Two workers, each at work on a task of its own: #2 and #3, both under #1. */
async function atWork(...extras) {
  const world = new World()
  onTestFinished(() => world.close())
  world.extras = [spend, ...extras]
  world.boot()
  await world.run('start', {})
  for (const name of ['ada', 'ben']) await world.run('spawn', { name, project: world.folder })
  const own = (name) => ({ title: name, assignee: name, write_scopes: [name] })
  await world.run('task_create', { tasks: [{ title: 'Parent', status: 'backlog' }, own('ada'), own('ben')] })
  world.store.db.run('UPDATE tasks SET parent_id = 1 WHERE id > 1')
  await settle(world)
  const sessionOf = (name) => world.rows('SELECT session_id FROM workers WHERE name = ?', name)[0].session_id
  const startRequest = (name) =>
    world.host.listener.requestStarted({
      session: sessionOf(name),
      provider: 'scripted',
      model: 'model',
      purpose: 'turn',
    })
  return Object.assign(world, {
    startRequest,
    request: async (name, end) => (await startRequest(name))(end),
    mayStep: (name) => world.host.listener.admit({ session: sessionOf(name), caller: sessionOf(name) }) === 'allow',
    openAsks: () => world.rows("SELECT * FROM asks WHERE state = 'open'"),
  })
}

test('every breakdown agrees with the ledger, through restarts, new days and changes of price', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const count = fc.nat(50_000)
  const step = fc.record({
    worker: fc.constantFrom('ada', 'ben'),
    usage: fc.option(fc.tuple(count, count, count, count), { nil: undefined }),
    next: fc.constantFrom('end', 'end', 'crash', 'hours', 'price', 'unprice'),
  })
  const world = await atWork()
  const expected = { requests: 0, input_tokens: 0, cache_write_tokens: 0 }
  for (const { worker, usage, next } of await fc.sample(step, { numRuns: 250, seed: 1 })) {
    const end = await world.startRequest(worker)
    expected.requests++
    if (next === 'crash') {
      world.boot()
      continue
    }
    if (next === 'hours') vi.setSystemTime(Date.now() + 5 * 3_600_000)
    if (next.endsWith('price'))
      await world.run('prices_set', { prices: next === 'price' ? [PRICE] : [], reprice: true })
    await end({ usage: usage && tokens(...usage), finished: true })
    expected.input_tokens += usage?.[0] ?? 0
    expected.cache_write_tokens += usage?.[3] ?? 0
  }
  await world.run('prices_set', { prices: [PRICE] })
  await settle(world)

  const read = spendQuery.run(world.view, { days: 31 })
  const [{ cost }] = world.rows(
    'SELECT sum(input * 3 + output * 7 + cache_read * 0.3 + cache_write * 4) / 1e6 AS cost FROM spend_requests',
  )
  for (const rows of [[read.total], [read.period], read.series, read.by_worker, read.by_model]) {
    const sum = (field) => rows.reduce((total, row) => total + row[field], 0)
    for (const [field, amount] of Object.entries(expected)) expect(sum(field)).toBe(amount)
    expect(sum('known_cost')).toBeCloseTo(cost, 6)
    expect(sum('unpriced')).toBe(0)
  }
  expect(world.errors).toEqual([])
})

test("a parent's budget stops all its children under one ask, and a raise resumes them", async () => {
  const world = await atWork({
    name: 'plans',
    taskBudgets: [(_view, id) => (id === 1 ? { tokens: 1_000 } : undefined)],
  })
  await world.request('ada', { usage: tokens(600) })
  expect(world.mayStep('ben')).toBe(true)
  await world.request('ben', { usage: tokens(600) })
  expect([world.mayStep('ada'), world.mayStep('ben')]).toEqual([false, false])
  expect(world.openAsks()).toMatchObject([{ kind: 'spend_limit', task_id: 1 }])
  expect(cardOf(world.view, 3).wait_reason).toMatchObject({ code: 'spend_limit', scope: 'group', key: '1' })
  expect(world.engine.parts('taskSpend')[0](world.view, 1)).toMatchObject({ requests: 2, tokens: 1_200 })

  await world.answer(world.openAsks()[0], 0)
  expect([world.mayStep('ada'), world.mayStep('ben')]).toEqual([true, true])
})

test('a cost limit counts requests that are priced later, and warns once on the way', async () => {
  const world = await atWork()
  await world.run('limits_set', { squad: { cost: 1, requests: 5 } })
  for (let request = 0; request < 4; request++) await world.request('ada', { usage: tokens(100_000) })
  expect(world.rows("SELECT 1 FROM events WHERE type = 'spend.limit_near'")).toHaveLength(1)
  expect(world.openAsks()).toEqual([])

  await world.run('prices_set', { prices: [PRICE] })
  await settle(world)
  expect(world.openAsks()).toMatchObject([{ question: expect.stringContaining('1.2 USD of a cost limit of 1 USD') }])
  expect(world.mayStep('ben')).toBe(false)

  await world.run('limits_set', { squad: { cost: null } })
  expect(world.openAsks()).toEqual([])
  expect(world.mayStep('ben')).toBe(true)
})

test('a task left at its limit is parked, and reopening it asks again before any request', async () => {
  const world = await atWork()
  await world.run('limits_set', { task: { requests: 1 } })
  await world.request('ada', { usage: undefined })
  expect(world.engine.parts('taskSpend')[0](world.view, 2)).toMatchObject({ requests: 1, tokens: null, cost: null })
  expect(world.mayStep('ada')).toBe(false)
  await world.answer(world.openAsks()[0], 1)
  await settle(world)
  expect(cardOf(world.view, 2).status).toBe('backlog')

  await world.run('task_update', { id: 2, action: 'reopen' })
  expect(cardOf(world.view, 2).wait_reason).toMatchObject({ code: 'spend_limit', quantity: 'requests' })
  expect(world.openAsks()).toHaveLength(1)
})

test('while nothing can be saved, no request is let through uncounted', async () => {
  const world = await atWork()
  world.store.db.exec('PRAGMA max_page_count = 1')
  await world.run('task_create', { tasks: [{ title: 'Big', description: 'x'.repeat(100_000) }] })
  expect(world.mayStep('ada')).toBe(false)
  world.store.db.exec('PRAGMA max_page_count = 1000000')
  await world.run('configure', {})
  expect(world.mayStep('ada')).toBe(true)
})
