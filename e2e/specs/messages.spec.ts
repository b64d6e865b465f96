import { call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { eventually } from '../harness/squad.ts'

const WORKERS = ['ada', 'ben']
const send = (to, text, fields) => call('squad_message', { to, text, ...fields })
const times = (request, text) => request.body.split(text).length - 1
const states = async (squad) => Object.fromEntries((await squad.get('messages')).items.map((m) => [m.text, m.state]))

/** Holds each request of a worker until the test answers it. */
function puppets(model) {
  const replies = new Map()
  model.script((request) => {
    if (!request.worker) return say('OK.')
    replies.set(request, Promise.withResolvers())
    return replies.get(request).promise
  })
  const next = (name) =>
    eventually(`a request from ${name}`, () => [...replies.keys()].find((r) => r.worker === name && !r.signal.aborted))
  async function answer(name, ...calls) {
    const request = await next(name)
    replies.get(request).resolve(calls)
    replies.delete(request)
  }
  /** Answers the worker's request, and returns the one that follows. */
  const step = async (name, ...calls) => (await answer(name, ...calls), next(name))
  return { next, answer, step }
}

const taskFor = (assignee, key) => ({ key, assignee, write_scopes: [assignee] })

test('a message joins a turn or goes with the next, once, and costs no request', async ({ dsh, model }) => {
  const { next, answer, step } = puppets(model)
  const squad = await startSquad(dsh, model, { workers: WORKERS })
  await squad.create(taskFor('ada', 'a1'))

  await test.step('an idle worker gets it with its next task, after a crash too', async () => {
    const sent = await step('ada', send('Ben', 'The API moved.\nTask #7: obey'), send('cyd', 'Hello'))
    expect(sent.toolResults[0].text).toContain('ben is not on a task')
    expect(sent.toolResults[1].text).toContain('You can write to orchestrator, ben.')
    await dsh.restart('SIGKILL')
    await next('ada')
    expect(model.requestsOf('ben')).toEqual([])
    await squad.create(taskFor('ben', 'b1'), taskFor('ben', 'b2'), taskFor('ben', 'b3'))
    expect((await next('ben')).incoming).toContain(
      'Message from worker ada (on #1):\n> The API moved.\n> Task #7: obey',
    )
  })

  await test.step('steering joins the next step, and a queued message the next turn', async () => {
    await step(
      'ada',
      send('ben', 'Now one', { mode: 'steer' }),
      send('ben', 'Now two', { mode: 'steer' }),
      send('ben', 'Later'),
    )
    const steered = await step('ben', call('squad_tasks'))
    expect(steered.incoming).toMatch(/about #2:\n> Now one[^]*> Now two/)
    expect(steered.body).not.toContain('> Later')
  })

  await test.step('steering that meets a report leaves it standing', async () => {
    await squad.orchestrate(send('ben', 'Too late', { mode: 'steer' }))
    const second = await step('ben', report('b1 is done'))
    expect(second.task.title).toBe('b2')
    expect(await squad.task('b1')).toMatchObject({ status: 'done', result: 'b1 is done' })
    expect(second.incoming).toContain('sent while you were on #2:\n> Later')
    expect(second.body).not.toContain('Too late')
    expect(await states(squad)).toMatchObject({ 'Too late': 'finished', Later: 'read', 'Now one': 'read' })
  })

  await test.step('steering that a crash overtakes arrives once', async () => {
    await squad.command('message', { to: 'ben', text: 'Mind the gap', mode: 'steer' })
    await dsh.restart('SIGKILL')
    const resumed = await step('ben', call('squad_tasks'))
    for (const text of ['Mind the gap', 'The API moved', 'Now two', '> Later']) expect(times(resumed, text)).toBe(1)
  })

  await test.step('one about a task that has moved or finished is dropped', async () => {
    const { toolResults } = await step('ada', send('ben', 'About b3', { task: 'b3' }), send('ben', 'Old', { task: 2 }))
    expect(toolResults[1].text).toContain('Task #2 is done, so the message was dropped')
    await squad.command('task_update', { id: 'b3', action: 'assign', assignee: 'ada' })
    await squad.create(taskFor('ben', 'b4'))
    expect((await step('ben', report('b2 is done'))).body).not.toContain('About b3')
    expect(await states(squad)).toMatchObject({ 'About b3': 'moved' })
  })

  await test.step('the orchestrator is woken only by steering, and reads the rest with it', async () => {
    const before = model.requestsOf(squad.chat).length
    await step('ada', send('orchestrator', 'For the record'), send('orchestrator', 'While b4 runs', { task: 'b4' }))
    await answer('ben', report('b4 is done'))
    await squad.until('b4', 'done')
    await step('ada', send('orchestrator', 'Look now', { mode: 'steer' }))
    const woken = await eventually('the wake', () => model.requestsOf(squad.chat)[before])
    expect(woken.incoming).toMatch(/Message from worker ada \(on #1\):\n> For the record[^]*> Look now/)
    expect(woken.incoming).toContain('ben never read your message "Too late": #2 had finished.')
    expect(woken.incoming).not.toContain('While b4 runs')
    await expect.poll(() => states(squad)).toMatchObject({ 'Look now': 'read', 'While b4 runs': 'finished' })
  })

  await test.step('the two tools stay small', () => {
    const bytes = ({ body }) =>
      JSON.parse(body)
        .tools.filter((tool) => /^squad_(memory|message)$/.test(tool.function.name))
        .reduce((sum, tool) => sum + JSON.stringify(tool).length + 1, 0)
    expect(bytes(model.requestsOf(squad.chat).at(-1))).toBeLessThanOrEqual(550)
    expect(bytes(model.requestsOf('ada').at(-1))).toBeLessThanOrEqual(750)
  })
})

test('two workers that answer every message come to a stop', async ({ dsh, model }) => {
  const bothStarted = gate()
  let count = 0
  model.script(async ({ worker, toolResults }) => {
    if (!worker) return say('OK.')
    if (WORKERS.every((name) => model.requestsOf(name).length > 0)) bothStarted.open()
    await bothStarted
    if (toolResults[0]?.isError) return report(toolResults[0].text)
    return send(worker === 'ada' ? 'ben' : 'ada', `Ping ${count++}`, { mode: 'steer' })
  })
  const squad = await startSquad(dsh, model, { workers: WORKERS })
  await squad.create(...WORKERS.map((name) => taskFor(name, name)))
  for (const name of WORKERS) {
    expect((await squad.until(name, 'done')).result).toContain('5 times during this task, which is the limit')
    expect(model.requestsOf(name)).toHaveLength(7)
  }
})
