import { expect, onTestFinished, test, vi } from 'vitest'
import { openAsks } from '../asks/asks.ts'
import { countTasks } from '../board/tasks.ts'
import { CHAT, openCrew } from './crew.ts'
import { World } from './world.ts'

/** Cancels the first of 450 tasks, and answers the ask about the rest. */
async function answerDeadEnd(prerequisiteOf, answer) {
  const world = new World()
  onTestFinished(() => world.close())
  world.boot()
  await world.run('start', {})
  const tasks = Array.from({ length: 450 }, (_, index) => ({
    key: `t${index}`,
    title: 'Step',
    project: world.folder,
    blocked_by: index === 0 ? [] : [`t${prerequisiteOf(index)}`],
  }))
  await world.run('task_create', { tasks })
  await world.run('task_update', { id: 1, action: 'cancel' })
  expect(await world.run('ask_answer', { id: openAsks(world.view, 'person')[0].id, answer })).toBe(true)
  return world
}

const untilSwept = (world) => vi.waitFor(() => expect(world.rows('SELECT kind FROM outbox')).toEqual([]), 20_000)

test('a long chain is cancelled to its end, through a restart, and leaves no ask', { timeout: 30_000 }, async () => {
  const world = await answerDeadEnd((index) => index - 1, 'cancel_dependents')
  await world.engine.until(() => countTasks(world.view).cancelled > 1)
  expect(countTasks(world.view).todo).toBeGreaterThan(0)
  world.boot()
  await untilSwept(world)
  expect(countTasks(world.view)).toMatchObject({ cancelled: 450, todo: 0 })
  expect(world.rows("SELECT DISTINCT actor FROM events WHERE type = 'task.cancelled'")).toEqual([{ actor: 'person' }])
  expect(openAsks(world.view, 'person')).toEqual([])
  expect(world.errors).toEqual([])
})

test('hundreds of tasks go ahead without the one that they waited for', { timeout: 30_000 }, async () => {
  const world = await answerDeadEnd(() => 0, 'skip')
  await untilSwept(world)
  expect(world.rows("SELECT count(*) AS ready FROM tasks WHERE status = 'todo' AND unmet = 0")).toEqual([
    { ready: 449 },
  ])
  expect(world.errors).toEqual([])
})

/** In a paused squad, cancels a task and then the 600 that wait for it. */
async function beginLongCancellation() {
  const crew = await openCrew()
  const { world, person } = crew
  const behind = Array.from({ length: 600 }, () => ({ title: 'Step', blocked_by: ['first'] }))
  await person('stop', { scope: 'squad' })
  await person('task_create', { tasks: [{ key: 'first', title: 'First' }, ...behind] })
  await person('task_update', { id: 1, action: 'cancel' })
  await world.run('ask_answer', { id: openAsks(world.view, 'person')[0].id, answer: 'cancel_dependents' })
  return crew
}

test('the orchestrator hears of a long cancellation once, when it is over', { timeout: 30_000 }, async () => {
  const { world, person, pass } = await beginLongCancellation()
  await person('resume')
  const { log } = world.host.sessions.get(CHAT)
  await vi.waitFor(() => pass(0).then(() => expect(log).toHaveLength(1)), 20_000)
  expect(log[0].text).toContain('The board has drained: 601 cancelled.')
  expect(log[0].text).toContain("Every task that waited for #1 was cancelled by the person. Don't redo it")
})

test('a cancellation that is cut short is not reported as whole', { timeout: 30_000 }, async () => {
  const { world, person } = await beginLongCancellation()
  await world.engine.until(() => countTasks(world.view).cancelled > 1)
  await person('task_update', { id: 1, action: 'reopen' })
  await untilSwept(world)
  expect(countTasks(world.view).todo).toBeGreaterThan(1)
  const news = world.rows('SELECT text FROM notices').map(({ text }) => text)
  expect(news.join()).not.toContain('Every task')
  expect(news.at(-1)).toContain('stopped when it was reopened')
})
