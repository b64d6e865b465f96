import { expect, onTestFinished, test } from 'vitest'
import { FEATURES } from '../features.ts'
import { anyRow } from '../store/remembered.ts'
import { migrationsOf } from '../store/schema.ts'
import { Store } from '../store/store.ts'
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

test('news is told again if a Stop throws away the result of the squad_wait that carried it', async () => {
  const crew = await openCrew()
  const { listener, sessions } = crew.world.host
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  sessions.get(CHAT).busy = true
  await crew.tool('report', { status: 'done', summary: 'Ported.' }, 'ann')
  await crew.endTurn('ann')
  expect(await crew.tool('wait')).toContain('Ported.')
  listener.callFinished({ session: CHAT, caller: CHAT, tool: 'squad_wait', arguments: {}, failed: true, result: '' })
  listener.stepStarted({ session: CHAT, caller: CHAT })
  expect(await crew.tool('wait')).toContain('Ported.')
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

test('changes that share a commit keep their order, and one that throws fails alone', async () => {
  const { world } = await openCrew()
  const { engine } = world
  const setSlots = (slots, then = () => {}) =>
    engine.keepBooks(1, (tx) => {
      const before = tx.squad.concurrency
      tx.db.run('UPDATE squads SET concurrency = ?', slots)
      then(engine.view(1))
      return before
    })
  const refuse = ({ squad }) => {
    throw new Error(`Refused ${squad.concurrency}`)
  }

  const shared = Promise.allSettled([setSlots(5), setSlots(6, refuse), setSlots(7)])
  expect(engine.transact(1, (tx) => tx.squad.concurrency)).toBe(7)
  expect(await shared).toMatchObject([{ value: 2 }, { reason: { message: 'Refused 6' } }, { value: 5 }])

  world.store.db.exec('PRAGMA max_page_count = 1')
  const fill = () => engine.db.run('UPDATE squads SET objective = ?', 'x'.repeat(100_000))
  const full = { reason: { code: 'storage_failed' } }
  expect(await Promise.allSettled([setSlots(8), setSlots(9, fill)])).toMatchObject([full, full])
  expect(world.view.squad.concurrency).toBe(7)

  const last = setSlots(3)
  engine.close()
  expect([await last, world.view.squad.concurrency]).toEqual([7, 3])
})

test('the writer remembers no answer past a change or a rollback, and a reader remembers none', async () => {
  const { world } = await openCrew()
  const reader = new Store(world.folder, migrationsOf(FEATURES))
  onTestFinished(() => reader.close())
  const hasBo = anyRow('workers', "name = 'bo'")
  const answers = () => [world.store, reader].map(({ db }) => hasBo({ db, squad: { id: 1 } }))
  const rename = (tx) => tx.db.update('workers', { name: 'bo' }, { name: 'cy' })
  expect(answers()).toEqual([true, true])

  const renameAndRefuse = (tx) => {
    rename(tx)
    throw new Error(`Refused with ${answers()}`)
  }
  expect(() => world.engine.transact(1, renameAndRefuse)).toThrow('Refused with false,true')
  expect(answers()).toEqual([true, true])
  world.engine.transact(1, rename)
  expect(answers()).toEqual([false, false])
})
