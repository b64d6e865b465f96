import { expect, test, vi } from 'vitest'
import { isFanningOut, SLICE } from '../board/fan-out.ts'
import { countTasks } from '../board/tasks.ts'
import { progressOf } from '../orchestrator/progress.ts'
import { squadExport } from '../transfer/export.ts'
import { openCrew } from './crew.ts'

const LAST = SLICE * 2 + 500

/** Task 1 is parked, and all the others wait for it. */
async function openHub(fields = {}) {
  const crew = await openCrew()
  await crew.person('task_create', { tasks: [{ title: 'Hub', status: 'backlog' }] })
  for (let left = LAST - 1; left > 0; left -= 1000) {
    const tasks = Array.from({ length: Math.min(left, 1000) }, () => ({ title: 'Spoke', blocked_by: [1], ...fields }))
    await crew.person('task_create', { tasks })
  }
  return crew
}

const update = (world, id, action, fields) => world.run('task_update', { id, action, ...fields })
const untilFannedOut = (world) => vi.waitFor(() => expect(isFanningOut(world.view)).toBe(false), 20_000)
const started = (world) => world.rows('SELECT task_id FROM attempts ORDER BY id').map(({ task_id }) => task_id)
const countsOfUnmet = (world) => world.rows('SELECT DISTINCT unmet FROM tasks WHERE id > 1')

test('thousands are released through a restart, and the most urgent starts first', { timeout: 30_000 }, async () => {
  const { world } = await openHub()
  await update(world, LAST, 'edit', { priority: 'urgent' })
  await update(world, 1, 'complete')
  expect([isFanningOut(world.view), progressOf(world.view)]).toEqual([true, 'moving'])
  world.boot()
  await untilFannedOut(world)
  expect(countsOfUnmet(world)).toEqual([{ unmet: 0 }])
  expect(started(world)).toEqual([LAST])
})

test('an export made meanwhile has the finished count', { timeout: 30_000 }, async () => {
  const { world } = await openHub({ status: 'backlog' })
  await update(world, 1, 'complete')
  expect(isFanningOut(world.view)).toBe(true)
  const { tables } = await (await squadExport.run(world.view, {})).json()
  expect(tables.tasks.filter(({ unmet }) => unmet === 0)).toHaveLength(LAST)
})

test('nothing starts on a task that is reopened while its dependents are released', { timeout: 30_000 }, async () => {
  const { world, person } = await openHub()
  await update(world, 1, 'complete')
  await update(world, 1, 'park')
  await untilFannedOut(world)
  expect(countsOfUnmet(world)).toEqual([{ unmet: 1 }])

  await person('stop', { scope: 'squad' })
  await update(world, 1, 'complete')
  await untilFannedOut(world)
  await update(world, 1, 'park')
  expect(isFanningOut(world.view)).toBe(true)
  await person('resume')
  await untilFannedOut(world)
  expect(countsOfUnmet(world)).toEqual([{ unmet: 1 }])
  expect(started(world)).toEqual([])
})

test('a closed worker’s thousands of tasks all go back to Unassigned', { timeout: 30_000 }, async () => {
  const { world } = await openHub({ assignee: 'ann' })
  await world.run('close', { name: 'ann' })
  expect(isFanningOut(world.view)).toBe(true)
  await untilFannedOut(world)
  expect(countTasks(world.view, null)).toMatchObject({ todo: LAST - 1 })
})

test('a new worker of that name inherits none of them, and keeps its own', { timeout: 30_000 }, async () => {
  const { world } = await openHub({ assignee: 'ann' })
  await world.run('close', { name: 'ann' })
  await world.run('spawn', { name: 'ann' })
  await update(world, LAST, 'assign', { assignee: 'ann' })
  await vi.waitFor(() => expect(world.rows("SELECT 1 FROM outbox WHERE lane LIKE 'index:%'")).toEqual([]), 20_000)
  await world.settle()
  expect(world.rows("SELECT id FROM tasks WHERE assignee = 'ann'")).toEqual([{ id: LAST }])
})

test('a recount outlasts a disk that is too full for it', { timeout: 30_000 }, async () => {
  const { world, pass } = await openHub({ status: 'backlog' })
  const { db } = world.store
  const column = db.column.bind(db)
  const full = vi.spyOn(db, 'column').mockImplementation((sql, ...params) => {
    if (sql.includes('SET unmet')) throw Object.assign(new Error('database or disk is full'), { errcode: 13 })
    return column(sql, ...params)
  })
  await update(world, 1, 'complete')
  const tries = () => full.mock.calls.filter(([sql]) => sql.includes('SET unmet')).length
  await vi.waitFor(() => pass(5000).then(() => expect(tries()).toBeGreaterThan(6)), 10_000)
  full.mockRestore()
  await pass(5000)
  await untilFannedOut(world)
  expect(countsOfUnmet(world)).toEqual([{ unmet: 0 }])
})
