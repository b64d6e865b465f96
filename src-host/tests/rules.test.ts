import * as fc from 'fast-check'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { openAsks } from '../asks/asks.ts'
import { readBoard } from '../board/queries.ts'
import { openWorkers } from '../roster/workers.ts'
import { World } from './world.ts'

const NAMES = ['ann', 'bo', 'cy']

const index = fc.nat(50)
const id = fc.integer({ min: 1, max: 6 })
const name = fc.constantFrom(...NAMES)
const pick = (items, at) => items[at % items.length]
const step = (label, weight, ...parts) => {
  const run = parts.pop()
  const arbitrary = fc
    .tuple(...parts)
    .map((args) => ({ run: (world) => run(world, ...args), toString: () => `${label}${JSON.stringify(args)}` }))
  return { weight, arbitrary }
}

const anyStep = fc.oneof(
  step('finish', 30, index, (world, at) =>
    world.host.pending.splice(at % 2 === 0 ? 0 : at % world.host.pending.length, 1)[0]?.(),
  ),
  step(
    'act',
    12,
    index,
    fc.constantFrom('done', 'done', 'partial', 'ask', 'ask, answered at once', 'silent', 'error', 'stopped'),
    (world, at, action) => world.act(pick(world.busySessions(), at), action),
  ),
  step(
    'create',
    3,
    fc.option(name, { nil: undefined }),
    fc.array(id, { maxLength: 2 }),
    fc.subarray(['a', 'b']),
    (world, assignee, blocked_by, write_scopes) =>
      world.run('task_create', {
        tasks: [{ title: 'Work', project: world.folder, assignee, blocked_by, write_scopes }],
      }),
  ),
  step('drag', 4, id, fc.option(name), (world, task, assignee) => world.run('task_move', { id: task, assignee })),
  step('update', 3, id, fc.constantFrom('cancel', 'park', 'reopen', 'reopen', 'complete'), (world, task, action) =>
    world.run('task_update', { id: task, action }),
  ),
  step('steer', 1, name, (world, worker) => world.run('assign', { name: worker, task: 'Also this', mode: 'steer' })),
  step('answer', 6, index, index, (world, at, option) => {
    const ask = pick(openAsks(world.view, 'person'), at)
    return ask && (option === 0 ? world.run('ask_dismiss', { id: ask.id }) : world.answer(ask, option))
  }),
  step('stop', 2, name, fc.constantFrom('turn', 'task', 'worker'), (world, worker, scope) =>
    world.run('stop', { name: worker, scope }),
  ),
  step('resume', 2, name, (world, worker) => world.run('resume', { name: worker })),
  step('close', 1, name, (world, worker) => world.run('close', { name: worker })),
  step('spawn', 2, name, (world, worker) => world.run('spawn', { name: worker, project: world.folder })),
  step('tick', 3, fc.constantFrom(300, 30_000), (world, ms) => world.tick(ms)),
  step('crash', 2, (world) => world.boot()),
)

function checkRules(world) {
  expect(world.errors).toEqual([])
  const taskOf = (session) => /^Task #(\d+)/.exec(world.promptOf(session).text)[1]
  const inHand = world.busySessions().map(taskOf)
  expect(inHand, 'no two sessions work on one task').toEqual([...new Set(inHand)])

  for (const { log } of world.host.sessions.values()) {
    expect(new Set(log.map((message) => message.id)).size, 'no message is read twice').toBe(log.length)
  }
  for (const attempt of world.rows('SELECT * FROM attempts WHERE report IS NOT NULL')) {
    expect(JSON.parse(attempt.report).summary, 'a report belongs to the prompt it answers').toBe(attempt.prompt_id)
  }
  const active = world.rows('SELECT task_id, worker FROM attempts WHERE ended_at IS NULL AND outcome IS NULL')
  const cards = readBoard(world.view, { limit: 200 }).items
  for (const { id: taskId, status, assignee, wait_reason } of cards) {
    const attempt = active.find(({ task_id }) => task_id === taskId)
    if (['running', 'waiting'].includes(status)) expect(attempt?.worker).toBe(assignee)
    else if (status !== 'todo') expect(attempt).toBeUndefined()
    if (!['running', 'done', 'cancelled'].includes(status)) expect(wait_reason).not.toBeNull()
  }
  expect(cards.filter(({ status }) => status === 'running').length).toBeLessThanOrEqual(2)
}

/** With everyone cooperating from here on, nothing may be left stuck or undelivered. */
async function drain(world) {
  for (const worker of NAMES) {
    await world.run('spawn', { name: worker, project: world.folder })
    await world.run('resume', { name: worker })
  }
  const isOver = () =>
    world.rows(
      "SELECT 1 FROM outbox UNION SELECT 1 FROM attempts WHERE ended_at IS NULL UNION SELECT 1 FROM asks WHERE state = 'open'",
    ).length === 0
  for (let round = 0; round < 200 && !isOver(); round++) {
    for (const ask of openAsks(world.view, 'person')) await world.answer(ask, 0)
    for (const session of world.busySessions()) await world.act(session, 'done')
    for (const finish of world.host.pending.splice(0)) await finish()
    world.tick(5_000)
    await world.settle()
    checkRules(world)
  }
  expect(isOver()).toBe(true)
  expect(openWorkers(world.view).map(({ state }) => state)).toEqual(NAMES.map(() => 'ready'))
  expect(world.rows("SELECT id FROM tasks WHERE status = 'todo' AND unmet = 0")).toEqual([])

  const answered = world.rows(
    `SELECT answer, session_id FROM asks JOIN attempts ON attempts.id = attempt_id JOIN task_texts t ON t.task_id = asks.task_id
     WHERE kind = 'question' AND state = 'answered' AND outcome = 'done' AND result = prompt_id`,
  )
  for (const { answer, session_id } of answered) {
    const carriers = world.host.logs
      .get(session_id)
      .filter(({ text }) => text.includes(answer) && !text.startsWith('Task #'))
    expect(carriers, 'an answer is delivered once').toHaveLength(1)
  }
}

beforeAll(() => void vi.useFakeTimers({ toFake: ['Date'] }))
afterAll(() => void vi.useRealTimers())

test('any order of commands, delays and crashes saves before acting, fences work by attempt and loses nothing', async () => {
  const property = fc.asyncProperty(fc.array(anyStep, { minLength: 1, maxLength: 150, size: 'max' }), async (steps) => {
    const world = new World()
    try {
      world.boot()
      await world.run('start', {})
      for (const worker of NAMES) await world.run('spawn', { name: worker, project: world.folder })
      await world.run('task_create', {
        tasks: ['a', 'b', 'c'].map((scope) => ({ title: scope, write_scopes: [scope] })),
      })
      for (const { run } of steps) {
        vi.setSystemTime(Date.now() + 1)
        await run(world)
        await world.settle()
        checkRules(world)
      }
      await drain(world)
    } finally {
      world.close()
    }
  })
  await fc.assert(property, {
    seed: Number(process.env.SQUAD_SEED ?? 1),
    numRuns: Number(process.env.SQUAD_ROUNDS ?? 40),
  })
}, 600_000)
