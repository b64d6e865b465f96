import { expect, onTestFinished, test } from 'vitest'
import { CHAT, openCrew } from './crew.ts'
import { World } from './world.ts'

test('a full disk refuses the command, shows in health, and loses nothing', async () => {
  const world = new World()
  onTestFinished(() => world.close())
  world.boot()
  await world.run('start', {})
  const draft = { title: 'Big', project: world.folder, description: 'x'.repeat(100_000) }
  await world.run('task_create', { tasks: [draft] })

  // SQLite then fails a write exactly as it does when the disk is full.
  world.store.db.exec('PRAGMA max_page_count = 1')
  expect(await world.run('task_create', { tasks: [draft, draft] })).toBe(false)
  expect(world.engine.problems()).toMatchObject([{ code: 'storage_failed', message: expect.stringContaining('disk') }])

  world.store.db.exec('PRAGMA max_page_count = 1000000')
  expect(await world.run('task_create', { tasks: [draft] })).toBe(true)
  expect(world.rows('SELECT id FROM tasks')).toEqual([{ id: 1 }, { id: 2 }])
  expect(world.engine.problems()).toEqual([])
})

test.each([
  ['before', 1],
  ['after', 0],
])('a crash %s DSH has saved the result of squad_wait loses no report and repeats none', async (moment, wakes) => {
  const crew = await openCrew()
  const { host } = crew.world
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  host.sessions.get(CHAT).busy = true
  await crew.tool('report', { status: 'done', summary: 'Ported.' }, 'ann')
  await crew.endTurn('ann')
  expect(await crew.tool('wait')).toContain('Ported.')
  if (moment === 'after') host.listener.stepStarted({ session: CHAT, caller: CHAT })

  crew.world.boot()
  await crew.pass(0)
  expect((host.logs.get(CHAT) ?? []).filter(({ text }) => text.includes('Ported.'))).toHaveLength(wakes)
})

test('a note outlives a refused command, is saved once, and is dropped if it throws', async () => {
  const { world } = await openCrew()
  const { engine } = world
  const slots = () => world.view.squad.concurrency
  const before = slots()
  const addSlot = (tx) => tx.db.run('UPDATE squads SET concurrency = concurrency + 1')
  const refuse = () => {
    throw new Error('Refused')
  }

  engine.noteWithNext(1, addSlot)
  expect(() => engine.transact(1, refuse)).toThrow('Refused')
  expect(slots()).toBe(before)
  expect(engine.transact(1, (tx) => tx.squad.concurrency)).toBe(before + 1)

  engine.noteWithNext(1, refuse)
  expect(() => engine.transact(1, () => {})).toThrow('Refused')
  engine.noteWithNext(1, addSlot)
  engine.close()
  expect(slots()).toBe(before + 2)
})
