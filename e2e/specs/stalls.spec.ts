import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import {
  bash,
  call,
  eventually,
  expect,
  gate,
  hang,
  NO_MODEL_RETRIES,
  report,
  say,
  startSquad,
  test,
} from '../harness/fixtures.ts'

// A retry waits for the test to move the clock.
const config = { tick_ms: 50, burst_ms: 50, retry_delay_ms: 60_000 }
test.use({ dshOptions: { patches: [NO_MODEL_RETRIES], config } })

test('a broken stream shows on the card, is retried twice, then fails the task and is told once', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(({ worker }) => (worker ? { text: 'Half a', breaks: true } : say('Noted.')))
  const [id, dependent] = await squad.create({ key: 'flaky' }, { key: 'after', blocked_by: ['flaky'] })

  for (const retry of [1, 2]) {
    await expect
      .poll(async () => (await squad.task(id)).wait_reason)
      .toMatchObject({ code: 'retrying', retry, of: 2, error: expect.stringMatching(/\w/) })
    await dsh.advanceClock(5 * 60_000)
  }
  await squad.until(id, 'failed', 'failed')
  await squad.until(dependent, 'todo', 'prerequisite_ended')
  await eventually('the wake', () => model.requestsOf(squad.chat)[0])
  await squad.untilAtRest(squad.chat)
  expect(model.requestsOf('ann')).toHaveLength(3)
  const [ask, ...others] = await squad.asks()
  expect(others).toEqual([])

  model.script(({ worker }) => (worker ? report(`Mended.`) : say('Noted.')))
  await squad.answer(ask, 'retry')
  await eventually('the digest', () =>
    model.requestsOf(squad.chat).some(({ incoming }) => incoming.includes('Mended.')),
  )
  expect(model.requestsOf(squad.chat).map(({ incoming }) => incoming.includes('Mended.'))).toEqual([false, true])
})

test('a turn that ends with no report gets one reminder, then goes to the person with its last words', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(({ worker, incoming }) => {
    if (!worker) return say('Noted.')
    return incoming.includes('Just report it') ? report('Reported.') : say('I think that is everything.')
  })
  const [id] = await squad.create({ key: 'quiet' })

  const ask = await squad.untilAsk({ to: 'person' })
  expect(ask).toMatchObject({ task: { id }, detail: 'I think that is everything.' })
  await squad.until(id, 'waiting', 'ask')
  expect(
    model
      .requestsOf('ann')
      .map(({ incoming }) => incoming.includes('squad_report'))
      .slice(1),
  ).toEqual([true])

  await squad.answer(ask, 'Just report it')
  await squad.until(id, 'done')
  expect(model.requestsOf('ann')).toHaveLength(3)
})

test("nothing is dispatched during the person's turn in a worker's chat, and their Stop parks the task", async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const answered = gate()
  model.cue(ann, () => ({ text: 'Hello.', holdUntil: answered }))
  model.cue(ann, () => hang())
  model.cue(ann, () => say('It was going well.'))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))

  await dsh.prompt(ann, 'Hello there')
  await squad.untilWorker('ann', 'chatting')
  const [id] = await squad.create({ key: 'work' })
  await squad.until(id, 'todo', 'worker_in_chat')
  answered.open()
  expect((await eventually('the task', () => model.requestsOf('ann')[1])).task.id).toBe(id)

  await dsh.cancel(ann)
  expect((await squad.until(id, 'backlog')).wait_reason).toEqual({ code: 'stopped', by: 'person' })
  await dsh.advanceClock(60 * 60_000)
  await dsh.prompt(ann, 'How was it going?')
  await eventually('the chat', () => model.requestsOf('ann')[2])
  await squad.untilWorker('ann', 'idle')
  expect(await squad.asks()).toEqual([])
  expect((await squad.task(id)).status).toBe('backlog')

  await squad.command('task_update', { id, action: 'reopen' })
  await squad.until(id, 'done')
  expect(model.requestsOf('ann')).toHaveLength(4)
  const typed = (await dsh.history(ann, 'user/message')).filter(({ data }) => data.source.kind === 'user')
  expect(typed.map(({ data }) => data.content[0].text)).toEqual(['Hello there', 'How was it going?'])
})

test("the person's Stop parks the task though the model has yet to send a byte", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  model.cue(ann, () => gate())
  const [id] = await squad.create({ key: 'work' })
  await eventually('the task', () => model.requestsOf('ann')[0])

  await dsh.cancel(ann)
  expect((await squad.until(id, 'backlog')).wait_reason).toEqual({ code: 'stopped', by: 'person' })
  expect(model.requestsOf('ann')).toHaveLength(1)
})

test('what the person typed is still answered if Squad stops the worker while DSH compacts its chat', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  // DSH compacts before a step once the context is nearly full, if there is enough text to drop.
  model.cue(ann, () => ({ text: 'word '.repeat(200_000), usage: { prompt: 700_000, completion: 200_000 } }))
  model.cue(ann, () => gate())
  await dsh.prompt(ann, 'Tell me everything.')
  await eventually('the first answer', () => model.requestsOf(ann)[0]?.endedAt)
  await dsh.prompt(ann, 'And in short?')
  await eventually('the compaction', () => model.requestsOf(ann)[1]?.isCompaction)

  await squad.command('stop', { scope: 'turn', name: 'ann' })
  await eventually('the question', () => model.requestsOf(ann).some(({ incoming }) => incoming.includes('in short?')))
  await squad.untilAtRest(ann)
  const typed = (await dsh.history(ann, 'user/message')).filter(({ data }) => data.source.kind === 'user')
  expect(typed.map(({ data }) => data.content[0].text)).toEqual(['Tell me everything.', 'And in short?'])
})

test('talking to a worker in the middle of its task is no stall, and the task then goes on', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const typed = gate()
  model.cue(ann, async () => (await typed, bash('true')))
  model.cue(ann, () => say('Nearly there.'))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [id] = await squad.create({ key: 'work' })
  await eventually('the task', () => model.requestsOf('ann')[0])

  await dsh.prompt(ann, 'How far are you?', 'steer')
  typed.open()
  await eventually('the answer', () => model.requestsOf('ann')[1])
  await squad.untilAtRest(ann)
  expect(await squad.task(id)).toMatchObject({ wait_reason: { code: 'worker_in_chat' } })
  expect(model.requestsOf('ann')).toHaveLength(2)

  await dsh.advanceClock(2 * 60_000)
  expect((await squad.until(id, 'done')).attempts).toHaveLength(1)
})

test('a worker waiting on its own job is not silent, and cancelling a task ends its job', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const background = { run_in_background: true }
  model.cue(ann, () => bash('until [ -e go ]; do sleep 0.1; done', background))
  model.cue(ann, () => say('Waiting for the build.'))
  model.cue(ann, () => report('Built.'))
  model.cue(ann, () => bash('echo $$ > pid; while :; do sleep 0.1; done', background))
  model.script(() => say('Waiting.'))
  const [build, server] = await squad.create({ key: 'build' }, { key: 'server' })

  await squad.until(build, 'running', 'children')
  await dsh.advanceClock(5 * 60_000)
  await writeFile(join(squad.folder, 'go'), '')
  await squad.until(build, 'done')

  await squad.until(server, 'running', 'children')
  const pid = await eventually('the job', () => readFile(join(squad.folder, 'pid'), 'utf8').catch(() => ''))
  await squad.command('task_update', { id: server, action: 'cancel' })
  await expect(() => expect(() => process.kill(Number(pid), 0)).toThrow()).toPass()
  await squad.untilWorker('ann', 'idle')
  expect(model.requestsOf('ann')).toHaveLength(5)
  expect(await squad.asks()).toEqual([])
})

test("a worker waiting on its subagent is not silent; a drag or the person's Stop ends the subagent", async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann', 'bob'] })
  const [ann, bob] = (await squad.roster()).map(({ session_id }) => session_id)
  const delegate = () => call('subagent', { description: 'Help out', prompt: 'Help out.', run_in_background: true })
  const children = () => model.requests.filter(({ sessionId }) => ![ann, bob, squad.chat].includes(sessionId))
  const helped = gate()
  for (const step of [delegate, () => say('Waiting.'), () => report('Helped.'), delegate, () => say('Waiting.')])
    model.cue(ann, step)
  for (const step of [delegate, () => hang()]) model.cue(bob, step)
  model.script(({ sessionId }) => {
    if (sessionId === squad.chat) return say('Noted.')
    return children().length === 1 ? { text: 'Here you are.', holdUntil: helped } : hang()
  })
  const [first, second] = await squad.create({ key: 'first', assignee: 'ann' }, { key: 'second', assignee: 'ann' })

  await squad.until(first, 'running', 'children')
  helped.open()
  await squad.until(first, 'done')
  expect(model.requestsOf(ann)[2].incoming).toContain('Here you are.')

  await squad.until(second, 'running', 'children')
  const annsChild = await eventually("ann's subagent", () => children()[1])
  await squad.command('task_move', { id: second, assignee: 'bob' })
  await eventually("ann's subagent to end", () => annsChild.signal.aborted)

  const bobsChild = await eventually("bob's subagent", () => model.requestsOf(bob)[1] && children()[2])
  await dsh.cancel(bob)
  await eventually("bob's subagent to end", () => bobsChild.signal.aborted)
  await squad.until(second, 'backlog', 'stopped')
  await squad.untilWorker('bob', 'idle')
  expect([ann, bob].map((session) => model.requestsOf(session).length)).toEqual([5, 2])
})
