import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { eventually } from '../harness/squad.ts'

const MINUTE_MS = 60_000
const bash = (command, more = {}) => call('bash', { command, description: `Try ${Math.random()}`, ...more })
const steerIn = (requests) => requests.findIndex(({ incoming }) => incoming.includes('Squad will pause you'))

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 0 } } })

test('a loop is steered, then paused with its evidence within 15 requests, until the person resets it', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'ben', 'cy'] })
  model.script(({ worker, incoming }) => {
    if (incoming.includes('Use the other port')) return report('Done')
    if (worker === 'ada') return bash('echo "Error: port 80 is taken"; exit 1')
    if (worker === 'ben') return call('glob', { pattern: model.requestsOf('ben').length % 2 ? '*.a' : '*.b' })
    if (worker === 'cy') return report(`Still blocked, take ${model.requestsOf('cy').length}`, 'blocked')
    const id = /^Ask (\d+)/m.exec(incoming)?.[1]
    return id ? call('squad_answer', { id, answer: 'continue' }) : say('Noted.')
  })
  await squad.create(...['ada', 'ben', 'cy'].map((name) => ({ key: name, assignee: name, write_scopes: [name] })))

  const asks = {}
  for (const name of ['ada', 'ben', 'cy']) {
    asks[name] = await squad.untilAsk({ kind: 'loop', asker: name })
    await squad.until(name, 'todo', 'looping')
    expect(model.requestsOf(name).length).toBeLessThanOrEqual(15)
    expect(steerIn(model.requestsOf(name))).toBeGreaterThan(0)
  }
  expect(asks.ada.detail).toContain('port 80 is taken')
  expect(asks.ben.detail).toMatch(/\*\.a[^]*\*\.b|\*\.b[^]*\*\.a/)
  expect(asks.cy).toMatchObject({ params: { cause: 'rounds' }, detail: expect.stringContaining('Still blocked') })
  expect((await squad.get('spend')).errors).toMatchObject([
    { source: 'bash', sample: 'Error: port 80 is taken', count: model.requestsOf('ada').length },
  ])

  await test.step('neither a restart nor the orchestrator resets it', async () => {
    const made = model.requestsOf('ada').length
    await dsh.restart()
    await squad.orchestrate(
      call('squad_stop', { id: 'ada' }),
      call('squad_task_update', { id: 'ada', action: 'reopen' }),
    )
    await squad.until('ada', 'todo', 'looping')
    expect(model.requestsOf('ada')).toHaveLength(made)
  })
  await squad.answer(asks.ada, 'Use the other port')
  await squad.until('ada', 'done')
  await squad.answer(asks.ben, 'cancel')
  await squad.until('ben', 'cancelled')

  await test.step('the orchestrator is held to the same rule', async () => {
    await squad.untilAtRest(squad.chat)
    const before = model.requestsOf(squad.chat).length
    model.script(() => call('glob', { pattern: '*.c' }))
    await dsh.prompt(squad.chat, 'Find it.')
    const ask = await squad.untilAsk({ kind: 'loop', asker: 'orchestrator' })
    await squad.untilAtRest(squad.chat)
    expect(model.requestsOf(squad.chat).length - before).toBeLessThanOrEqual(15)
    model.script(() => say('I see.'))
    await squad.answer(ask, 'It is in src')
    await eventually('the advice', () => model.requestsOf(squad.chat).at(-1).incoming.includes('It is in src'))
  })
})

test('polling, a long build, a slow stream, compaction, a chat and idleness trip nothing; silence is flagged', async ({
  dsh,
  model,
}) => {
  const folder = await dsh.project('crew', { 'job.lock': '', 'build.lock': '' })
  const squad = await startSquad(dsh, model, { folder, workers: ['ada', 'idle', 'mute'] })
  const ada = (await squad.worker('ada')).session_id
  const waitFor = (file) => `while [ -e ${file} ]; do sleep 0.05; done`
  const steps = [
    () => bash(waitFor('job.lock'), { run_in_background: true }),
    ...Array.from({ length: 16 }, () => () => call('job_output', { job_id: 'bash-1' })),
    () => bash(waitFor('build.lock'), { timeoutMs: 60_000 }),
    () => call('subagent', { description: 'Look', prompt: 'Look around.', run_in_background: false }),
    () => ({ text: 'word '.repeat(5_000), wordMs: 10 }),
  ]
  model.script(({ sessionId, worker, isCompaction }) => {
    if (worker === 'mute') return gate()
    if (isCompaction) return say('The story so far.')
    return sessionId === ada ? (steps.shift()?.() ?? report('Done')) : say('Nothing here.')
  })
  /** The silent worker's flag shows that Squad has seen the time pass, and it must be the only one. */
  async function pass(minutes) {
    await eventually('the silent request', () => model.requestsOf('mute').some(({ endedAt }) => !endedAt))
    await dsh.advanceClock(minutes * MINUTE_MS)
    await expect.poll(() => squad.asks()).toMatchObject([{ kind: 'stuck', asker: 'mute' }])
    expect(await squad.task('mute')).toMatchObject({ status: 'running', stuck: true })
    const asked = model.requestsOf('mute').length
    await squad.answer((await squad.asks())[0], 'interrupt')
    await eventually('another try', () => model.requestsOf('mute')[asked])
  }
  await squad.create(
    { key: 'mute', assignee: 'mute', write_scopes: ['m'] },
    { key: 'long', assignee: 'ada', write_scopes: ['l'] },
  )

  await eventually('the build', async () => (await squad.worker('ada')).activity?.target?.includes('build.lock'))
  expect(model.requestsOf('ada').at(-1).toolResults[0].text).toContain('[status: running]')
  await pass(40)
  await rm(join(folder, 'job.lock'))
  await rm(join(folder, 'build.lock'))

  await eventually('the slow stream', () => steps.length === 0)
  await pass(20)
  expect(await squad.task('long')).toMatchObject({ status: 'running', attempts: [{ outcome: null }] })
  expect(await squad.asks()).toEqual([])
  expect(steerIn(model.requests)).toBe(-1)

  await squad.command('task_update', { id: 'mute', action: 'cancel' })
  await squad.command('stop', { scope: 'turn', name: 'ada' })
  expect((await squad.until('long', 'done')).attempts).toHaveLength(1)

  for (let message = 0; message < 8; message++) {
    const before = model.requestsOf(ada).length
    model.cue(ada, () => call('glob', { pattern: '*' }))
    model.cue(ada, () => say('All is well.'))
    await dsh.prompt(ada, 'How is it going?')
    await eventually('the answer', () => model.requestsOf(ada)[before + 1])
    await squad.untilAtRest(ada)
  }
  expect(await dsh.slash(ada, '/compact')).toMatchObject({ kind: 'success' })
  expect(await squad.asks()).toEqual([])
  expect(steerIn(model.requests)).toBe(-1)

  const ledger = await (await fetch(dsh.routeUrl('spend/export'))).text()
  expect(ledger).toMatch(/,ada,yes,2,long,.*,turn,\d+/)
  expect(ledger).toMatch(/,ada,no,.*,compaction,\d+/)
  expect(ledger.match(/,(turn|compaction),/g)).toHaveLength(model.requests.length)
})
