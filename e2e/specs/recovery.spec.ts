import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { DshClient } from '../harness/client.ts'
import { call, expect, gate, httpError, NO_MODEL_RETRIES, report, say, test } from '../harness/fixtures.ts'
import { DshProcess, scriptedEnv, testPort } from '../harness/process.ts'
import { eventually, startSquad } from '../harness/squad.ts'

test.use({ dshOptions: { config: { tick_ms: 50, model_retries: 0 }, patches: [NO_MODEL_RETRIES] } })

const hang = () => ({ text: 'Working', holdUntil: gate() })
const heard = async (dsh, session, text) =>
  (await dsh.history(session, 'user/message')).filter(({ data }) => JSON.stringify(data.content).includes(text)).length
const nthRequest = (model, who, count) =>
  eventually(`request ${count} of ${who}`, () => model.requestsOf(who)[count - 1])

test('through three restarts only the interrupted task changes, in its own session, persona and model', async ({
  dsh,
  model,
}) => {
  test.slow()
  const busy = { name: 'busy', persona: 'Speak like a {{pirate}}.', model: 'deepseek-v4-pro' }
  const squad = await startSquad(dsh, model, { workers: [busy, 'asker', 'idle'] })
  const replies = { fails: httpError(400), asks: call('squad_ask', { question: 'Which?' }), finishes: report('Done.') }
  let mayFinish = false
  model.script(({ task }) =>
    task ? (replies[task.title] ?? (mayFinish ? report('At last.') : hang())) : say('Noted.'),
  )
  const task = (key, assignee, more = {}) => ({ key, assignee, write_scopes: [key], ...more })
  await squad.create(
    task('finishes', 'idle'),
    task('fails', 'idle'),
    task('asks', 'asker'),
    task('long', 'busy'),
    task('queued', 'asker'),
    task('parked', 'idle', { status: 'backlog' }),
    task('dropped', 'idle', { status: 'backlog' }),
  )
  await squad.command('task_update', { id: 'dropped', action: 'cancel' })
  await squad.until('asks', 'waiting')
  await squad.until('fails', 'failed')
  await nthRequest(model, 'busy', 1)
  await squad.untilWorker('idle', 'idle')
  const snapshot = async () => ({ board: await squad.board(), asks: await squad.asks() })
  const before = await snapshot()

  for (const [round, signal] of ['SIGKILL', 'SIGTERM', 'SIGKILL'].entries()) {
    await dsh.restart(signal)
    const request = await nthRequest(model, 'busy', round + 2)
    expect(request).toMatchObject({ model: 'deepseek-v4-pro', sessionId: model.requestsOf('busy')[0].sessionId })
    expect(request.system).toContain('Speak like a {{pirate}}.')
    expect(request.incoming).toContain('cut off by a restart')
    expect(await snapshot()).toEqual(before)
  }
  expect([model.requestsOf('idle').length, model.requestsOf('asker').length]).toEqual([2, 1])

  mayFinish = true
  await squad.command('stop', { scope: 'turn', name: 'busy' })
  expect((await squad.until('long', 'done')).attempts).toHaveLength(1)
})

test('five reloads during a turn leave one session and one attempt, and a longer crash loop ends in one ask', async ({
  dsh,
  model,
}) => {
  test.slow()
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(hang)
  const [id] = await squad.create({ key: 'long' })
  for (let reload = 1; reload <= 5; reload++) {
    await nthRequest(model, 'ann', reload)
    await dsh.reloadPlugin()
  }
  await nthRequest(model, 'ann', 6)
  expect(new Set(model.requestsOf('ann').map(({ sessionId }) => sessionId)).size).toBe(1)
  expect(await squad.task(id)).toMatchObject({ status: 'running', attempts: [{ outcome: null }] })

  await dsh.restart('SIGKILL')
  const ask = await squad.untilAsk({ kind: 'interrupted' })
  expect(model.requestsOf('ann')).toHaveLength(6)
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  await squad.answer(ask, 'continue')
  expect((await squad.until(id, 'done')).attempts).toHaveLength(1)
})

test('what was saved just before a crash happens once: an assignment, an answer, a cancellation', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['fresh', 'asker', 'doomed'] })
  model.script(({ worker, body }) => {
    if (worker === 'doomed') return hang()
    if (worker === 'asker' && !body.includes('Teal')) return call('squad_ask', { question: 'Colour?' })
    return worker ? report('Done.') : say('Noted.')
  })
  await squad.create(
    { key: 'asks', assignee: 'asker', write_scopes: ['a'] },
    { key: 'doomed', assignee: 'doomed', write_scopes: ['b'] },
  )
  const ask = await squad.untilAsk()
  await nthRequest(model, 'doomed', 1)
  // Loading a cold session takes long enough for the kill to come first.
  await dsh.restart()
  await nthRequest(model, 'doomed', 2)

  await Promise.all([
    squad.create({ key: 'new', assignee: 'fresh', write_scopes: ['c'] }),
    squad.answer(ask, 'Teal'),
    squad.command('task_update', { id: 'doomed', action: 'cancel' }),
  ])
  await dsh.restart('SIGKILL')

  const [created, asked] = [await squad.until('new', 'done'), await squad.until('asks', 'done')]
  expect(await heard(dsh, created.attempts[0].session_id, `Task #${created.id}:`)).toBe(1)
  expect(await heard(dsh, asked.attempts[0].session_id, 'Teal')).toBe(1)
  await squad.untilWorker('doomed', 'idle')
  expect(await squad.task('doomed')).toMatchObject({ status: 'cancelled', attempts: [{ outcome: 'cancelled' }] })
  expect(model.requestsOf('doomed')).toHaveLength(2)
})

test('an answer arrives once at a worker that is busy, paused or released from memory', async ({ dsh, model }) => {
  const names = ['busy', 'paused', 'released']
  const squad = await startSquad(dsh, model, { workers: names })
  const chatOver = gate()
  model.script(({ worker, incoming }) => {
    if (!worker) return say('Noted.')
    if (incoming.includes('How is it going')) return { text: 'Fine', holdUntil: chatOver }
    return incoming.includes('Teal') ? report('Done.') : call('squad_ask', { question: 'Colour?' })
  })
  await squad.create(...names.map((name) => ({ key: name, assignee: name, write_scopes: [name] })))
  const asks = await Promise.all(names.map((asker) => squad.untilAsk({ asker })))
  const sessions = (await squad.roster()).map(({ session_id }) => session_id)
  for (const session of sessions) await squad.untilAtRest(session)

  await dsh.prompt(sessions[0], 'How is it going?')
  await nthRequest(model, 'busy', 2)
  await squad.command('stop', { scope: 'worker', name: 'paused' })
  await dsh.advanceClock(11 * 60_000)
  await eventually('the idle worker to be released', async () => !(await dsh.isInMemory(sessions[2])))
  for (const ask of asks) await squad.answer(ask, 'Teal')

  await squad.until('released', 'done')
  await squad.until('busy', 'todo', 'worker_in_chat')
  await squad.until('paused', 'todo', 'worker_paused')
  chatOver.open()
  await squad.command('resume', { name: 'paused' })
  for (const [at, name] of names.entries()) {
    await squad.until(name, 'done')
    expect(await heard(dsh, sessions[at], 'Teal')).toBe(1)
  }
})

test('workers whose sessions open across a reload all start, and can all be released', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const names = Array.from({ length: 80 }, (_, index) => `w${index}`)
  await Promise.all(names.map((name) => squad.command('spawn', { name })))
  await dsh.reloadPlugin()
  await expect
    .poll(async () => (await squad.roster()).map(({ status }) => status), { timeout: 30_000 })
    .toEqual(names.map(() => 'idle'))

  await dsh.advanceClock(11 * 60_000)
  for (const { name, session_id } of await squad.roster())
    await eventually(`${name} to be released`, async () => !(await dsh.isInMemory(session_id)))
  expect(dsh.output).not.toContain('[squad]')
})

test('a worker that never reports is reminded once, across a restart too, and then parks with one ask', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(() => (model.requestsOf('ann').length === 2 ? hang() : say('I think that is all.')))
  const [id] = await squad.create({ key: 'quiet' })
  expect((await nthRequest(model, 'ann', 2)).incoming).toContain('ended without a report')

  await dsh.restart('SIGKILL')
  await squad.until(id, 'waiting', 'ask')
  await dsh.restart('SIGKILL')

  expect(await squad.asks()).toMatchObject([{ kind: 'silent', detail: 'I think that is all.' }])
  expect(await heard(dsh, model.requestsOf('ann')[0].sessionId, 'ended without a report')).toBe(1)
  expect(model.requestsOf('ann')).toHaveLength(3)
})

test('a permission request that a crash cut off is withdrawn, never granted', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const target = join(await dsh.project('elsewhere'), 'note.txt')
  const escalate = {
    command: `echo hi > '${target}'`,
    description: 'Write',
    sandbox_permissions: 'danger-full-access',
    justification: 'It is outside.',
  }
  model.script(({ worker }) => (worker ? call('bash', escalate) : say('Noted.')))
  await squad.create({ key: 'outside' })
  const first = await squad.untilAsk({ kind: 'permission' })

  await dsh.restart('SIGKILL')

  await nthRequest(model, 'ann', 2)
  const second = await squad.untilAsk({ kind: 'permission' })
  expect(second.id).not.toBe(first.id)
  await expect(squad.answer(first, 'allow')).rejects.toThrow('already withdrawn')
  expect(existsSync(target)).toBe(false)
})

test('a missing folder or a deleted session gives one ask, and nothing else is created', async ({ dsh, model }) => {
  const folder = await dsh.project('site')
  const squad = await startSquad(dsh, model, { workers: [{ name: 'homeless', project: folder }, 'lost'] })
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  await squad.create({ key: 'first', assignee: 'lost' })
  const { session_id } = (await squad.until('first', 'done')).attempts[0]
  await dsh.stop()
  await rm(folder, { recursive: true })
  const logs = await readdir(join(dsh.home, 'sessions'), { recursive: true })
  await rm(
    join(
      dsh.home,
      'sessions',
      logs.find((path) => path.endsWith(session_id)),
    ),
    { recursive: true },
  )
  await dsh.start()

  await squad.create({ key: 'a', assignee: 'homeless' }, { key: 'b', assignee: 'lost' })
  const stuck = [
    await squad.until('a', 'todo', 'worker_unavailable'),
    await squad.until('b', 'todo', 'worker_unavailable'),
  ]
  await dsh.reloadPlugin({ tick_ms: 10 })
  await new Promise((hundredTicks) => setTimeout(hundredTicks, 1_200))

  const asks = await squad.asks()
  expect(asks.map(({ detail }) => detail).toSorted()).toEqual([
    'Its DSH session has been deleted.',
    `The folder ${folder} is missing.`,
  ])
  expect([await squad.task('a'), await squad.task('b')]).toEqual(stuck)
  expect(existsSync(folder)).toBe(false)

  await mkdir(folder)
  for (const ask of asks) await squad.answer(ask, 'retry')
  await squad.until('a', 'done')
  await squad.until('b', 'done')
})

test('a new chat adopts a squad whose orchestrator is gone, needs the person for a live one, and knows it after compaction', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(({ incoming, isCompaction }) => {
    if (isCompaction) return say('We talked.')
    return incoming.includes('Take over') ? call('squad_start', { name: 'CREW' }) : say('Very well. '.repeat(400))
  })
  const orchestrator = async () => (await dsh.get('squads')).items[0].orchestrator_session_id
  const takeOver = async () => {
    const chat = await dsh.newChat(squad.folder)
    await dsh.prompt(chat, 'Take over.')
    const request = await nthRequest(model, chat, 2)
    await squad.untilAtRest(chat)
    return { chat, request }
  }

  const second = await takeOver()
  expect(second.request.incoming).toContain('The person has been asked')
  expect(await orchestrator()).toBe(squad.chat)
  await squad.answer(await squad.untilAsk({ kind: 'takeover' }), 'allow')
  expect((await nthRequest(model, second.chat, 3)).tools).toContain('squad_spawn')
  await squad.untilAtRest(second.chat)

  // After a restart the orchestrator is not in memory, but it still has work in hand.
  await squad.command('stop', { scope: 'worker', name: 'ann' })
  await squad.create({ key: 'held', assignee: 'ann' })
  await dsh.restart()
  expect((await takeOver()).request.incoming).toContain('The person has been asked')
  await squad.answer(await squad.untilAsk({ kind: 'takeover' }), 'deny')

  await squad.command('task_update', { id: 'held', action: 'park' })
  const third = await takeOver()
  expect(third.request.incoming).toContain('It has 1 workers')
  expect(await orchestrator()).toBe(third.chat)

  expect(await dsh.slash(third.chat, '/compact')).toMatchObject({ kind: 'success' })
  await dsh.prompt(third.chat, 'Where were we?')
  const after = await eventually('the next request', () =>
    model.requests.find(({ incoming }) => incoming.includes('Where were we')),
  )
  expect(after.body).not.toContain('Take over')
  expect(after.system).toContain('You orchestrate the squad "crew"')
})

test('a second DSH on the home only reads and says why, then takes over from a dead owner', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  await squad.create({ key: 'kept', status: 'backlog' })
  const second = new DshClient(await testPort())
  const process = new DshProcess({ home: dsh.home, port: second.port, env: scriptedEnv(model.url), onOutput() {} })
  try {
    await process.ready
    const create = () => second.command('task_create', { tasks: [{ title: 'More', status: 'backlog' }] })
    expect(await second.get('health')).toMatchObject({
      ok: false,
      read_only: true,
      problems: [{ message: expect.stringContaining('Another DSH') }],
    })
    expect((await second.get('board')).items).toHaveLength(1)
    await expect(create()).rejects.toMatchObject({ code: 'read_only' })

    await dsh.kill()
    await expect.poll(() => second.get('health')).toMatchObject({ ok: true, read_only: false })
    await create()
    expect((await second.get('board')).items).toHaveLength(2)
  } finally {
    await process.stop()
  }
})

test('a newer or damaged database and a bad config are reported, and leave DSH running and the file untouched', async ({
  dsh,
  model,
}) => {
  await startSquad(dsh, model)
  await dsh.reloadPlugin({ concurrency: 'many' })
  expect((await dsh.get('health')).problems).toMatchObject([
    { code: 'bad_config', message: expect.stringContaining('concurrency') },
  ])
  await dsh.reloadPlugin({ concurrency: 2 })

  const file = join(dsh.home, 'squad/squad.db')
  const spoilers = {
    'newer Squad'() {
      const db = new DatabaseSync(file)
      db.exec("UPDATE schema_versions SET version = 999 WHERE part = 'core'")
      db.close()
    },
    damaged: async () => writeFile(file, (await readFile(file)).fill(7, 4096, 40_960)),
  }
  for (const [cause, spoil] of Object.entries(spoilers)) {
    await dsh.stop()
    await spoil()
    const bytes = await readFile(file)
    await dsh.start()

    expect(await dsh.get('health')).toMatchObject({
      ok: false,
      problems: [{ message: expect.stringContaining(cause) }],
    })
    await expect(dsh.get('squads')).rejects.toMatchObject({ status: 503 })
    const chat = await dsh.newChat(await dsh.project('notes'))
    await dsh.prompt(chat, 'Hello')
    await nthRequest(model, chat, 1)
    expect((await readFile(file)).equals(bytes)).toBe(true)
  }
})
