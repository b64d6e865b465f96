import { call, expect, gate, httpError, NO_MODEL_RETRIES, report, say, startSquad, test } from '../harness/fixtures.ts'
import { eventually } from '../harness/squad.ts'

const DAY_MS = 24 * 60 * 60_000
const using = (prompt, completion = 0, cacheHit = 0) => ({ usage: { prompt, completion, cacheHit } })
let looks = 0
/** A call that differs each time, so that it is work and not a loop. */
const look = () => call('glob', { pattern: `*.${looks++}` })

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 0 }, patches: [NO_MODEL_RETRIES] } })

test("a limit crossed in step 3 of a long turn allows no step 4, and the worker's work and messages are kept", async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.command('limits_set', { task: { tokens: 2_500, cost: 0.01 } })
  model.script(({ worker }) => {
    if (!worker) return say('Noted.')
    return [model.requestsOf('ada').length < 5 ? look() : report('Done'), using(900, 100)]
  })
  await squad.create({ key: 'long' }, { key: 'next' })

  const ask = await squad.untilAsk({ kind: 'spend_limit' })
  const ada = await squad.worker('ada')
  await squad.untilAtRest(ada.session_id)
  expect(model.requestsOf('ada')).toHaveLength(3)
  expect(ask).toMatchObject({ params: { scope: 'task', quantity: 'tokens', used: 3_000, limit: 2_500 } })
  expect(await squad.task('long')).toMatchObject({
    status: 'todo',
    tokens: 3_000,
    wait_reason: { code: 'spend_limit' },
  })
  expect(ada).toMatchObject({ spend: { requests: 3, tokens: 3_000, cost: null }, context_tokens: 900 })

  await test.step('the orchestrator sees why, and has no way round it', async () => {
    const [status, answer] = await squad.orchestrate(
      call('squad_status'),
      call('squad_answer', { id: ask.id, answer: 'raise' }),
      call('squad_assign', { name: 'ada', task: 'Mind the gap', mode: 'steer' }),
    )
    expect(status.text).toMatch(/Spent today: \d+ requests, .* tokens, cost unknown/)
    expect(status.text).toContain('Task #1 has used 3K of 2.5K tokens')
    expect(answer.isError).toBe(true)
    expect(model.requestsOf(squad.chat)[0].tools.filter((name) => /limit|price/.test(name))).toEqual([])
    expect(await squad.asks()).toHaveLength(1)
    expect(model.requestsOf('ada')).toHaveLength(3)
  })

  await squad.answer(ask, 'raise')
  expect((await squad.until('long', 'done')).attempts).toHaveLength(1)
  expect(model.requestsOf('ada')[3].incoming).toContain('Mind the gap')
  expect(model.requestsOf('ada')[3].toolResults).toHaveLength(1)
  await squad.until('next', 'done')
  expect(await squad.asks()).toEqual([])
})

test('the orchestrator stops mid-turn too, can still be talked to within bounds, and goes on the next day', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.command('limits_set', { squad: { tokens: 25_000 } })
  model.script(() => [look(), using(10_000)])
  await dsh.prompt(squad.chat, 'Look at fifty things.')
  const ask = await squad.untilAsk({ kind: 'spend_limit' })
  await squad.untilAtRest(squad.chat)
  expect(model.requests).toHaveLength(3)
  expect(ask.params).toMatchObject({ scope: 'squad', quantity: 'tokens' })
  await squad.create({ key: 'later' })
  await squad.until('later', 'todo', 'spend_limit')

  await dsh.prompt(squad.chat, 'What happened?')
  await eventually('an answer', () => model.requests[3])
  await squad.untilAtRest(squad.chat)
  expect(model.requests).toHaveLength(3 + 5)
  expect(await squad.asks()).toEqual([expect.objectContaining({ id: ask.id })])
  await squad.answer(ask, 'keep')
  await squad.command('limits_set', { task: { requests: 200 } })
  expect(await squad.asks()).toEqual([])

  model.script(({ worker }) => [worker ? report('Done') : say('Going on.'), using(100)])
  await dsh.advanceClock(DAY_MS)
  await squad.until('later', 'done')
  const wake = await eventually('a wake', () => model.requestsOf(squad.chat)[8])
  expect(wake.incoming.match(/cut short/g)).toHaveLength(1)
})

test('the ledger survives a crash, weighs cache reads apart, and never calls the unknown zero', async ({
  dsh,
  model,
}) => {
  await dsh.command('start', { name: 'solo' })
  const spend = () => dsh.get('spend')
  const asks = async () => (await dsh.get('asks')).items
  await dsh.command('spawn', { name: 'ada', project: await dsh.project('solo') })
  await dsh.command('limits_set', { worker: { tokens: 10_000 } })
  const [provider, modelName] = (await dsh.get('roster')).items[0].model.split('/')
  const prices = [{ provider, model: modelName, input: 2, output: 10, cache_read: 0.1 }]
  // 99% of the prompt is cached: 500 + 4,950 + 550 is 60% of the limit.
  model.script(() => [report('Done'), using(50_000, 550, 49_500)])
  await dsh.command('task_create', { tasks: [{ title: '=1+1, "first"' }] })
  await expect.poll(async () => (await dsh.get('tasks/1')).status).toBe('done')
  const first = { requests: 1, input_tokens: 500, cache_read_tokens: 49_500, output_tokens: 550, tokens: 6_000 }
  expect((await spend()).total).toMatchObject({ ...first, cost: null, unpriced: 1 })
  expect((await dsh.get('prices')).prices).toEqual([])

  await dsh.command('prices_set', { prices })
  await expect.poll(async () => (await spend()).total.cost).toBe(0.01145)

  model.script(() => ({ text: 'Thinking', holdUntil: gate() }))
  await dsh.command('task_create', { tasks: [{ title: 'second' }] })
  await eventually('the second request', () => model.requests[1])
  await dsh.kill()
  model.script(() => [look(), using(5_000)])
  await dsh.start()

  const [ask] = await eventually('the trip', async () => ((await asks()).length > 0 ? asks() : undefined))
  expect(ask.params).toMatchObject({ scope: 'worker', key: 'ada', quantity: 'tokens', used: 11_000 })
  expect(ask.question).toContain('11K of 10K tokens')
  await expect.poll(async () => (await dsh.get('tasks/2')).wait_reason?.code).toBe('spend_limit')
  await dsh.restart()
  expect(model.requests).toHaveLength(3)
  expect(await asks()).toEqual([expect.objectContaining({ id: ask.id })])
  expect(await spend()).toMatchObject({
    total: { requests: 3, tokens: 11_000, unmetered: 1, cost: null, known_cost: 0.02145 },
    by_worker: [{ worker: 'ada', requests: 3 }],
    by_model: [{ model: `${provider}/${modelName}`, requests: 3 }],
    by_task: [
      { id: 1, cost: 0.01145 },
      { id: 2, requests: 2, cost: null },
    ],
  })
  const rows = (await (await fetch(dsh.routeUrl('spend/export'))).text()).trim().split('\r\n')
  expect(rows).toHaveLength(4)
  expect(rows[1]).toContain(`,"'=1+1, ""first""",`)
  expect(rows[1]).toMatch(/,500,550,49500,0,0\.011450000,USD$/)
  expect(rows[2]).toMatch(/(,unknown){5},USD$/)
})

test.describe('with two providers', () => {
  test.use({
    dshOptions: async ({ model }, provide) => {
      const other = { api: 'openai-completions', baseURL: model.url, apiKeyEnv: 'DEEPSEEK_API_KEY' }
      const providers = { other: { ...other, models: [{ id: 'spare' }] } }
      await provide({ config: { tick_ms: 50, burst_ms: 0 }, patches: [{ id: 'llm-pi-ai', config: { providers } }] })
    },
  })

  test("an empty quota pauses that provider's work under one ask, and it resumes unaided", async ({ dsh, model }) => {
    await expect.poll(async () => (await dsh.get('catalog')).models).toContain('other/spare')
    const squad = await startSquad(dsh, model, { workers: ['ada', 'ben', { name: 'cy', model: 'other/spare' }] })
    // The model always serves a chat's title, which would show that the provider is back.
    await dsh.prompt(squad.chat, 'Hello.')
    await squad.untilLogged(squad.chat, 'Scripted chat')
    await squad.untilAtRest(squad.chat)
    let isEmpty = true
    model.script((request) => {
      if (isEmpty && request.model !== 'spare')
        return request.worker ? httpError(402, 'Payment required') : httpError(429, 'Insufficient Balance')
      return request.worker ? report('Done') : say('Back.')
    })
    const draft = (key, assignee) => ({ key, assignee, write_scopes: [key] })
    await squad.create(draft('a', 'ada'))
    const ask = await squad.untilAsk({ kind: 'provider_quota' })
    await squad.until('a', 'todo', 'provider_quota')
    await squad.create(draft('b', 'ben'), draft('c', 'cy'))
    await squad.until('c', 'done')
    await squad.until('b', 'todo', 'provider_quota')
    expect(model.requestsOf('ben')).toEqual([])

    await dsh.prompt(squad.chat, 'Plan the release.')
    await eventually('the refusal', () => model.requestsOf(squad.chat)[1]?.endedAt)
    await squad.untilAtRest(squad.chat)

    const waits = []
    for (let round = 0; round < 4; round++) {
      const { retry_at } = (await squad.until('a', 'todo', 'provider_quota')).wait_reason
      waits.push(retry_at - dsh.now())
      await dsh.advanceClock(retry_at - dsh.now())
      await eventually('another try', async () => (await squad.task('a')).wait_reason?.retry_at > retry_at)
    }
    expect(waits[3]).toBeGreaterThan(waits[0] * 4)
    expect(model.requestsOf('ben')).toEqual([])
    expect(await squad.asks()).toEqual([expect.objectContaining({ id: ask.id })])
    expect((await squad.get('spend')).errors).toContainEqual(expect.objectContaining({ sample: 'Payment required' }))

    isEmpty = false
    const refused = model.requestsOf(squad.chat).length
    await dsh.advanceClock(DAY_MS)
    expect((await squad.until('a', 'done')).attempts).toHaveLength(1)
    await squad.until('b', 'done')
    expect(await squad.asks()).toEqual([])
    expect((await eventually('a wake', () => model.requestsOf(squad.chat)[refused])).incoming).toContain('cut short')
  })
})
