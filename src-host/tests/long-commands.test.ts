import { expect, test } from 'vitest'
import { createTask } from '../board/create.ts'
import { wholeTurn } from '../engine/event-loop.ts'
import { updateSquad } from '../engine/writes.ts'
import { openCrew } from './crew.ts'

/** Starts a command that adds three tasks, each too slowly to share a turn with the next. */
function addSlowly(world, { refuse = false } = {}) {
  const progress = { steps: 0 }
  function* work(tx) {
    while (progress.steps < 3) {
      createTask(tx, { title: 'Port it', write_scopes: [`part-${tx.squad.last_task_id}`] })
      // Leaves a remembered answer that is not yet true.
      world.engine.view(1)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
      yield void progress.steps++
    }
    if (refuse) throw new Error('Refused')
  }
  return { progress, answer: world.engine.transactInTurns(() => 1, work, { kind: 'person' }) }
}

const statuses = (world) => world.rows('SELECT status FROM tasks ORDER BY id').map(({ status }) => status)

test('a long command gives DSH turns, and what it frees starts before its answer', async () => {
  const { world } = await openCrew()
  const seen = []
  void world.engine.until(() => void seen.push(statuses(world)[0]))
  const { progress, answer } = addSlowly(world)
  expect(progress.steps).toBe(1)
  await wholeTurn()
  expect(progress.steps).toBe(2)
  await answer
  expect(statuses(world)).toEqual(['running', 'running', 'todo'])
  expect(seen).not.toContain('todo')
})

const LOOKS = {
  'a query': (world) => statuses(world).length,
  'a remembered read': (world) => world.view.squad.last_task_id,
  'a transaction': (world) => world.engine.transact(1, (tx) => tx.squad.last_task_id),
}

test.each(Object.keys(LOOKS))('%s during a pause sees all of the command or none of it', async (name) => {
  const { world } = await openCrew()
  const refused = addSlowly(world, { refuse: true })
  expect(LOOKS[name](world)).toBe(0)
  await expect(refused.answer).rejects.toThrow('Refused')

  const { progress, answer } = addSlowly(world)
  expect(LOOKS[name](world)).toBe(3)
  await answer
  expect(progress.steps).toBe(3)
  expect(statuses(world)).toHaveLength(3)
})

test('a transaction that interrupts a long command finds it settled', async () => {
  const { world } = await openCrew()
  const { answer } = addSlowly(world)
  expect(world.engine.transact(1, () => statuses(world))).toEqual(['running', 'running', 'todo'])
  await answer
})

test.each([false, true])('what is left for later during a pause is saved after it (refused: %s)', async (refuse) => {
  const { world } = await openCrew()
  const { progress, answer } = addSlowly(world, { refuse })
  world.engine.noteWithNext(1, (tx) => updateSquad(tx, { objective: 'Noted' }))
  const job = world.engine.keepBooks(1, (tx) => tx.squad.last_task_id)
  const command = world.engine.line.join([].values(), async () => progress.steps)
  await wholeTurn()
  expect(progress.steps).toBe(2)
  await answer.catch(() => {})
  expect(await job).toBe(refuse ? 0 : 3)
  expect(await command).toBe(3)
  expect(world.view.squad.objective).toBe('Noted')
})

test('a reload during a pause keeps the command', async () => {
  const { world } = await openCrew()
  const { answer } = addSlowly(world)
  world.boot()
  await answer
  expect(statuses(world)).toHaveLength(3)
})
