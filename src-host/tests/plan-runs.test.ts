import { expect, test } from 'vitest'
import { openDesk } from './desk.ts'

const [OLD_CARD, OLD_TASK, NEW_CARD] = [1, 2, 3]
const RETRY = { run: 1, action: 'retry', task: OLD_TASK }

/** Revision 1 of a plan has run to its end, and revision 2 is running. */
async function openSecondRun() {
  const desk = await openDesk()
  const { engine, folder, run, get } = desk
  engine.host.refreshCatalog = async () => {}
  await run('spawn', { name: 'ann', project: folder })

  async function start(draft, title) {
    const { id, revision } = await run('plan_save', { ...draft, tasks: [{ title, assignee: 'ann' }] })
    const stamp = { id, revision }
    await run('plan', { action: 'preflight', ...stamp })
    for (const warning of (await get('plans/:id', { id })).preflight.warnings)
      await run('plan_accept', { ...stamp, warning: warning.id })
    await run('plan_approve', stamp)
    await run('plan_run', { ...stamp, confirmation: (await run('plan_confirm', stamp)).confirmation })
  }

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
