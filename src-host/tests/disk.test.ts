import { expect, test } from 'vitest'
import { z } from 'zod'
import { wholeTurn } from '../engine/event-loop.ts'
import { execute } from '../engine/execute.ts'
import { FEATURES } from '../features.ts'
import { settings } from '../settings/index.ts'
import { migrationsOf } from '../store/schema.ts'
import { Store } from '../store/store.ts'
import { openCrew } from './crew.ts'

const setSlots = (slots) => (tx) => tx.db.run('UPDATE squads SET concurrency = ?', slots)

/** Resolves while the checkpoint that this causes is under way. */
async function fillLog({ store }) {
  store.db.exec('CREATE TABLE IF NOT EXISTS blobs (bytes)')
  store.commit(() => store.db.run('INSERT INTO blobs VALUES (zeroblob(9000000))'))
  expect(store.db.pagesInLog()).toBeGreaterThan(2000)
  while (!store.checkpoint) await wholeTurn()
}

test('changes wait for a checkpoint, in order, and the log then starts afresh', async () => {
  const { world } = await openCrew()
  const { engine, store } = world
  const create = engine.parts('commands').find(({ name }) => name === 'task_create')
  const add = (title) =>
    execute(engine, create, { caller: { kind: 'person' }, input: { tasks: [{ title }] }, squadId: () => 1 })
  const waited = []
  const look = () => waited.push(store.checkpoint === undefined)

  for (const round of ['a', 'b']) {
    await fillLog(world)
    await Promise.all([add(`${round}1`), engine.keepBooks(1, look), add(`${round}2`), engine.saveFirst(1, look)])
    expect(store.db.pagesInLog()).toBeLessThan(500)
  }
  expect(waited).toEqual([true, true, true, true])
  expect(store.db.column('SELECT title FROM tasks ORDER BY id')).toEqual(['a1', 'a2', 'b1', 'b2'])
})

test("a command's preparation sees what an earlier one, which was still waiting, has made", async () => {
  const { world, tool } = await openCrew()
  let seen
  const look = {
    callers: ['person'],
    input: z.object({}),
    before: ({ squad }) => (seen = squad.last_task_id),
    run() {},
  }
  await fillLog(world)
  await Promise.all([
    tool('task_create', { tasks: [{ title: 'Port it' }] }),
    execute(world.engine, look, { caller: { kind: 'person' }, input: {}, squadId: () => 1 }),
  ])
  expect(seen).toBe(1)
})

test('a call that waits behind the closing of its worker is refused', async () => {
  const crew = await openCrew()
  await fillLog(crew.world)
  const [, answer] = await Promise.all([
    crew.tool('close', { name: 'ann' }),
    crew.tool('message', { to: 'bo', text: 'Hello' }, 'ann'),
  ])
  expect(answer).toContain('You have been closed')
})

test("changes that can't wait for a checkpoint are saved all the same", async () => {
  const { world } = await openCrew()
  const { engine, store } = world
  let slots = 0
  for (let round = 0; round < 5; round++) {
    await fillLog(world)
    for (; store.checkpoint; await wholeTurn()) engine.transact(1, setSlots(++slots))
  }
  expect(world.view.squad.concurrency).toBe(slots)
  expect(store.db.value('PRAGMA integrity_check')).toBe('ok')
})

test('a long read keeps its view through a checkpoint, and the log starts afresh after it', async () => {
  const { world } = await openCrew()
  const { engine, store } = world
  const reader = store.db.snapshot()
  const before = reader.value('SELECT concurrency FROM squads')
  await fillLog(world)
  await engine.saveFirst(1, setSlots(9))
  expect(reader.value('SELECT concurrency FROM squads')).toBe(before)
  expect(store.db.pagesInLog()).toBeGreaterThan(2000)

  reader.close()
  await store.checkpoint
  await world.settle()
  await engine.saveFirst(1, setSlots(10))
  await world.settle()
  expect(store.db.pagesInLog()).toBeLessThan(500)
})

test('the next writer takes over in the middle of a checkpoint', async () => {
  const { world } = await openCrew()
  await fillLog(world)
  const next = new Store(world.folder, migrationsOf(FEATURES))
  world.engine.close()
  world.store.handOver((error) => world.errors.push(error))
  world.store = next
  expect(next.acquire()).toBe(true)
  next.commit(() => setSlots(9)(next))
  await next.saved
  expect(next.db.get('SELECT concurrency, length(bytes) AS bytes FROM squads, blobs')).toEqual({
    concurrency: 9,
    bytes: 9_000_000,
  })
})

test('nothing goes ahead before its commit is on disk, and nothing changes after a failed sync', async () => {
  const crew = await openCrew()
  const { world } = crew
  world.extras.push(settings)
  world.boot()
  await crew.pass(0)
  const { engine, host } = world
  let disk = Promise.withResolvers()
  world.syncDisk = () => disk.promise

  const ended = []
  const all = [
    crew.tool('assign', { name: 'ann', task: 'Port it' }),
    engine.saveFirst(1, setSlots(3)),
    settings.globalCommands[0].run(engine, { burst_ms: 100 }),
  ].map((work, index) => work.then(() => ended.push(index)))
  await world.settle()
  while (host.pending.length > 0) await Promise.resolve(host.pending.shift()()).then(() => world.settle())
  expect(crew.task(1).status).toBe('running')
  expect([ended, world.promptOf(crew.sessionOf('ann'))]).toEqual([[], undefined])
  disk.resolve()
  await Promise.all(all)
  expect(crew.lastRead('ann')).toContain('Port it')

  disk = Promise.withResolvers()
  const lost = engine.saveFirst(1, setSlots(4))
  disk.reject(new Error('EIO'))
  disk.promise.catch(() => {})
  await expect(lost).rejects.toThrow('Check the disk')
  expect(() => engine.transact(1, setSlots(5))).toThrow('Check the disk')
  expect(engine.problems()).toMatchObject([{ code: 'storage_failed' }])
})
