import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bash, call, eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

const requestsFor = (model, id) => model.requests.filter(({ worker, task }) => worker && task?.id === id)
const twenty = (make) => Promise.allSettled(Array.from({ length: 20 }, (_, index) => make(index)))
const succeeded = (outcomes) => outcomes.filter(({ status }) => status === 'fulfilled')

test('twenty simultaneous starts or claims of one task deliver one prompt', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann', 'bob'] })
  const [started, claimed, raced] = [gate(), gate(), gate()]
  const holds = { started, claimed, 'ann is busy': raced, 'bob is busy': raced }
  model.script(async ({ worker, task }) => (worker ? (await holds[task.title], report('Done.')) : say('Noted.')))

  const [first] = await squad.create({ key: 'started', status: 'backlog' })
  expect(succeeded(await twenty(() => squad.command('task_update', { id: first, action: 'reopen' })))).toHaveLength(1)
  started.open()
  expect((await squad.until(first, 'done')).attempts).toHaveLength(1)

  const [, , second] = await squad.create(
    { title: 'ann is busy', assignee: 'ann', write_scopes: ['a'] },
    { title: 'bob is busy', assignee: 'bob', write_scopes: ['b'] },
    { key: 'claimed' },
  )
  const claim = (index) =>
    squad.command('task_update', { id: second, action: 'claim', assignee: index % 2 ? 'ann' : 'bob' })
  const [winner, ...others] = succeeded(await twenty(claim))
  expect(others).toEqual([])
  raced.open()
  claimed.open()
  expect((await squad.until(second, 'done')).attempts).toMatchObject([{ worker: winner.value.task.assignee }])

  expect(requestsFor(model, first)).toHaveLength(1)
  expect(requestsFor(model, second)).toHaveLength(1)
})

test('a running task dragged to another worker starts there once the first is idle, with the work so far', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann', 'bob'] })
  const ann = (await squad.worker('ann')).session_id
  const finish = gate()
  model.cue(ann, () => [say('The parser is half done.'), call('write', { file_path: 'parser.txt', content: 'half' })])
  model.cue(ann, () => [bash("trap '' TERM; touch building; while :; do sleep 0.1; done"), report('Too late.')])
  model.script(async ({ worker }) => (worker === 'bob' ? (await finish, report('Finished by bob.')) : say('Noted.')))

  const [id] = await squad.create({ key: 'parser', assignee: 'ann' })
  await eventually('the slow command', () => existsSync(join(squad.folder, 'building')))
  const { task } = await squad.command('task_move', { id, assignee: 'bob' })
  expect(task).toMatchObject({ assignee: 'bob', wait_reason: { code: 'handover', worker: 'ann' } })

  const handover = await eventually("bob's prompt", () => model.requestsOf('bob')[0])
  const [annStopped] = await dsh.history(ann, 'turn/end')
  const [bobStarted] = await dsh.history(handover.sessionId, 'turn/start')
  expect(bobStarted.time).toBeGreaterThanOrEqual(annStopped.time)
  expect(handover.incoming).toContain('The parser is half done.')
  expect(handover.incoming).toContain('parser.txt')

  model.cue(ann, () => report('Later still.'))
  await dsh.prompt(ann, 'Are you there?')
  const { toolResults } = await eventually('the refusal', () => model.requestsOf('ann')[3])
  expect(toolResults).toMatchObject([{ name: 'squad_report', isError: true }])

  finish.open()
  expect(await squad.until(id, 'done')).toMatchObject({
    result: 'Finished by bob.',
    attempts: [
      { worker: 'ann', outcome: 'reassigned', report: null },
      { worker: 'bob', outcome: 'done' },
    ],
  })
})

test('a cancelled task makes no further request, and its dependents get one ask with a way forward', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  model.script(({ worker, task }) => (!worker ? say('Noted.') : task.title === 'base' ? hang() : report('Done.')))
  const [base, left, right, top] = await squad.create(
    { key: 'base' },
    { key: 'left', blocked_by: ['base'] },
    { key: 'right', blocked_by: ['base'] },
    { key: 'top', blocked_by: ['left', 'right'] },
  )
  const request = await eventually('the first request', () => model.requestsOf('ann')[0])
  await squad.command('assign', { name: 'ann', task: 'An amendment that is now pointless', mode: 'steer' })

  await squad.command('task_update', { id: base, action: 'cancel' })
  await eventually('the request to be dropped', () => request.signal.aborted)
  await squad.untilWorker('ann', 'idle')
  for (const id of [left, right]) {
    expect((await squad.task(id)).wait_reason).toEqual({ code: 'prerequisite_ended', task: base, status: 'cancelled' })
  }
  const asks = await squad.asks()
  expect(asks).toMatchObject([{ to: 'person', task: { id: base }, holds_up_count: 3 }])

  await squad.answer(asks[0], 'skip')
  await squad.until(top, 'done')
  expect(requestsFor(model, base)).toHaveLength(1)
  expect(requestsFor(model, left)[0].incoming).toContain(`without #${base}`)
  expect(requestsFor(model, left)[0].body).not.toContain('now pointless')
  expect(await squad.task(base)).toMatchObject({ status: 'cancelled', attempts: [{ outcome: 'cancelled' }] })
})

test('a name spawned twice and again after a restart is one session; the board and asks survive', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model)
  model.script(({ worker, task, incoming }) => {
    if (!worker) return say('Noted.')
    const mustAsk = task.title === 'second' && !incoming.includes('Teal')
    return mustAsk ? call('squad_ask', { question: 'Which colour?' }) : report(`Finished the ${task.title}.`)
  })
  const spawn = call('squad_spawn', { name: 'ann' })
  const results = await squad.orchestrate(spawn, spawn)
  expect(results.map(({ isError }) => isError)).toEqual([false, false])
  await squad.create({ key: 'first' }, { key: 'second' }, { key: 'third', blocked_by: ['second'] })
  const ask = await squad.untilAsk({ question: 'Which colour?' })
  const { session_id } = await squad.untilWorker('ann', 'waiting')
  await squad.untilAtRest(session_id)
  const board = await squad.board()

  await dsh.restart()
  expect(await squad.board()).toEqual(board)
  expect(await squad.asks()).toEqual([ask])
  expect(await squad.orchestrate(spawn)).toMatchObject([{ isError: false }])
  expect(await squad.roster()).toMatchObject([{ name: 'ann', session_id }])

  await squad.answer(ask, 'Teal')
  await squad.until('third', 'done')
  expect(model.requestsOf('ann').map(({ sessionId }) => sessionId)).toEqual(Array(4).fill(session_id))
  expect(model.requestsOf('ann').at(-1).body).toContain('Finished the first.')
  expect((await dsh.rpc('session.list')).items).toHaveLength(2)
})
