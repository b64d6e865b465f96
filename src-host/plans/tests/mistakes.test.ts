import { expect, test } from 'vitest'
import { openAsks } from '../../asks/asks.ts'
import { FEATURES } from '../../features.ts'
import { CHAT, openCrew } from '../../tests/crew.ts'

async function openPlanners() {
  const crew = await openCrew()
  const { world } = crew
  world.extras = FEATURES.filter(({ name }) => name === 'plans' || name === 'review')
  world.host.refreshCatalog = async () => {}
  world.boot()
  world.host.sessions.set(CHAT, { log: [], folder: world.folder })
  return {
    ...crew,
    plan: (action, fields, caller) => crew.tool('plan', { action, ...fields }, caller),
    plans: () => world.rows('SELECT id, task_count FROM plans'),
    asks: () => openAsks(world.view, 'person'),
    async report(name, summary, more) {
      const answer = await crew.tool('report', { status: 'done', summary, ...more }, name)
      await crew.endTurn(name)
      return answer
    },
  }
}

const BUILD = { key: 'build', title: 'Build', do: 'delegate' }
const HELPER = 'ann-helper-2'

/** Ann's mission is #1, and its one item, #2, runs on a helper. */
async function openMission() {
  const crew = await openPlanners()
  await crew.plan('mission', { assignee: 'ann', objective: 'Build it' })
  await crew.plan('draft', { tasks: [BUILD] }, 'ann')
  await crew.plan('authorise', { revision: 2 }, 'ann')
  await crew.endTurn('ann')
  expect(crew.task(2)).toMatchObject({ status: 'running', assignee: HELPER })
  return crew
}

test('a repeated call makes no second mission and no second plan', async () => {
  const crew = await openPlanners()
  const mission = { assignee: 'ann', objective: 'Build it' }
  await crew.plan('mission', mission)
  expect(await crew.plan('mission', mission)).toMatch(/^Error: .*#1/)

  const draft = { objective: 'Ship', tasks: [{ title: 'Pack' }] }
  expect(await crew.plan('draft', draft)).toContain('{"id":2,"revision":1}')
  expect(await crew.plan('draft', draft)).toContain('{"id":2,"revision":1}')
  expect(await crew.plan('draft', { ...draft, tasks: [{ title: 'Post' }] })).toContain('{"id":3,"revision":1}')
})

test("a draft that leaves out the id does not leave the person's plan waiting", async () => {
  const crew = await openPlanners()
  await crew.person('plan_goal', { objective: 'Ship' })
  const tasks = [{ title: 'Pack' }]
  for (const objective of [undefined, 'Ship the shop'])
    expect(await crew.plan('draft', { objective, tasks })).toMatch(/^Error: .*"id": 1/)
  await crew.plan('draft', { id: 1, tasks })
  await crew.plan('draft', { objective: 'Another', tasks })
  expect(crew.plans()).toEqual([1, 2].map((id) => ({ id, task_count: 1 })))
})

test('another letter case, JSON text and a needless id or revision mean what they say', async () => {
  const crew = await openPlanners()
  await crew.plan('Mission', { assignee: 'ANN', objective: 'Build it', budget: '{"requests":50}' })
  const tasks = [{ ...BUILD, do: 'Delegate', risk: 'LOW', write_scopes: '["src"]' }]
  expect(await crew.plan('DRAFT', { tasks, concurrency: '2' }, 'ann')).toContain('No errors')
  expect(await crew.plan('show', { revision: 2 }, 'ann')).toContain('"write_scopes":["src"]')
  await crew.plan('Authorize', { id: 1, revision: '2' }, 'ann')
  await crew.endTurn('ann')
  await crew.report(HELPER, 'Built.')
  expect(await crew.plan('verify', { id: 1, revision: 2, accept: ['BUILD'] }, 'ann')).toContain('squad_report')
  await crew.report('ann', 'It works.')
  expect(crew.task(1).status).toBe('done')
})

test('an owner can run the same plan again for a task that was not done, and for no other', async () => {
  const crew = await openMission()
  await crew.tool('task_update', { id: 2, action: 'cancel' })
  await crew.world.answer(crew.asks()[0], 1)
  await crew.pass(1_000)
  expect(crew.lastRead('ann')).toContain('Not done: #2')
  expect(await crew.plan('draft', { tasks: [BUILD] }, 'ann')).toContain('"revision":2')
  expect(await crew.plan('authorise', { revision: 2 }, 'ann')).toMatch(/^Authorised/)
  await crew.endTurn('ann')
  await crew.report(crew.task(3).assignee, 'Built.')
  expect(await crew.plan('authorise', { revision: 2 }, 'ann')).toMatch(/^Error: .*already authorised.*verify/)
})

test.each([
  ['has been closed', (crew) => crew.person('close', { name: 'ann' })],
  ['is paused for too long', (crew) => crew.person('stop', { name: 'ann' }).then(() => crew.pass(3_600_000))],
  ['has its turn stopped', (crew) => crew.endTurn('ann', { kind: 'stopped' })],
  ['is taken off it', (crew) => crew.tool('task_update', { id: 3, action: 'cancel' })],
  ['reports that it is blocked', (crew) => crew.report('ann', 'No idea.', { status: 'blocked' })],
])("a helper's question reaches the person when its owner %s", async (_case, disable) => {
  const crew = await openMission()
  await crew.tool('ask', { question: 'Tabs or spaces?' }, HELPER)
  await crew.endTurn(HELPER)
  expect(crew.lastRead('ann')).toContain('> Tabs or spaces?')
  expect(crew.asks()).toEqual([])

  await disable(crew)
  expect(crew.asks()).toMatchObject([{ asker: HELPER, question: 'Tabs or spaces?' }])
  expect(crew.task(3).status).toBe('cancelled')
  expect(crew.world.rows('SELECT text FROM notices WHERE urgent = 1')).toEqual([])
  await crew.person('ask_answer', { id: crew.asks()[0].id, answer: 'Tabs.' })
  expect(crew.lastRead(HELPER)).toContain('Tabs.')
})

test('a recipe leaves out links to the board, whose numbers mean other tasks elsewhere', async () => {
  const crew = await openPlanners()
  const command = (name) => crew.world.engine.parts('commands').find((known) => known.name === name)
  await crew.person('task_create', { tasks: [{ title: 'Earlier', status: 'backlog' }] })
  await crew.person('task_update', { id: 1, action: 'complete' })
  const tasks = [{ title: 'Pack' }, { title: 'Post', blocked_by: ['t1', 1] }]
  await crew.plan('draft', { objective: 'Ship', tasks })
  await crew.plan('preflight', { id: 1 })
  const stamp = { id: 1, revision: 1 }
  await crew.person('plan_approve', stamp)
  const { confirmation } = crew.world.engine.transact(1, (tx) => command('plan_confirm').run(tx, stamp))
  await crew.person('plan_run', { ...stamp, confirmation })
  await crew.person('task_update', { id: 2, action: 'cancel' })

  await crew.person('recipe_save', { run: 1, name: 'Shipping' })
  await crew.person('recipe_use', { id: 1 })
  expect(JSON.parse(await crew.plan('show', { id: 2, key: 't2' })).blocked_by).toEqual(['t1'])
})
