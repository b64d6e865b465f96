import { call, eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 50, concurrency: 2 } } })

const plan = (action, fields = {}) => call('squad_plan', { action, ...fields })
const isHelper = ({ worker }) => worker?.includes('-helper')

test('two missions of four delegated items finish in two slots, across a crash', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['api', 'web'] })
  const keys = ['a', 'b', 'c', 'd']
  let mayFinish = 2
  model.script((request) => {
    const { worker, incoming } = request
    if (!worker) return say('Noted.')
    if (isHelper(request)) return mayFinish-- > 0 ? report(`${request.task.title} is built.`) : hang()
    if (incoming.includes('This is a mission')) {
      const tasks = keys.map((key) => ({
        key,
        title: `${worker} ${key}`,
        do: 'delegate',
        write_scopes: [`${worker}/${key}`],
      }))
      return plan('draft', { tasks })
    }
    const revision = /"revision":(\d+)/.exec(incoming)?.[1]
    if (revision) return plan('authorise', { revision: Number(revision) })
    return [plan('verify', { accept: keys }), report(`The ${worker} module works.`)]
  })
  await squad.command('stop', { scope: 'squad' })
  const mission = (name) => plan('mission', { assignee: name, objective: `Build ${name}`, write_scopes: [name] })
  await squad.orchestrate(mission('api'), mission('web'))
  expect((await squad.board()).items.map((card) => card.mission)).toEqual(['needs_plan', 'needs_plan'])
  await squad.command('resume')

  await eventually('two helpers to be mid-task', () => model.requests.filter(isHelper).length === 4)
  expect((await squad.board()).counts).toMatchObject({ done: 2, running: 2 })
  expect(await squad.task(1)).toMatchObject({
    status: 'todo',
    mission: 'running',
    wait_reason: { code: 'dependencies' },
  })
  await dsh.kill()
  mayFinish = Infinity
  await dsh.start()
  await squad.until(1, 'done')
  await squad.until(2, 'done')

  const tasks = await Promise.all((await squad.board()).items.map(({ id }) => squad.task(id)))
  expect(tasks.map(({ status }) => status)).toEqual(Array(10).fill('done'))
  expect(tasks.slice(2).map(({ attempts }) => attempts.length)).toEqual(Array(8).fill(1))
  const attempts = tasks.flatMap((task) => task.attempts)
  const liveAt = (at) => attempts.filter(({ started_at, ended_at }) => started_at <= at && at < ended_at).length
  expect(Math.max(...attempts.map(({ started_at }) => liveAt(started_at)))).toBe(2)
  // One request to draft, one to authorise, and one to verify and report.
  expect([model.requestsOf('api').length, model.requestsOf('web').length]).toEqual([3, 3])
  expect(model.requestsOf('api')[2].incoming).toContain('> api d is built.')
  for (const { tools } of model.requests.filter(isHelper)) expect(tools.join()).not.toMatch(/squad_plan|subagent/)
  await expect.poll(async () => (await squad.roster()).map(({ name }) => name)).toEqual(['api', 'web'])
  const digest = await eventually('the digest', () =>
    model.requestsOf(squad.chat).find((r) => r.incoming.includes('drained')),
  )
  expect(digest.incoming).toContain('The web module works.')
  expect(digest.incoming).not.toContain('is built')
})

test('an owner keeps to its mission, answers its helpers, and verifies their work', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.command('configure', { concurrency: 1 })
  const build = { key: 'build', title: 'Build', do: 'delegate' }
  const wire = { key: 'wire', title: 'Wire', do: 'self', blocked_by: ['build'] }
  const docs = { key: 'docs', title: 'Docs', do: 'delegate', write_scopes: ['src/docs/*.md'] }
  const authorised = gate()
  const owner = [
    report('I did it all myself.'),
    plan('draft', { tasks: [{ ...build, write_scopes: ['elsewhere'], budget: { requests: 99 } }, { title: 'Vague' }] }),
    plan('authorise', { revision: 2 }),
    plan('draft', { tasks: [build, wire] }),
    plan('authorise', { revision: 2 }),
    plan('authorise', { revision: 3 }),
    plan('authorise', { revision: 3 }),
    report('Use tabs.'),
    report('Wired.'),
    report('All done.'),
    plan('verify', { reject: { build: 'Add tests.' } }),
    [plan('verify', { accept: ['build'] }), plan('draft', { tasks: [build, wire, docs] })],
    authorised.then(() => plan('authorise', { revision: 4 })),
    [plan('verify', { accept: ['docs'] }), report('The module works.')],
    report('Done.'),
  ]
  model.script((request) => {
    if (!request.worker) return say('Noted.')
    if (!isHelper(request)) return owner.shift()
    return model.requests.filter(isHelper).length === 1
      ? call('squad_ask', { question: 'Tabs or spaces?' })
      : report('Built.')
  })
  const brief = { objective: 'Build the module', boundaries: 'No new dependencies', criteria: ['It works'] }
  await squad.orchestrate(
    plan('mission', { ...brief, assignee: 'ada', write_scopes: ['src/**'], budget: { requests: 50 } }),
  )

  await eventually('a revision that is not authorised', () => model.requestsOf('ada').length === 13)
  expect(await squad.task(1)).toMatchObject({ mission: 'needs_authorisation' })
  expect((await squad.board()).items.map(({ title }) => title)).not.toContain('Docs')
  authorised.open()
  expect(await squad.until(1, 'done')).toMatchObject({ result: 'The module works.' })

  const heard = model.requestsOf('ada').map(({ incoming }) => incoming)
  expect(heard[0]).toMatch(/No new dependencies[^]*It works/)
  expect(heard[1]).toContain('needs a plan first')
  expect(heard[2]).toMatch(/not within the mission's[^]*needs "do"[^]*add up to 99/)
  expect(heard[3]).toContain('fails preflight')
  expect(heard[5]).toContain('at revision 3, not 2')
  expect(heard[6]).toContain('> Tabs or spaces?')
  expect(heard[7]).toContain('already authorised')
  expect(heard[10]).toContain('Check build first')
  const helpers = model.requests.filter(isHelper)
  expect(helpers.map(({ task }) => task.title)).toEqual(['Build', 'Build', 'Build', 'Docs'])
  expect(helpers[0].incoming).toContain('Change only: src/**')
  expect(helpers[1].incoming).toContain('worker ada answered:\n> Use tabs.')
  expect(helpers[2].incoming).toContain('Add tests.')
  expect(await squad.asks()).toEqual([])

  const [ordinary] = await squad.create({ key: 'ordinary' })
  await squad.until(ordinary, 'done')
  expect(model.requestsOf('ada').at(-1).tools).not.toContain('squad_plan')
})
