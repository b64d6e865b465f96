import { expect, test } from 'vitest'
import { putInReview } from '../board/actions.ts'
import { enqueue } from '../engine/writes.ts'
import { CHAT, openCrew } from './crew.ts'

const countTasks = (crew) => crew.world.rows('SELECT id FROM tasks').length

test('a repeated call does not double the work, and the same brief can still go to several workers', async () => {
  const crew = await openCrew()
  const tasks = [{ title: 'Port it', description: 'All of it' }]
  await crew.tool('task_create', { tasks })
  expect(await crew.tool('task_create', { tasks })).toMatch(/^Error: .*#1/)
  for (const name of ['ann', 'bo']) expect(await crew.tool('assign', { name, task: 'Read it' })).toMatch(/^Created/)
  expect(await crew.tool('assign', { name: 'ANN', task: 'Read it' })).toMatch(/^Error: .*#2/)
  expect(countTasks(crew)).toBe(3)

  await crew.tool('task_create', { tasks: [{ ...tasks[0], key: 'again' }] })
  await crew.person('task_create', { tasks })
  expect(countTasks(crew)).toBe(5)
})

test("a task's key given as an instruction makes no task", async () => {
  const crew = await openCrew()
  await crew.tool('task_create', { tasks: [{ key: 'api', title: 'Port the API' }] })
  expect(await crew.tool('assign', { name: 'bo', task: 'api' })).toContain('squad_task_update')
  expect(countTasks(crew)).toBe(1)
})

test('lists and numbers sent as JSON text, blank fields and another letter case mean what they say', async () => {
  const crew = await openCrew()
  const draft = { title: '["x"]', description: 'Keep', assignee: '', status: 'Backlog', write_scopes: '["src"]' }
  await crew.tool('task_create', { tasks: JSON.stringify([draft]) })
  expect(crew.task(1)).toMatchObject({ title: '["x"]', status: 'backlog', write_scopes: '["src"]' })

  const edit = { id: '1', action: 'EDIT', expected_revision: '1', title: '12', description: '', note: '' }
  expect(await crew.tool('task_update', edit)).toMatch(/^#1 12 /)
  expect(crew.world.rows('SELECT description FROM task_texts')).toEqual([{ description: 'Keep' }])
  expect(await crew.tool('task_create', { tasks: '[{"title":' })).toMatch(/tasks must be of type array/)
  expect(await crew.tool('task_create', { tasks: [{ title: '' }] })).toMatch(/title must not be empty/)
})

test('resuming a worker whose task was stopped says how to resume the task', async () => {
  const crew = await openCrew()
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  await crew.tool('stop', { name: 'ann' })
  expect(await crew.tool('resume', { name: 'ann' })).toContain('reopen')
})

test('a task that goes back to a worker who has left still starts', async () => {
  const crew = await openCrew()
  const draft = (assignee) => ({ title: assignee, assignee, status: 'backlog', write_scopes: [assignee] })
  await crew.tool('task_create', { tasks: [draft('ann'), draft('bo')] })
  await crew.tool('task_update', { id: 1, action: 'complete' })
  crew.world.engine.transact(1, (tx) => putInReview(tx, crew.task(2)))
  for (const name of ['ann', 'bo']) await crew.tool('close', { name })
  for (const name of ['Ann', 'cy']) await crew.tool('spawn', { name })

  expect(await crew.tool('task_update', { id: 1, action: 'reopen' })).toContain('(running, Ann)')
  expect(await crew.tool('task_update', { id: 2, action: 'reopen' })).toContain('(running, cy)')
})

test('an effect whose result is refused, or that cannot be judged, runs a few times at most and holds up no other', async () => {
  const crew = await openCrew()
  const { engine, errors } = crew.world
  const broken = () => {
    throw new Error('Broken')
  }
  let runs = 0
  const effects = [
    { kind: 'unjudged', check: broken },
    { kind: 'refused', run: async () => (runs++, broken) },
  ]
  engine.parts('effects').push(...effects)
  engine.transact(1, (tx) => effects.forEach((effect) => enqueue(tx, effect, {}, { lane: effect.kind })))
  for (let tick = 0; tick < 10; tick++) await crew.pass(5_000)
  expect(runs).toBe(4)
  expect(new Set(errors.splice(0).map(({ message }) => message))).toEqual(new Set(['Broken']))
})

test('an orchestrator that forgets a task it claimed is reminded once, and one that completes it is not', async () => {
  const crew = await openCrew()
  const { host } = crew.world
  const chat = host.sessions.get(CHAT)
  for (const [id, actions] of [
    [1, ['claim', 'complete']],
    [2, ['claim']],
  ]) {
    chat.busy = true
    await crew.tool('task_create', { tasks: [{ title: 'Decide', persona: 'nobody' }] })
    for (const action of actions) await crew.tool('task_update', { id, action })
    await crew.endTurn(CHAT)
  }
  await crew.endTurn(CHAT)
  await crew.pass(60_000)
  expect(chat.log.map(({ text }) => text.match(/You claimed #\d/g))).toEqual([['You claimed #2']])
})

test('steering or messaging a worker that waits for an answer names the ask', async () => {
  const crew = await openCrew()
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  await crew.tool('ask', { question: 'Which?', to: 'orchestrator' }, 'ann')
  expect(await crew.tool('assign', { name: 'ann', task: 'The blue one', mode: 'steer' })).toContain('answer ask 1')
  expect(await crew.tool('message', { to: 'ann', text: 'The blue one' })).toContain('answer ask 1')
})
