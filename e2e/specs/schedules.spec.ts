import type { ScheduleRun, ScheduleView } from '../../src-host/contract/schedules.ts'
import type { Dsh } from '../harness/dsh.ts'
import { call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { eventually, type TestSquad } from '../harness/squad.ts'

test.use({ dshOptions: { config: { tick_ms: 20, burst_ms: 20 } } })

const MINUTE = 60_000
const HOUR = 60 * MINUTE

const items = async <Item>(squad: TestSquad, route: string) => (await squad.get<{ items: Item[] }>(route)).items
const read = async (squad: TestSquad, id: number) =>
  (await items<ScheduleView>(squad, 'schedules')).find((item) => item.id === id)!
const set = async (squad: TestSquad, args: object) =>
  (await squad.command<{ items: ScheduleView[] }>('schedule', args)).items[0]!.id
const outcomes = async (squad: TestSquad, id: number) =>
  (await items<ScheduleRun>(squad, `schedules/${id}/runs`)).toReversed().map((run) => `${run.outcome} ${run.count}`)

/** Lets time pass, and waits until nothing is due any more. */
async function pass(dsh: Dsh, squad: TestSquad, ms: number) {
  await dsh.advanceClock(ms)
  await eventually('the due schedules to run', async () =>
    (await items<ScheduleView>(squad, 'schedules')).every(({ next_runs: [next = Infinity] }) => next > dsh.now()),
  )
}

test('24 hours of heartbeats on an unchanged board make no model request', async ({ dsh, model }) => {
  model.script(({ worker, task }) => {
    if (!worker) return say('Noted.')
    return task?.title === 'asking' ? call('squad_ask', { question: 'Which one?' }) : report('Done.')
  })
  const squad = await startSquad(dsh, model, { workers: ['ada', 'bo'] })
  await squad.create({ key: 'finished', assignee: 'ada' }, { key: 'parked', status: 'backlog' })
  await eventually('the wake', () => model.requestsOf(squad.chat)[0])
  await squad.create({ key: 'asking', assignee: 'bo' }, { key: 'behind', blocked_by: ['asking'] })
  await squad.until('asking', 'waiting')
  await squad.untilAtRest(squad.chat)
  const beats = [await set(squad, { action: 'heartbeat' })]
  for (const worker of ['ada', 'bo']) beats.push(await set(squad, { action: 'heartbeat', worker }))
  const before = model.requests.length

  for (let beat = 0; beat < 96; beat++) {
    if (beat === 48) await dsh.restart('SIGKILL')
    await pass(dsh, squad, 15 * MINUTE)
  }
  for (const id of beats) expect(await outcomes(squad, id)).toEqual(['quiet 96'])
  expect(model.requests).toHaveLength(before)

  await squad.command('finish', { summary: '' })
  for (const id of beats) expect(await read(squad, id)).toMatchObject({ ended_because: 'objective_closed' })
})

test('a heartbeat tells of news and of a silent worker once, never piles up, and stops at its count', async ({
  dsh,
  model,
}) => {
  const hung = gate()
  const thinking = gate()
  model.script(({ worker, task }) => {
    if (!worker) return say('Noted.')
    const done = report(`Did ${task?.title}.`)
    return task?.title === 'slow' ? hung.then(() => done) : done
  })
  const squad = await startSquad(dsh, model, { workers: ['ada', 'bo'] })
  const heard = () => model.requestsOf(squad.chat).map(({ incoming }) => incoming)
  await squad.create({ key: 'slow', assignee: 'ada', write_scopes: ['a'] })
  const { sessionId } = await eventually('the slow request', () => model.requestsOf('ada')[0])
  // Any event is a sign of life, so the silence starts after the last one.
  await squad.untilLogged(sessionId, 'session/title')
  await expect(set(squad, { action: 'heartbeat', when: 'every 1m' })).rejects.toThrow('"every 5m" or a longer')
  const id = await set(squad, { action: 'heartbeat', when: 'every 10m', max_runs: 2 })

  await pass(dsh, squad, 11 * MINUTE)
  await expect.poll(heard).toEqual([expect.stringMatching(/#1 \[slow\].* has been silent for 1\d minutes/)])
  await squad.untilAtRest(squad.chat)
  await pass(dsh, squad, 10 * MINUTE)

  model.cue(squad.chat, () => ({ text: 'Hm.', holdUntil: thinking }))
  await dsh.prompt(squad.chat, 'Think.')
  await squad.create({ key: 'quick', assignee: 'bo', write_scopes: ['b'] })
  await squad.until('quick', 'done')
  await expect.poll(heard).toHaveLength(2)
  for (let beat = 0; beat < 3; beat++) await pass(dsh, squad, 10 * MINUTE)
  thinking.open()
  await squad.untilAtRest(squad.chat)
  await pass(dsh, squad, 10 * MINUTE)

  await expect.poll(() => heard()[2]).toContain('> Did quick.')
  expect(heard()[2]).not.toContain('silent')
  expect(await outcomes(squad, id)).toEqual(['woke 1', 'quiet 1', 'busy 3', 'woke 1'])
  expect(await read(squad, id)).toMatchObject({ state: 'ended', ended_because: 'max_runs' })
  const [again] = await squad.orchestrate(call('squad_schedule', { action: 'heartbeat' }))
  expect(again?.text).toContain('only the person')
  hung.open()
})

test('a heartbeat prods a worker that waits on a silent job, and ends the orchestrator’s squad_wait', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  model.script(({ worker, incoming, toolResults }) => {
    if (worker && incoming.includes('Heartbeat')) return report('The job hangs.', 'blocked')
    if (!worker || toolResults.length > 0) return say('Waiting.')
    return call('bash', { command: 'sleep 600', description: 'A job', run_in_background: true })
  })
  await squad.create({ key: 'build', assignee: 'ada' })
  await squad.until('build', 'running', 'children')
  const waited = squad.orchestrate(call('squad_schedule', { action: 'heartbeat' }), call('squad_wait'))
  await expect.poll(() => dsh.history(squad.chat, 'tool/call')).toHaveLength(2)
  await expect.poll(() => items(squad, 'schedules')).toHaveLength(1)
  await pass(dsh, squad, 16 * MINUTE)
  expect((await waited)[1]?.text).toContain('has been silent')

  const id = await set(squad, { action: 'heartbeat', worker: 'ada' })
  await pass(dsh, squad, 16 * MINUTE)
  await eventually('the prod', () => model.requestsOf('ada')[2]?.incoming.includes('Nothing has come from you'))
  expect(await outcomes(squad, id)).toEqual(['steered 1'])
  await squad.command('close', { name: 'ada' })
  await expect.poll(() => read(squad, id)).toMatchObject({ ended_because: 'worker_closed' })
})

test('check-ins and recurring tasks run in the person’s time zone, and missed runs collapse', async ({
  dsh,
  model,
}) => {
  const working = gate()
  model.script(({ worker, task }) => {
    if (!worker) return say('Noted.')
    return { ...report('Done.'), holdUntil: task?.title === 'long' ? working : undefined }
  })
  // From midnight UTC, 09:00 in Kolkata is hours away.
  await dsh.advanceClock(24 * HOUR - (dsh.now() % (24 * HOUR)))
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  const content = [{ type: 'text', text: 'Hello.' }]
  await dsh.rpc('session.prompt', { sessionId: squad.chat, mode: 'queue', content, clientTimeZone: 'Asia/Kolkata' })
  await eventually('the greeting', () => model.requests[0])

  const daily = call('squad_schedule', { action: 'task', when: 'daily 09:00', text: 'Triage\nRead the new issues.' })
  const results = await squad.orchestrate(
    daily,
    daily,
    call('squad_schedule', { action: 'check_in', when: 'after 2h', text: 'Look at the deploy.' }),
    call('squad_schedule', { action: 'check_in', when: 'tomorrow', text: 'Never.' }),
  )
  expect(results[0]?.text).toMatch(/^Schedule 1, task .*Every day at 09:00 \(Asia\/\w+\); next .* 09:00/)
  expect(results[1]?.text).toMatch(/^Schedule 1,/)
  expect(results[3]).toMatchObject({ isError: true, text: expect.stringContaining('after 10m | at') })
  const { next_runs } = await read(squad, 1)
  expect(next_runs.map((at) => new Date(at).toISOString().slice(11, 16))).toEqual(['03:30', '03:30', '03:30'])

  await squad.untilAtRest(squad.chat)
  await dsh.stop()
  await dsh.advanceClock(72 * HOUR)
  await dsh.start()
  await eventually('the recurring task', async () => (await squad.board()).counts.done === 1)
  expect(await squad.task(1)).toMatchObject({ title: 'Triage', created_by: 'orchestrator' })
  expect(await read(squad, 1)).toMatchObject({ runs: 1, last_run: { outcome: 'created', late: true, task: 1 } })
  const checkIns = () => model.requestsOf(squad.chat).filter(({ incoming }) => incoming.includes('Look at the deploy.'))
  await expect.poll(() => checkIns().filter(({ toolResults }) => toolResults.length === 0)).toHaveLength(1)
  expect(await read(squad, 2)).toMatchObject({ state: 'ended', ended_because: 'ran' })

  await squad.command('schedule_update', { id: 1, action: 'pause' })
  const id = await set(squad, { action: 'check_in', worker: 'ada', when: 'every 1h', text: 'Commit your work.' })
  await pass(dsh, squad, HOUR)
  expect(await squad.until(2, 'done')).toMatchObject({ title: 'Commit your work.', assignee: 'ada' })
  await squad.create({ key: 'long', assignee: 'ada' })
  await eventually('the long request', () => model.requestsOf('ada').at(-1)?.task?.title === 'long')
  for (let run = 0; run < 3; run++) await pass(dsh, squad, 12 * HOUR)
  working.open()
  await squad.until('long', 'done')
  expect(await outcomes(squad, id)).toEqual(['created 1', 'steered 1', 'busy 2'])
  expect(
    model
      .requestsOf('ada')
      .at(-1)
      ?.incoming.match(/Commit your work\./g),
  ).toHaveLength(1)
  expect(await read(squad, 1)).toMatchObject({ state: 'paused', runs: 1, next_runs: [] })

  await expect.poll(() => model.requestsOf(squad.chat).at(-1)?.incoming).toContain('#3 long')
  const cancels = await squad.orchestrate(call('squad_schedule', { action: 'cancel', id }))
  expect(cancels[0]?.text).toContain('only they can cancel it')
})

test('resume, a timer and a manual start at once make one attempt', async ({ dsh, model }) => {
  const working = gate()
  model.script(({ worker }) => (worker ? { ...report('Done.'), holdUntil: working } : say('Noted.')))
  const squad = await startSquad(dsh, model, { workers: ['ada', 'bo'] })
  await squad.create({ key: 'deferred', status: 'backlog' }, { key: 'later', status: 'backlog' })
  const id = await set(squad, { action: 'release', id: 'deferred', when: 'after 1h' })
  await set(squad, { action: 'release', id: 'later', when: 'after 5h' })
  await squad.until('deferred', 'backlog', 'scheduled')
  await squad.command('stop', { scope: 'squad' })
  await dsh.advanceClock(2 * HOUR)

  await Promise.allSettled([
    squad.command('resume'),
    squad.command('schedule_update', { id, action: 'run' }),
    squad.command('task_update', { id: 'deferred', action: 'reopen' }),
  ])
  await eventually('the prompt', () => model.requests[0])
  await pass(dsh, squad, HOUR)
  working.open()
  expect((await squad.until('deferred', 'done')).attempts).toHaveLength(1)
  expect(model.requests.filter(({ worker }) => worker)).toHaveLength(1)

  await squad.until('later', 'backlog', 'scheduled')
  await pass(dsh, squad, 3 * HOUR)
  expect((await squad.until('later', 'done')).attempts).toHaveLength(1)
})
