import { call, eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

const squadTools = ({ tools }) => tools.filter((name) => name.startsWith('squad_'))

test('/squad costs no request; a fork is an ordinary chat, and another chat takes over if the person agrees', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, {
    name: 'night-shift',
    folder: await dsh.project('api'),
    workers: ['ann'],
  })
  expect(model.requests).toEqual([])
  expect((await dsh.get('squads')).items).toMatchObject([{ name: 'night-shift', orchestrator_session_id: squad.chat }])
  const nextRequest = async (session) => {
    await squad.untilAtRest(session)
    const before = model.requestsOf(session).length
    await dsh.prompt(session, 'Hello')
    const request = await eventually('a request', () => model.requestsOf(session)[before])
    await squad.untilAtRest(session)
    return request
  }

  const orchestrator = await nextRequest(squad.chat)
  const tools = 'spawn assign task_create task_list task_update status collect answer wait stop close'.split(' ')
  expect(squadTools(orchestrator)).toEqual(expect.arrayContaining(tools.map((name) => `squad_${name}`)))
  expect(orchestrator.system).toContain('night-shift')

  const { session_id: ann } = await squad.worker('ann')
  const worker = await nextRequest(ann)
  expect(squadTools(worker)).toEqual(expect.arrayContaining(['squad_tasks', 'squad_report', 'squad_ask']))
  for (const tool of ['squad_start', 'squad_spawn', 'squad_task_update']) expect(worker.tools).not.toContain(tool)
  expect((await dsh.slash(ann, '/squad mine')).kind).toBe('error')

  for (const sessionId of [squad.chat, ann]) {
    const fork = await nextRequest((await dsh.rpc('session.fork', { sessionId })).sessionId)
    expect(squadTools(fork)).toEqual(['squad_start'])
    expect(fork.system).not.toContain('night-shift')
  }

  const successor = await dsh.newChat(squad.folder)
  model.cue(successor, () => call('squad_start', { name: 'night-shift' }))
  await nextRequest(successor)
  await squad.answer(await squad.untilAsk({ kind: 'takeover' }), 'allow')
  await eventually('the news of the takeover', () => model.requestsOf(successor)[2])
  expect(squadTools(await nextRequest(successor))).toContain('squad_spawn')
  expect(squadTools(await nextRequest(squad.chat))).toEqual(['squad_start'])
  expect(await squad.roster()).toMatchObject([{ name: 'ann', session_id: ann }])
})

test.describe(() => {
  // The burst lasts until the test moves the clock.
  const burst_ms = 5 * 60_000
  test.use({ dshOptions: { config: { burst_ms } } })

  test('a burst of reports causes one wake, and the status of 500 tasks stays small', async ({ dsh, model }) => {
    const workers = ['ann', 'bob', 'cat', 'dan']
    const squad = await startSquad(dsh, model, { workers })
    const burst = gate()
    model.script(async ({ worker }) =>
      worker ? (await burst, report(`${worker} is stuck.`, 'blocked')) : say('Noted.'),
    )
    const title = 'A title that runs on and on. '.repeat(10)
    await squad.create(...Array.from({ length: 500 }, (_, index) => ({ title, write_scopes: [`file-${index}`] })))
    await eventually('every worker to start', () => model.requests.length === workers.length)

    burst.open()
    for (const asker of workers) await squad.untilAsk({ asker })
    expect(model.requestsOf(squad.chat)).toEqual([])
    await dsh.advanceClock(burst_ms)
    const wake = await eventually('the wake', () => model.requestsOf(squad.chat)[0])
    for (const worker of workers) expect(wake.incoming).toContain(`${worker} is stuck.`)

    const [status, page] = await squad.orchestrate(call('squad_status'), call('squad_task_list'))
    expect(status.text).toContain('496 todo')
    expect(status.text.length).toBeLessThan(4_000)
    expect(page.text.length).toBeLessThan(8_000)
    expect(page.text).toContain('cursor')
    expect(model.requestsOf(squad.chat)).toHaveLength(3)
  })
})

test('squad_wait returns at once with nothing to wait for, when the person types, and when the board drains', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const heard = () => model.requestsOf(squad.chat)
  const finish = gate()
  const summary = `Found the leak. ${'Details. '.repeat(400)}The very end.`
  model.script(async ({ worker }) => (worker ? (await finish, report(summary)) : say('Noted.')))
  const untilWaiting = (calls) =>
    eventually('the wait', async () => (await dsh.history(squad.chat, 'tool/call')).length === calls)

  expect(await squad.orchestrate(call('squad_wait'))).toMatchObject([{ isError: false }])

  await squad.create({ key: 'leak' })
  const interrupted = squad.orchestrate(call('squad_wait'))
  await untilWaiting(2)
  await dsh.prompt(squad.chat, 'One more thing')
  expect(await interrupted).toMatchObject([{ isError: false }])
  await eventually("the person's message", () => heard().at(-1).incoming.includes('One more thing'))

  const drained = squad.orchestrate(call('squad_wait'))
  await untilWaiting(3)
  finish.open()
  expect((await drained)[0].text).toContain('Found the leak.')

  await dsh.advanceClock(60_000)
  const [collected] = await squad.orchestrate(call('squad_collect', { ids: [1] }))
  expect(collected.text).toContain('The very end.')
  expect(heard().filter(({ incoming }) => incoming.includes('Found the leak.'))).toHaveLength(2)
})

test('stopping a worker parks its task; closing it archives its session and leaves no stray row', async ({
  dsh,
  model,
}) => {
  const project = await dsh.project('api')
  const squad = await startSquad(dsh, model, { workers: [{ name: 'ann', project }] })
  const { session_id: ann } = await squad.worker('ann')
  model.script(({ worker }) => (worker ? hang() : say('Noted.')))
  const [first] = await squad.create({ key: 'first', assignee: 'ann' })
  await eventually('the first task', () => model.requestsOf('ann')[0])

  expect(await squad.orchestrate(call('squad_stop', { name: 'ann' }))).toMatchObject([{ isError: false }])
  await eventually('the request to be dropped', () => model.requestsOf('ann')[0].signal.aborted)
  await squad.until(first, 'backlog', 'stopped')

  const [second] = await squad.create({ key: 'second', assignee: 'ann' })
  expect(await squad.orchestrate(call('squad_close', { name: 'ann' }))).toMatchObject([{ isError: false }])
  expect(await squad.roster()).toEqual([])
  expect(await squad.task(second)).toMatchObject({ assignee: null, wait_reason: { code: expect.any(String) } })
  await expect
    .poll(() => dsh.rpc('workspace.list'))
    .toMatchObject({ archivedSessionIds: [ann], items: [{ path: squad.folder }] })

  await squad.command('spawn', { name: 'ann', project })
  expect((await squad.worker('ann')).session_id).not.toBe(ann)
})

test('one step may spawn a dozen workers and give each a task; the concurrency limit holds', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const names = Array.from({ length: 12 }, (_, index) => `w${index}`)
  const finish = gate()
  model.script(async ({ worker }) => (worker ? (await finish, report('Done.')) : say('Noted.')))

  const results = await squad.orchestrate(
    ...names.flatMap((name) => [
      call('squad_spawn', { name, access: 'read-only' }),
      call('squad_assign', { name, task: `Review part ${name}` }),
    ]),
  )
  expect(results.map(({ isError }) => isError)).toEqual(Array(24).fill(false))
  await expect
    .poll(async () => (await squad.board()).items.map(({ wait_reason }) => wait_reason?.code).filter(Boolean))
    .toEqual(Array(4).fill('concurrency'))

  finish.open()
  await expect.poll(async () => (await squad.board()).counts.done).toBe(12)
  for (const name of names) expect(model.requestsOf(name)).toMatchObject([{ task: { title: `Review part ${name}` } }])
})

test('a paused squad makes no request, only the person lifts their pause, and the same attempt goes on', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.cue((await squad.worker('ann')).session_id, () => hang())
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [id] = await squad.create({ key: 'work' })
  const first = await eventually('the task', () => model.requestsOf('ann')[0])

  await squad.command('stop', { scope: 'squad' })
  await eventually('the request to be dropped', () => first.signal.aborted)
  expect(await squad.orchestrate(call('squad_resume'))).toMatchObject([{ isError: true }])
  await squad.until(id, 'todo', 'squad_paused')
  expect(model.requestsOf('ann')).toHaveLength(1)

  await squad.command('resume')
  expect((await squad.until(id, 'done')).attempts).toHaveLength(1)
})

test("the person's Stop ends squad_wait, and the results still arrive once", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const finish = gate()
  model.cue(squad.chat, () => call('squad_wait'))
  model.script(async ({ worker }) => (worker ? (await finish, report('Found the leak.')) : say('Noted.')))
  await squad.create({ key: 'leak' })
  await dsh.prompt(squad.chat, 'Wait for it.')
  await eventually('the wait', async () => (await dsh.history(squad.chat, 'tool/call'))[0])

  await dsh.cancel(squad.chat)
  await squad.untilAtRest(squad.chat)
  finish.open()

  const wake = await eventually('the wake', () => model.requestsOf(squad.chat)[1])
  expect(wake.body.split('Found the leak.')).toHaveLength(2)
  expect(dsh.output).not.toContain('[squad]')
})

test('a chat in code mode runs a squad from its programs, and asks the person from one', async ({ dsh, model }) => {
  const workspaceId = await dsh.addWorkspace(await dsh.project('api'))
  const { sessionId: chat } = await dsh.rpc('session.create', { workspaceId, agentPreset: 'code' })
  const program = (code) => call('run_code', { description: 'Run the squad', code })
  model.script(({ worker }) => (worker ? report('Ported.') : say('Noted.')))
  model.cue(chat, () => program("return await tools.squad_start({ name: 'crew' })"))
  model.cue(chat, () =>
    program(`await tools.squad_spawn({ name: 'ann' })
      await tools.squad_task_create({ tasks: [{ title: 'Port it' }] })
      return await tools.squad_wait({})`),
  )
  model.cue(chat, () => program("return await tools.squad_ask({ question: 'Ship it?' })"))
  await dsh.prompt(chat, 'Use a squad.')

  const ask = await eventually('the question', async () => (await dsh.get('asks').catch(() => ({}))).items?.[0])
  const [, started, waited] = model.requestsOf(chat)
  expect(started.tools).toEqual(['run_code'])
  expect(started.system).toContain('squad_task_create')
  expect(waited.toolResults).toMatchObject([{ isError: false, text: expect.stringContaining('Ported.') }])
  expect(model.requestsOf('ann')[0].tools).toContain('squad_report')

  await dsh.command('ask_answer', { id: ask.id, answer: 'Tomorrow' })
  await eventually('the answer', () => model.requestsOf(chat).find(({ incoming }) => incoming.includes('Tomorrow')))
  expect(model.requestsOf(chat)).toHaveLength(4)
})
