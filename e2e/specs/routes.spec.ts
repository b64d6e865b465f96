import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { bash, call, eventually, expect, say, startSquad, test } from '../harness/fixtures.ts'

const JSON_TYPE = { 'content-type': 'application/json' }

/** Unlike `fetch`, this can set any header. With `leaveOpen`, the answer has to come before the body is complete. */
async function send(url, { body, leaveOpen, ...options } = {}) {
  const outgoing = request(url, { method: body === undefined ? 'GET' : 'POST', agent: false, ...options })
  if (leaveOpen) outgoing.write(body)
  else outgoing.end(body)
  const [response] = await once(outgoing, 'response')
  const { error } = await json(response)
  outgoing.on('error', () => {}).destroy()
  return [response.statusCode, error?.code]
}

/** Collects a stream's messages as they arrive. */
async function listen(url, headers = {}) {
  const [response] = await once(request(url, { headers, agent: false }).end(), 'response')
  const stream = { messages: [], ended: new Promise((resolve) => response.on('close', resolve)) }
  let rest = ''
  response.on('error', () => {})
  response.setEncoding('utf8').on('data', (text) => {
    const lines = (rest + text).split('\n')
    rest = lines.pop()
    stream.messages.push(...lines.filter((line) => line.startsWith('data: ')).map((line) => JSON.parse(line.slice(6))))
  })
  await eventually('hello', () => stream.messages[0])
  return stream
}

const eventsIn = ({ messages }) => messages.flatMap(({ events = [] }) => events)
const stateOf = (squad) => Promise.all([squad.board(), squad.roster(), squad.asks()])

const tasks = (...list) => ({ tasks: [{ title: 'A good one' }, ...list] })
const BAD_COMMANDS = [
  ['task_create', {}, /tasks is required/],
  ['task_create', { tasks: 'all of them' }, /tasks must be/],
  ['task_create', tasks({ title: ' ' }), /tasks\[1\]\.title must not be empty/],
  ['task_create', tasks({ title: 'x'.repeat(301) }), /300 characters/],
  ['task_create', tasks({ title: 'x', description: '汉'.repeat(35_000) }), /100 kB/],
  ['task_create', tasks({ title: 'x', owner: 'ann' }), /no field "owner".*assignee/],
  ['task_create', tasks({ title: 'x', assignee: 'nobody' }), /nobody.*ann/s],
  ['task_create', tasks({ title: 'x', blocked_by: ['ghost'] }), /ghost/],
  ['task_create', tasks({ title: 'x', write_scopes: ['../elsewhere'] }), /elsewhere/],
  ['task_create', tasks({ title: 'x', key: 'parked' }), /parked/],
  [
    'task_create',
    tasks({ key: 'hen', title: 'x', blocked_by: ['egg'] }, { key: 'egg', title: 'y', blocked_by: ['hen'] }),
    /hen.*egg|egg.*hen/,
  ],
  ['task_create', { tasks: Array.from({ length: 1_001 }, () => ({ title: 'x' })) }, /limit is 1000/],
  ['task_update', { id: 99, action: 'cancel' }, /99/],
  ['task_update', { id: 1, action: 'explode' }, /action must be one of/],
  ['task_update', { id: 1, action: 'cancel', expected_revision: 7 }, /revision/],
  ['task_update', { id: 1, action: 'edit', title: 'Renamed', blocked_by: [1] }, /#1/],
  ['spawn', { name: '' }, /name must not be empty/],
  ['spawn', { name: 'bob', project: 'no-such-project' }, /no-such-project/],
  ['spawn', { name: 'bob', model: 'no-such/model' }, /no-such/],
  ['spawn', { name: 'bob', preset: 'no-such-preset' }, /no-such-preset/],
  ['spawn', { name: 'bob', access: 'root' }, /access must be one of/],
  ['assign', { name: 'ann', task: 'Hurry', mode: 'steer' }, /not on a task/],
  ['stop', { name: 'nobody' }, /nobody/],
  ['close', { name: 'nobody' }, /nobody/],
]

test('bad input, by tool or by route, gets a clear error and changes nothing', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  await squad.create({ key: 'parked', status: 'backlog' })
  const before = await stateOf(squad)

  for (const [name, args, message] of BAD_COMMANDS) {
    const error = await squad.command(name, args).catch((refusal) => refusal)
    expect.soft(error.message, name).toMatch(message)
    expect.soft(Math.floor(error.status / 100), error.message).toBe(4)
  }
  const results = await squad.orchestrate(
    ...BAD_COMMANDS.map(([name, args]) => call(`squad_${name}`, args)),
    call('squad_task_create', '{"tasks": [{"title": "Cut o'),
  )
  expect(results).toMatchObject([
    ...BAD_COMMANDS.map(([, , message]) => ({ isError: true, text: expect.stringMatching(message) })),
    { isError: true },
  ])

  const post = (name, body, headers = JSON_TYPE, options = {}) =>
    send(dsh.routeUrl(`commands/${name}`), { body, headers, ...options })
  const good = JSON.stringify(tasks())
  expect(await post('task_create', good, { 'content-type': 'text/plain' })).toEqual([415, 'not_json'])
  for (const body of ['{"tasks": [', 'null', '[]', Buffer.from([0xff, 0xfe])]) {
    expect(await post('task_create', body)).toEqual([400, 'invalid_input'])
  }
  const declared = { ...JSON_TYPE, 'content-length': 11 * 2 ** 20 }
  expect(await post('task_create', '{', declared, { leaveOpen: true })).toEqual([413, 'too_large'])
  expect(await post('task_create', ' '.repeat(10 * 2 ** 20 + 1), JSON_TYPE, { leaveOpen: true })).toEqual([
    413,
    'too_large',
  ])
  expect(await post('report', '{"status": "done", "summary": "x"}')).toEqual([403, 'forbidden'])
  expect(await post('ask_answer', '{"id": 9, "answer": "x"}')).toEqual([404, 'not_found'])
  expect(await post('constructor', '{}')).toEqual([404, 'not_found'])
  for (const route of ['board?status=late', 'board?limit=0', 'board?cursor=x', 'board?colour=red', 'events?after=x']) {
    expect(await send(dsh.routeUrl(route)), route).toEqual([400, 'invalid_input'])
  }
  for (const route of ['nothing', 'tasks/99', 'board?squad=other', 'events?squad=other', 'commands/task_create']) {
    expect(await send(dsh.routeUrl(route)), route).toEqual([404, 'not_found'])
  }

  await test.step('a foreign Origin or Host is refused', async () => {
    const foreign = [{ origin: 'http://other.example' }, { host: 'other.example' }, { 'sec-fetch-site': 'cross-site' }]
    for (const headers of foreign) {
      expect(await post('task_create', good, { ...JSON_TYPE, ...headers })).toEqual([403, 'forbidden'])
      for (const route of ['health', 'board', 'events', 'assets/panel.js']) {
        expect(await send(dsh.routeUrl(route), { headers }), route).toEqual([403, 'forbidden'])
      }
    }
    expect(await send(dsh.routeUrl('board'), { headers: { origin: dsh.url } })).toEqual([200, undefined])
  })
  expect(await stateOf(squad)).toEqual(before)

  await test.step("a model's null means that the field is left out", async () => {
    const draft = { title: 'Fine', description: null, assignee: null, blocked_by: null, status: 'backlog' }
    expect(await squad.orchestrate(call('squad_task_create', { tasks: [draft] }))).toMatchObject([{ isError: false }])
  })
})

test('changes and activity are pushed, and a stream resumes without a gap or a repeat', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const other = await startSquad(dsh, model, { name: 'other' })
  const all = await listen(dsh.routeUrl('events'))
  const onlyOther = await listen(dsh.routeUrl('events', { squad: 'other' }))
  const [hello] = all.messages
  expect(hello).toMatchObject({ type: 'hello', resumed: false, open_asks: 0 })
  await expect(dsh.get('board')).rejects.toThrow(/crew.*other/)

  model.script(({ worker, toolResults }) => {
    if (!worker) return say('Noted.')
    return toolResults.length === 0
      ? bash('until [ -e go ]; do sleep 0.1; done')
      : call('squad_ask', { question: 'Now?' })
  })
  await squad.create({ key: 'build' })
  await eventually('the activity', () => all.messages.some(({ activity }) => activity?.tool === 'bash'))
  expect((await squad.worker('ann')).activity).toMatchObject({ tool: 'bash', target: expect.stringContaining('until') })
  await dsh.project('crew', { go: '' })
  await eventually('the ask', () => all.messages.some((m) => m.open_asks === 1 && m.cards?.[0]?.status === 'waiting'))

  await other.create(...Array.from({ length: 700 }, () => ({ title: 'Bulk', status: 'backlog' })))
  await expect.poll(() => [eventsIn(onlyOther).length, eventsIn(all).at(-1).task]).toEqual([700, 700])
  expect(onlyOther.messages.slice(1).map(({ squad: name, cards }) => [name, cards])).toEqual([
    ['other', null],
    ['other', null],
  ])

  await dsh.reloadPlugin()
  await all.ended
  const resumed = await listen(dsh.routeUrl('events'), { 'last-event-id': hello.seq })
  expect(resumed.messages[0]).toEqual({ type: 'hello', seq: hello.seq, resumed: true, open_asks: 1 })
  await expect.poll(() => eventsIn(resumed).slice(0, eventsIn(all).length)).toEqual(eventsIn(all))
  expect((await listen(dsh.routeUrl('events', { after: 1e9 }))).messages[0].resumed).toBe(false)

  await test.step("the panel's script is revalidated, not sent again", async () => {
    const url = dsh.routeUrl('assets/panel.js')
    const { headers } = await fetch(url)
    expect(headers.get('cache-control')).toBe('no-cache')
    expect((await fetch(url, { headers: { 'if-none-match': headers.get('etag') } })).status).toBe(304)
  })
})

test('with a damaged database, health and the panel still answer, and the other routes say why they cannot', async ({
  dsh,
}) => {
  await dsh.stop()
  await writeFile(join(dsh.home, 'squad/squad.db'), 'This is no database. '.repeat(100))
  await dsh.start()

  expect(await dsh.get('health')).toMatchObject({
    ok: false,
    problems: [{ message: expect.stringContaining('damaged') }],
  })
  expect((await fetch(dsh.routeUrl('assets/panel.js'))).status).toBe(200)
  const unavailable = { status: 503, code: 'unavailable', message: expect.stringContaining('damaged') }
  await expect(dsh.get('events')).rejects.toMatchObject(unavailable)
  await expect(dsh.command('start')).rejects.toMatchObject(unavailable)
})
