import { expect, test, vi } from 'vitest'
import { SLICE } from '../board/fan-out.ts'
import { progressOf } from '../orchestrator/progress.ts'
import { closeWorker } from '../roster/close.ts'
import { saveProject } from '../roster/projects.ts'
import { openWorkers as workersOf } from '../roster/workers.ts'
import { openDesk } from './desk.ts'

const [OLD_CARD, OLD_TASK, NEW_CARD] = [1, 2, 3]
const RETRY = { run: 1, action: 'retry', task: OLD_TASK }

/** Revision 1 of a plan has run to its end, and revision 2 is running. */
async function openSecondRun() {
  const desk = await openDesk()
  const { folder, run, get } = desk
  await run('spawn', { name: 'ann', project: folder })

  const start = (draft, title) => desk.runPlan({ ...draft, tasks: [{ title, assignee: 'ann' }] })
  await start({ objective: 'Ship' }, 'Pack')
  await run('task_update', { id: OLD_TASK, action: 'complete' })
  await start({ id: 1, revision: 1 }, 'Pack better')
  const states = async () => (await get('plans/:id', { id: 1 })).runs.map(({ state }) => state).toReversed()
  expect(await states()).toEqual(['done', 'running'])
  return { ...desk, states }
}

test.each([
  ['retrying its task', ({ run }) => run('plan_recover', { ...RETRY, confirmed: [OLD_TASK] })],
  ['the preview of a rework', ({ get }) => get('runs/:run/recovery', { ...RETRY, action: 'rework' })],
  ['reopening its task', ({ run }) => run('task_update', { id: OLD_TASK, action: 'reopen' })],
  ['parking its task', ({ run }) => run('task_update', { id: OLD_TASK, action: 'park' })],
  ['reopening its card', ({ run }) => run('task_update', { id: OLD_CARD, action: 'reopen' })],
])('a run that is over stays over while its plan has another: %s is refused', async (_case, act) => {
  const desk = await openSecondRun()
  const refusal = await act(desk).catch((error) => error)
  expect(await desk.states()).toEqual(['done', 'running'])
  expect(refusal).toMatchObject({ code: 'conflict', message: expect.stringContaining(`running as #${NEW_CARD}`) })
})

test('once the other run is over, a retry brings the old one back, and the plan shows as running', async () => {
  const { run, get, states } = await openSecondRun()
  await run('task_update', { id: NEW_CARD, action: 'cancel' })
  await run('plan_recover', { ...RETRY, confirmed: [OLD_TASK] })
  expect(await states()).toEqual(['running', 'cancelled'])
  expect(await get('plans/:id', { id: 1 })).toMatchObject({ state: 'running' })
  await expect(run('task_update', { id: NEW_CARD, action: 'reopen' })).rejects.toThrow(`running as #${OLD_CARD}`)
})

test('a wide run adds its workers a few at a time, up to the free slots, and none for a task that would clash', async () => {
  const { engine, folder, db, run, runPlan } = await openDesk()
  await run('configure', { concurrency: 12 })
  const tasks = Array.from({ length: 30 }, (_, index) => ({
    title: `Part ${index}`,
    role: 'builder',
    project: folder,
    write_scopes: [`part-${index >> 1}`],
  }))
  const staffed = () => db.column('SELECT title FROM tasks WHERE assignee IS NOT NULL ORDER BY id')
  await runPlan({ objective: 'Ship', roles: [{ name: 'builder' }], tasks })
  expect(staffed().length).toBeLessThan(12)
  for (let ticks = 0; ticks < 5; ticks++) engine.ticker.tick()
  expect(staffed()).toEqual(Array.from({ length: 12 }, (_, index) => `Part ${index * 2}`))
})

test('a run too wide to judge whole is moving while its first workers start', async () => {
  const { engine, folder, run, runPlan } = await openDesk()
  await run('configure', { concurrency: 100 })
  engine.transact(1, (tx) => saveProject(tx, folder, { consent: 'allow' }))
  const part = (_, index) => ({ title: 'Part', role: 'builder', project: folder, write_scopes: [`part-${index}`] })
  await runPlan({ objective: 'Ship', roles: [{ name: 'builder' }], tasks: Array.from({ length: 280 }, part) })
  expect(progressOf(engine.view(1))).toBe('moving')
})

test('a run adds no worker until a recount has reached every task', { timeout: 30_000 }, async () => {
  const { engine, folder, db, run, create, runPlan } = await openDesk()
  await create([{ title: 'Hub' }])
  for (let count = 0; count <= SLICE; count += 1000)
    await create(Array.from({ length: 1000 }, () => ({ title: 'Spoke', blocked_by: [1] })))
  await run('stop', { scope: 'squad' })
  const tasks = [{ title: 'Part', role: 'builder', project: folder }]
  await runPlan({ objective: 'Ship', roles: [{ name: 'builder' }], tasks })
  const workers = () => db.value('SELECT count(*) FROM workers')

  await engine.outbox.holdDuring(async () => {
    await run('task_update', { id: 1, action: 'complete' })
    await run('resume')
    expect(workers()).toBe(0)
  })
  await vi.waitFor(() => expect(workers()).toBe(1), 20_000)
  expect(db.column('SELECT DISTINCT unmet FROM tasks')).toEqual([0])
})

test('cancelling a large run cancels every task, and adds no worker meanwhile', { timeout: 30_000 }, async () => {
  const { folder, db, run, get, runPlan } = await openDesk()
  await run('stop', { scope: 'squad' })
  const part = (_, index) => ({ title: 'Part', role: 'builder', project: folder, write_scopes: [`part-${index}`] })
  await runPlan({ objective: 'Ship', roles: [{ name: 'builder' }], tasks: Array.from({ length: 200 }, part) })
  await Promise.all([run('task_update', { id: 1, action: 'cancel' }), run('resume')])
  await vi.waitFor(async () => expect((await get('plans/:id', { id: 1 })).runs[0].state).toBe('cancelled'), 20_000)
  expect(db.column('SELECT DISTINCT status FROM tasks')).toEqual(['cancelled'])
  expect(db.value('SELECT count(*) FROM workers')).toBe(0)
})

/** More workers than a run closes at once. */
async function openStaffedRun() {
  const desk = await openDesk()
  const { engine, folder, db, run, runPlan } = desk
  await run('configure', { concurrency: 30 })
  const part = (_, index) => ({ title: 'Part', role: 'builder', project: folder, write_scopes: [`part-${index}`] })
  await runPlan({ objective: 'Ship', roles: [{ name: 'builder' }], tasks: Array.from({ length: 25 }, part) })
  for (let ticks = 0; ticks < 7; ticks++) engine.ticker.tick()
  const openWorkers = () => db.value('SELECT count(*) FROM workers WHERE closed_at IS NULL')
  expect(openWorkers()).toBe(25)
  return { ...desk, openWorkers }
}

test('a cancelled run closes all its workers', async () => {
  const { run, openWorkers } = await openStaffedRun()
  await run('task_update', { id: 1, action: 'cancel' })
  await expect.poll(openWorkers).toBe(0)
})

test("when all of a run's workers are closed at once, their tasks are parked and none is added", async () => {
  const { engine, db, openWorkers } = await openStaffedRun()
  engine.transact(1, (tx) => workersOf(tx).forEach((worker) => closeWorker(tx, worker)))
  expect(db.column('SELECT DISTINCT status FROM tasks')).toEqual(['backlog'])
  expect(openWorkers()).toBe(0)
})
