import { setImmediate } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { countTasks } from '../board/tasks.ts'
import { STARTS_AT_ONCE } from '../dispatch/dispatcher.ts'
import { resume } from '../dispatch/stop.ts'
import { takeDigest } from '../orchestrator/digest.ts'
import { MOST_RESULTS_WAITING, notify } from '../orchestrator/notices.ts'
import { organize } from '../organize/index.ts'
import { CHAT, openCrew } from './crew.ts'
import { openDesk } from './desk.ts'

const ids = (first, length) => Array.from({ length }, (_, index) => first + index)

test('a crowd of workers starts and resumes in batches, and all of them do', { timeout: 30_000 }, async () => {
  const { world, person } = await openCrew()
  const crowd = STARTS_AT_ONCE * 2 + 10
  const running = () => countTasks(world.view).running
  await person('configure', { concurrency: crowd })
  for (const id of ids(1, crowd)) await person('spawn', { name: `w${id}` })
  await person('stop', { scope: 'squad' })
  await person('task_create', { tasks: ids(1, crowd + 5).map((id) => ({ title: 'Work', write_scopes: [`f${id}`] })) })

  for (let round = 0; round < 2; round++) {
    world.engine.transact(1, (tx) => resume.run(tx, {}), { kind: 'person' })
    expect(running()).toBe(STARTS_AT_ONCE)
    await expect.poll(running, { timeout: 20_000 }).toBe(crowd)
    expect(world.rows('SELECT task_id FROM attempts').map(({ task_id }) => task_id)).toEqual(ids(1, crowd))
    await person('stop', { scope: 'squad' })
  }
})

test("in a crowd of free workers, the last one's urgent task gets the only slot", async () => {
  const { world, person } = await openCrew()
  const crowd = STARTS_AT_ONCE + 3
  await person('configure', { concurrency: 1 })
  for (const id of ids(1, crowd)) await person('spawn', { name: `w${id}` })
  await person('task_create', {
    tasks: [{ title: 'Anyone' }, { title: 'Urgent', assignee: `w${crowd}`, priority: 'urgent' }],
  })
  expect(world.rows('SELECT task_id, worker FROM attempts')).toEqual([{ task_id: 2, worker: `w${crowd}` }])
})

test('in a crowd of free workers, the one with a role starts its task ahead of less pressing work', async () => {
  const { world, person } = await openCrew()
  await person('configure', { concurrency: 2 })
  for (const id of ids(1, STARTS_AT_ONCE + 1)) await person('spawn', { name: `w${id}` })
  await person('spawn', { name: 'tess', persona: 'tester', access: 'write' })
  await person('spawn', { name: 'last' })
  const tasks = [{ priority: 'urgent' }, { priority: 'high', persona: 'tester' }, { assignee: 'last' }]
  await person('task_create', {
    tasks: tasks.map((task, id) => ({ ...task, title: 'Work', write_scopes: [`f${id}`] })),
  })
  expect(world.rows('SELECT task_id FROM attempts')).toEqual([{ task_id: 1 }, { task_id: 2 }])
})

test('a settle step that has more to do goes on by itself, until it fails', async () => {
  const { world } = await openCrew()
  let left = 0
  const step = (tx) => {
    if (left === 0) return
    tx.core.settleAgain(tx.squad.id)
    if (--left < 5) throw new Error('Broken')
  }
  world.extras.push({ settle: [step] })
  world.boot()
  await world.settle()

  left = 8
  world.engine.transact(1, () => {})
  expect(left).toBe(7)
  await expect.poll(() => world.errors).toHaveLength(1)
  for (let turn = 0; turn < 20; turn++) await setImmediate()
  expect(left).toBe(4)
  expect(world.errors.splice(0)).toEqual([new Error('Broken')])
})

/** Twenty free writers, and a task that holds `src`. `judged` lists the tasks that a task gate is asked about. */
async function openJam(gate = () => undefined) {
  const crew = await openCrew()
  const judged = []
  crew.world.extras.push({ gates: [{ per: 'task', check: (_floor, task) => (judged.push(task.id), gate(task)) }] })
  crew.world.boot()
  await crew.person('configure', { concurrency: 50 })
  for (const id of ids(1, 19)) await crew.person('spawn', { name: `w${id}` })
  await crew.person('task_create', { tasks: [{ title: 'Holder', assignee: 'ann', write_scopes: ['src'] }] })
  const running = () => crew.world.view.db.column("SELECT title FROM tasks WHERE status = 'running' ORDER BY id")
  return { ...crew, judged, running }
}

const tasksOf = (length, title, scope, fields) =>
  ids(0, length).map((id) => ({ title, write_scopes: [scope(id)], ...fields }))

test('free workers find what can start behind blocked tasks, and a task is judged once for them all', async () => {
  const { world, person, judged, running } = await openJam(({ title }) => title === 'Gated' && { code: 'looping' })
  await person('task_create', {
    tasks: [
      ...tasksOf(90, 'Clashing', (id) => `src/${id}`),
      ...tasksOf(90, 'Gated', (id) => `lib/${id}`),
      ...tasksOf(6, 'Free', (id) => `docs/${id % 3}`),
    ],
  })
  expect(running()).toEqual(['Holder', 'Free', 'Free', 'Free'])
  judged.length = 0
  world.engine.transact(1, () => {})
  expect(judged).toEqual(ids(92, 90))
})

test('workers look less far into their own queues only when many of those are long', async () => {
  const { person, running } = await openJam()
  const queue = (assignee, blocked) => [
    ...tasksOf(blocked, 'Clashing', () => 'src', { assignee }),
    { title: assignee, assignee, write_scopes: [assignee] },
  ]
  await person('task_create', { tasks: queue('bo', 199) })
  expect(running()).toEqual(['Holder', 'bo'])
  const block = async (length) => {
    for (const id of ids(1, 9)) await person('task_create', { tasks: queue(`w${id}`, length).slice(0, -1) })
  }
  await block(1)
  await person('task_create', { tasks: queue('w10', 199) })
  expect(running()).toEqual(['Holder', 'bo', 'w10'])
  await block(150)
  await person('task_create', { tasks: [...queue('w11', 50), ...queue('w12', 150)] })
  expect(running()).toEqual(['Holder', 'bo', 'w10', 'w11'])
})

test('a tick reaches every one of many squads, a few in each turn', async () => {
  const { engine, run } = await openDesk()
  for (const id of ids(2, 49)) await run('start', { name: `squad${id}` })
  const ticked = []
  engine.parts('onTick').push((tx) => ticked.push(tx.squad.id))
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  engine.ticker.start()
  ticked.length = 0
  vi.advanceTimersByTime(engine.configured.tick_ms)
  while (ticked.length === 0) await setImmediate()
  expect(ticked).toEqual(ids(1, 20))
  while (ticked.length < 50) await setImmediate()
  expect(ticked).toEqual(ids(1, 50))
})

test('a flood of results hides no other news, and each can still be collected', { timeout: 30_000 }, async () => {
  const { world, person, tool, lastRead } = await openCrew()
  world.extras.push(organize)
  world.boot()
  const finished = MOST_RESULTS_WAITING + 100
  await person('stop', { scope: 'squad' })
  await tool('task_create', { tasks: ids(0, finished + 1).map((id) => ({ title: `Work ${id}` })) })
  for (let first = 1; first < finished; first += 100)
    await person('task_bulk', { ids: ids(first, 100), status: 'done' })
  await person('task_update', { id: finished + 1, action: 'cancel' })
  expect(world.rows('SELECT 1 FROM notices WHERE text IS NULL')).toHaveLength(MOST_RESULTS_WAITING)

  await person('resume')
  const digest = lastRead(CHAT)
  expect(digest).toMatch(`#${finished + 1} was cancelled by the person`)
  expect(digest).toMatch(/At least \d+ more are not shown/)
  let heard = digest
  while (!heard.endsWith('read one again.')) heard += `\n${await tool('collect')}`
  expect(heard.match(/^#\d+(?= Work \d+: done)/gm)).toEqual(ids(1, finished).map((id) => `#${id}`))
})

test('a flood of other news is bounded too, and crowds out no decision or message', async () => {
  const { world, person } = await openCrew()
  await person('stop', { scope: 'squad' })
  world.engine.transact(1, (tx) => {
    for (const id of ids(1, 2000)) notify(tx, { text: `News ${id}` })
    notify(tx, { text: 'Decide', urgent: true })
    notify(tx, { text: 'Message', essential: true })
  })
  expect(world.rows('SELECT 1 FROM notices').length).toBeLessThan(1000)
  expect(world.engine.transact(1, (tx) => takeDigest(tx, 'wake'))).toMatch(/Decide.*Message.*News 1\n/s)
})
