import { expect, test } from 'vitest'
import { CHAT, openCrew } from '../../tests/crew.ts'

const HOUR = 3_600_000

test('a repeated call sets one schedule, though "after" has come to a later moment', async () => {
  const crew = await openCrew()
  const call = { action: 'task', when: 'after 1h', text: 'Deploy', worker: 'ann' }
  await crew.tool('schedule', call)
  await crew.pass(5_000)
  expect(await crew.tool('schedule', call)).toMatch(/^Schedule 1,/)
  expect(await crew.tool('schedule', { ...call, when: 'after 2h' })).toMatch(/^Schedule 2,/)
  await crew.pass(HOUR)
  expect(crew.world.rows('SELECT title FROM tasks')).toEqual([{ title: 'Deploy' }])
})

test('an objective does not wait for a recurring task whose last one can never start', async () => {
  const crew = await openCrew()
  const chat = crew.world.host.sessions.get(CHAT)
  for (const name of ['ann', 'bo']) await crew.tool('close', { name })
  await crew.person('configure', { objective: 'Keep the build green' })
  chat.busy = true
  await crew.tool('schedule', { action: 'task', when: 'every 1h', text: 'Look at the build' })
  await crew.endTurn(CHAT)
  await crew.pass(HOUR / 2)
  expect(chat.log).toEqual([])
  for (let hour = 0; hour < 3; hour++) await crew.pass(HOUR)
  expect(chat.log).toMatchObject([
    { text: expect.stringMatching(/continuation 1 [^]*#1 Look at the build .*no writer/) },
  ])
})

test('the result says who gets a task, and what a cancelled release leaves behind', async () => {
  const crew = await openCrew()
  await crew.tool('task_create', { tasks: [{ title: 'Later', status: 'backlog' }] })
  expect(await crew.tool('schedule', { action: 'task', when: 'daily 9:00', text: 'Triage' })).toContain('any writer')
  await crew.tool('schedule', { action: 'release', when: 'after 1h', id: 1 })
  expect(await crew.tool('schedule', { action: 'cancel', id: 1 })).toMatch(/^Cancelled schedule 1, task .*"Triage"\.$/)
  expect(await crew.tool('schedule', { action: 'cancel', id: 2 })).toContain('#1 stays in the backlog')
})

test.each([
  [{ action: 'task', when: 'after 1h', id: 1 }, '"release"'],
  [{ action: 'task', when: 'every monday 9:00', text: 'Triage' }, '"weekly mon 09:00"'],
  [{ action: 'release', when: 'after 1h', id: 1 }, 'Stop it first'],
])('the mistake %j is answered with the call that works', async (call, advice) => {
  const crew = await openCrew()
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  expect(await crew.tool('schedule', call)).toContain(advice)
})
