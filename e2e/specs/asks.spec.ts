import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { bash, call, eventually, expect, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

const occurrences = (text, part) => text.split(part).length - 1

test("a worker's questions reach the person, and each answer reaches it once", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const questions = [
    { id: 'size', question: 'Which size?', options: [{ label: 'Small' }, { label: 'Large' }] },
    { id: 'name', question: 'Which name?' },
  ]
  model.cue(ann, () => call('squad_ask', { question: 'Which colour?', options: ['Red', 'Teal'] }))
  model.cue(ann, () => call('ask_user_question', { questions }))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [id, dependent] = await squad.create({ key: 'paint' }, { key: 'frame', blocked_by: ['paint'] })

  const colour = await squad.untilAsk({ question: 'Which colour?' })
  expect(colour).toMatchObject({ to: 'person', asker: 'ann', options: ['Red', 'Teal'], free_text: true })
  expect(colour).toMatchObject({ task: { id }, holds_up: [dependent] })
  await squad.until(id, 'waiting', 'ask')
  const [guess] = await squad.orchestrate(call('squad_answer', { id: colour.id, answer: 'Red' }))
  expect(guess.isError).toBe(true)
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => squad.answer(colour, 'Deep ochre')))
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)

  const size = await squad.untilAsk({ question: 'Which size?' })
  expect(size).toMatchObject({ asker: 'ann', options: ['Small', 'Large'] })
  await squad.answer(size, 'Large')
  await squad.answer(await squad.untilAsk({ question: 'Which name?' }), 'Quince')

  await squad.until(dependent, 'done')
  const [, second, third, last, ...more] = model.requestsOf('ann')
  expect(second.incoming).toContain('Deep ochre')
  expect(third.incoming).toMatch(/Large.*Quince/s)
  expect([occurrences(last.body, 'Deep ochre'), occurrences(last.body, 'Quince')]).toEqual([1, 1])
  expect(more).toEqual([])
})

test('dismissing a question invents no answer, and the task can be resumed', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  model.cue(ann, () => call('squad_ask', { question: 'Delete it all?', options: ['Yes', 'No'] }))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [id] = await squad.create({ key: 'clean' })
  const ask = await squad.untilAsk()

  await squad.command('ask_dismiss', { id: ask.id })
  await squad.until(id, 'backlog', 'dismissed')
  await squad.untilWorker('ann', 'idle')
  await expect(squad.answer(ask, 'Yes')).rejects.toMatchObject({ status: 409 })
  expect(model.requestsOf('ann')).toHaveLength(1)

  await squad.command('task_update', { id, action: 'reopen' })
  await squad.until(id, 'done')
})

test('a permission request shows the worker, task and exact command, and only allowing it runs it', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const outside = await dsh.project('outside')
  const touch = (file) => `touch '${join(outside, file)}'`
  const escalate = { sandbox_permissions: 'danger-full-access', justification: 'The file is outside my folder.' }
  model.cue(ann, () => bash(touch('unasked')))
  model.cue(ann, () => bash(touch('denied'), escalate))
  model.cue(ann, () => bash(touch('allowed'), escalate))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [id] = await squad.create({ key: 'publish' })

  const first = await squad.untilAsk({ kind: 'permission' })
  expect(first).toMatchObject({ to: 'person', asker: 'ann', task: { id }, detail: touch('denied'), free_text: false })
  await squad.until(id, 'waiting', 'ask')
  expect(await squad.orchestrate(call('squad_answer', { id: first.id, answer: 'allow' }))).toMatchObject([
    { isError: true },
  ])
  await expect(squad.answer(first, 'maybe')).rejects.toMatchObject({ status: 400 })
  await squad.answer(first, 'deny')
  await squad.answer(await squad.untilAsk({ detail: touch('allowed') }), 'allow')

  await squad.until(id, 'done')
  expect(['unasked', 'denied', 'allowed'].filter((file) => existsSync(join(outside, file)))).toEqual(['allowed'])
  expect(await squad.asks()).toEqual([])
})

test('a partial report waits on the orchestrator, and what it leaves unanswered passes to the person', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  model.cue(ann, () => report('Two of three files are ported.', 'partial'))
  model.cue(ann, () => call('squad_ask', { question: 'Keep the old API?', to: 'orchestrator' }))
  model.cue(squad.chat, async () => {
    const { id } = await squad.untilAsk({ to: 'orchestrator' })
    await squad.until('release', 'todo', 'dependencies')
    return call('squad_answer', { id, answer: 'Port the third as well.' })
  })
  model.script(({ worker }) => (worker ? report('Done.') : say('I have no idea.')))
  await squad.create({ key: 'port' }, { key: 'release', blocked_by: ['port'] })

  await eventually('the question', () =>
    model.requestsOf(squad.chat).some((r) => r.incoming.includes('Keep the old API?')),
  )
  expect(model.requestsOf(squad.chat)[0].incoming).toMatch(/^> Two of three files are ported\./m)
  expect(model.requestsOf('ann')[1].incoming).toContain('Port the third as well.')

  await dsh.advanceClock(11 * 60_000)
  await squad.answer(await squad.untilAsk({ question: 'Keep the old API?', to: 'person' }), 'No')
  await squad.until('release', 'done')
})

test("the orchestrator's own questions and permission requests are in Ask me too", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const heard = () => model.requestsOf(squad.chat)
  const questions = [{ id: 'day', question: 'Which day?', options: [{ label: 'Monday' }, { label: 'Friday' }] }]
  model.cue(squad.chat, () => call('squad_ask', { question: 'Ship it?' }))
  model.cue(squad.chat, () => call('ask_user_question', { questions }))
  model.cue(squad.chat, () =>
    bash('echo shipped', { sandbox_permissions: 'danger-full-access', justification: 'To ship.' }),
  )
  await dsh.prompt(squad.chat, 'Get ready to ship.')

  await squad.answer(await squad.untilAsk({ question: 'Ship it?', asker: 'orchestrator' }), 'By all means')
  await squad.answer(await squad.untilAsk({ question: 'Which day?', asker: 'orchestrator' }), 'Friday')
  await squad.answer(await squad.untilAsk({ detail: 'echo shipped', asker: 'orchestrator' }), 'allow')

  await eventually('the last step', () => heard()[3])
  await squad.untilAtRest(squad.chat)
  expect(
    heard()
      .slice(1)
      .map(({ incoming }) => incoming),
  ).toEqual(['By all means', 'Friday', 'shipped'].map((text) => expect.stringContaining(text)))
  expect(occurrences(heard()[3].body, 'By all means')).toBe(1)
  expect(await squad.asks()).toEqual([])
})

test('the question of an orchestrator that Squad itself woke outlasts a reload', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  await squad.orchestrate(call('squad_status'))
  await dsh.restart()
  model.cue(squad.chat, () => call('ask_user_question', { questions: [{ id: 'day', question: 'Which day?' }] }))
  const [id] = await squad.create({ key: 'news' })
  await squad.command('task_update', { id, action: 'complete' })
  const ask = await squad.untilAsk({ question: 'Which day?' })

  await dsh.reloadPlugin()
  await squad.answer(ask, 'Friday')
  await eventually('the answer', () => model.requestsOf(squad.chat).at(-1).incoming.includes('Friday'))
})

test("a task's asks are withdrawn when it is cancelled or moved, and a late answer changes nothing", async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann', 'bob'] })
  const { session_id: ann } = await squad.worker('ann')
  model.cue(ann, () => bash('touch ran', { sandbox_permissions: 'danger-full-access', justification: 'Needed.' }))
  model.cue(ann, () => call('squad_ask', { question: 'Which way?' }))
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const [risky, unclear] = await squad.create({ key: 'risky', assignee: 'ann' }, { key: 'unclear', assignee: 'ann' })

  const permission = await squad.untilAsk({ kind: 'permission' })
  await squad.command('task_update', { id: risky, action: 'cancel' })
  await expect(squad.answer(permission, 'allow')).rejects.toMatchObject({ status: 409 })

  const question = await squad.untilAsk({ kind: 'question' })
  await squad.command('task_move', { id: unclear, assignee: 'bob' })
  await expect(squad.answer(question, 'Left')).rejects.toMatchObject({ status: 409 })

  expect((await squad.until(unclear, 'done')).assignee).toBe('bob')
  expect(existsSync(join(squad.folder, 'ran'))).toBe(false)
  expect(model.requestsOf('ann')).toHaveLength(2)
  expect(await squad.asks()).toEqual([])
})

test("an answer in DSH's own prompt counts once and clears Ask me, and Stop there parks the task", async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const outside = await dsh.project('outside')
  const touch = (file) =>
    bash(`touch '${join(outside, file)}'`, { sandbox_permissions: 'danger-full-access', justification: `For ${file}.` })
  const button = (name) => page.getByRole('button', { name, exact: true })
  const openChat = async (sessionId) => {
    await page.goto(dsh.routeUrl('health'))
    await page.evaluate((chat) => localStorage.setItem('dsh.sessions.current', chat), JSON.stringify({ sessionId }))
    await page.goto(dsh.url)
  }
  const decide = async (file, choice) => {
    await expect(page.getByText(`For ${file}.`).first()).toBeVisible()
    await button(choice).click()
  }
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))

  await test.step("the orchestrator's question", async () => {
    const questions = [{ id: 'day', question: 'Which day?', options: [{ label: 'Monday' }, { label: 'Friday' }] }]
    model.cue(squad.chat, () => call('ask_user_question', { questions }))
    await dsh.prompt(squad.chat, 'Pick a day.')
    const ask = await squad.untilAsk({ question: 'Which day?' })
    await openChat(squad.chat)
    await page.getByRole('radio', { name: 'Friday' }).click()
    await button('Submit').click()
    const reply = await eventually('the answer', () => model.requestsOf(squad.chat)[1])
    expect(reply.toolResults).toMatchObject([{ isError: false, text: expect.stringContaining('Friday') }])
    await expect(squad.answer(ask, 'Monday')).rejects.toMatchObject({ status: 409 })
  })

  await test.step("a worker's permission requests", async () => {
    for (const file of ['denied', 'allowed', 'elsewhere']) model.cue(ann, () => touch(file))
    await squad.create({ key: 'publish' })
    await squad.until('publish', 'waiting', 'ask')
    await openChat(ann)
    await decide('denied', 'Reject')
    await squad.untilAsk({ detail: touch('allowed').calls[0].args.command })
    await decide('allowed', 'Allow once')
    const last = await squad.untilAsk({ detail: touch('elsewhere').calls[0].args.command })
    await expect(button('Allow once')).toBeVisible()
    await squad.answer(last, 'deny')
    await squad.until('publish', 'done')
    await expect(button('Allow once')).toBeHidden()
  })

  await test.step('Stop, while another task has the only slot', async () => {
    await squad.command('configure', { concurrency: 1 })
    await squad.command('spawn', { name: 'bob', access: 'read-only' })
    model.cue(ann, () => touch('stopped'))
    model.cue((await squad.untilWorker('bob', 'idle')).session_id, () => hang())
    await squad.create({ key: 'risky', assignee: 'ann' }, { key: 'long', assignee: 'bob' })
    await squad.until('long', 'running')
    await dsh.cancel(ann)
    await squad.until('risky', 'backlog', 'stopped')
  })
  expect(readdirSync(outside)).toEqual(['allowed'])
  expect(await squad.asks()).toEqual([])
})
