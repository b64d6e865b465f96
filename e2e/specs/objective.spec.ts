import type { ObjectiveView } from '../../src-host/contract/objective.ts'
import type { ScheduleView } from '../../src-host/contract/schedules.ts'
import type { Dsh } from '../harness/dsh.ts'
import { call, expect, gate, httpError, NO_MODEL_RETRIES, report, say, startSquad, test } from '../harness/fixtures.ts'
import type { ScriptedModel } from '../harness/model.ts'
import { eventually, type TestSquad } from '../harness/squad.ts'

test.use({
  dshOptions: {
    config: { tick_ms: 20, burst_ms: 20, retry_delay_ms: 20, objective_rounds: 2 },
    patches: [NO_MODEL_RETRIES],
  },
})

const objectiveOf = (squad: TestSquad) => squad.get<ObjectiveView>('objective')
const heard = (model: ScriptedModel, squad: TestSquad) => model.requestsOf(squad.chat).map(({ incoming }) => incoming)

/** Lets time pass with the orchestrator at rest. The beats of a worker's heartbeat prove that Squad has seen it pass. */
async function expectNoRequest(dsh: Dsh, model: ScriptedModel, squad: TestSquad) {
  await squad.untilAtRest(squad.chat)
  const before = heard(model, squad).length
  await squad.command('schedule', { action: 'heartbeat', worker: 'clock' })
  for (let beat = 0; beat < 4; beat++) {
    await dsh.advanceClock(15 * 60_000)
    await eventually('a beat', async () => {
      const { items } = await squad.get<{ items: ScheduleView[] }>('schedules', { kind: 'heartbeat' })
      return items[0]!.next_runs[0]! > dsh.now()
    })
  }
  await squad.untilAtRest(squad.chat)
  expect(heard(model, squad)).toHaveLength(before)
}

test('an objective costs nothing to set, is continued for bounded rounds across a restart, and is finished', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'clock'] })
  expect(await dsh.slash(squad.chat, '/squad Ship the parser')).toMatchObject({ kind: 'success' })
  await expectNoRequest(dsh, model, squad)
  expect(await objectiveOf(squad)).toMatchObject({ state: 'unstarted', text: 'Ship the parser', rounds: 0 })

  const secondRound = gate()
  model.script(({ worker, incoming, toolResults, task }) => {
    if (worker) return { ...report('Done.'), holdUntil: task?.id === 1 ? secondRound : undefined }
    if (toolResults[0]?.name === 'squad_finish') return say('The parser has shipped.')
    if (incoming.includes('Wrap it up')) return call('squad_finish', { summary: 'Shipped, with **tests**.' })
    return incoming.includes('(continuation') ? call('squad_assign', { name: 'ada', task: 'Next step' }) : say('OK.')
  })
  await dsh.prompt(squad.chat, 'Begin.')
  await eventually('the first round’s task', () => model.requestsOf('ada')[0])
  await expect.poll(() => heard(model, squad)).toHaveLength(3)
  await squad.untilAtRest(squad.chat)
  await dsh.restart()
  secondRound.open()

  const ask = await squad.untilAsk({ kind: 'objective_stalled' })
  expect(ask.params).toEqual({ reason: 'rounds' })
  expect(heard(model, squad).flatMap((text) => /continuation \d of \d/.exec(text) ?? [])).toEqual([
    'continuation 1 of 2',
    'continuation 2 of 2',
  ])
  expect(heard(model, squad).at(-1)).toContain('If the objective is met, call squad_finish.')
  await expectNoRequest(dsh, model, squad)

  await squad.answer(ask, 'Wrap it up.')
  await expect.poll(() => heard(model, squad).at(-1)).toContain('give the person the summary')
  await expectNoRequest(dsh, model, squad)
  expect(await objectiveOf(squad)).toMatchObject({
    state: 'finished',
    text: 'Ship the parser',
    summary: 'Shipped, with **tests**.',
  })
  expect(await squad.asks()).toEqual([])
})

test('a round that changes nothing, Stop and a question each hand over to the person', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'clock'] })
  await squad.command('configure', { objective: 'Ship the parser' })
  await squad.command('objective_rounds', { max_rounds: 9 })
  model.script(({ incoming }) =>
    incoming.includes('continuation 1')
      ? call('write', { file_path: 'notes.md', content: 'Plan' })
      : say('Nothing to do.'),
  )
  await squad.command('objective_continue')
  expect(await squad.untilAsk()).toMatchObject({ params: { reason: 'no_change' }, detail: 'Nothing to do.' })
  expect(await objectiveOf(squad)).toMatchObject({ state: 'asking', rounds: 2 })

  model.cue(squad.chat, () => ({ text: 'Thinking', holdUntil: gate() }))
  await dsh.prompt(squad.chat, 'Think again.')
  await expect.poll(() => heard(model, squad).at(-1)).toContain('Think again.')
  expect(await squad.asks()).toEqual([])
  await dsh.cancel(squad.chat)
  await expect.poll(() => objectiveOf(squad)).toMatchObject({ state: 'stopped' })
  await dsh.restart('SIGKILL')
  await expectNoRequest(dsh, model, squad)

  model.cue(squad.chat, () => call('squad_ask', { question: 'Which grammar?' }))
  await dsh.prompt(squad.chat, 'Go on.')
  const question = await squad.untilAsk({ kind: 'question' })
  await expectNoRequest(dsh, model, squad)

  model.cue(squad.chat, () => say('Good. **Shall I keep the old lexer?**'))
  await squad.answer(question, 'PEG')
  await expect.poll(() => heard(model, squad).at(-1)).toContain('PEG')
  await expectNoRequest(dsh, model, squad)
  expect(await squad.untilAsk()).toMatchObject({ params: { reason: 'question' } })
  await squad.answer(await squad.untilAsk(), 'finish')
  expect(await objectiveOf(squad)).toMatchObject({ state: 'finished', finished_by: 'person' })
})

test('with no objective, a wake that fails or is cut off is retried, and then becomes one ask', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'clock'] })
  model.script(({ worker }) => (worker ? report('Done.') : httpError(500, 'The provider is down')))
  await squad.create({ key: 'first', assignee: 'ada' })
  const ask = await squad.untilAsk({ kind: 'orchestrator_failing' })
  expect(ask.detail).toContain('The provider is down')
  await expectNoRequest(dsh, model, squad)
  expect(heard(model, squad)).toHaveLength(3)
  expect(await squad.asks()).toHaveLength(1)

  model.script(({ worker }) => (worker ? report('Done.') : say('All done.')))
  model.cue(squad.chat, () => call('squad_status'))
  model.cue(squad.chat, () => ({ text: 'Reading', holdUntil: gate() }))
  await squad.answer(ask, 'retry')
  await expect.poll(() => heard(model, squad)).toHaveLength(5)
  await dsh.restart('SIGKILL')
  await expect.poll(() => heard(model, squad)[5]).toContain('Your last turn was cut short')
  expect(model.requestsOf(squad.chat)[5]?.body).toContain('#1 first: done')
  await expectNoRequest(dsh, model, squad)
  expect(await squad.asks()).toEqual([])
})

test('a DSH goal spends no rounds while workers run, and goes on afterwards, across a restart', async ({
  dsh,
  model,
}) => {
  const working = gate()
  const squad = await startSquad(dsh, model, { workers: ['ada', 'clock'] })
  const rounds = () => heard(model, squad).filter((text) => text.includes('<goal_round>'))
  model.script(({ worker, incoming }) => {
    if (worker) return { ...report('Done.'), holdUntil: working }
    if (!incoming.includes('<goal_round>')) return say('OK.')
    return rounds().length === 1
      ? call('squad_assign', { name: 'ada', task: 'Build' })
      : { text: 'Hm', holdUntil: gate() }
  })
  expect(await dsh.slash(squad.chat, '/goal Ship the parser')).toMatchObject({ kind: 'success' })
  await eventually('the task', () => model.requestsOf('ada')[0])
  await expect.poll(() => heard(model, squad)).toHaveLength(2)
  await expectNoRequest(dsh, model, squad)
  await dsh.restart('SIGKILL')
  model.cue(squad.chat, () => httpError(500))
  working.open()

  await expect.poll(rounds).toHaveLength(2)
  expect(heard(model, squad).slice(2)).toEqual([
    expect.stringContaining('The board has drained'),
    expect.stringContaining('Your last turn was cut short'),
    expect.stringContaining('Round: 2/'),
  ])
})

test('an objective waits for the orchestrator’s own check-in and, for a time, its job, and outlasts a failed turn of the person’s', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['clock'] })
  model.script(({ incoming, toolResults }) => {
    if (toolResults.length > 0) return say('OK.')
    if (incoming.includes('Is it live'))
      return call('bash', { command: 'sleep 600', description: 'A server', run_in_background: true })
    if (incoming.includes('(continuation')) return call('squad_finish', { summary: 'It is live.' })
    return call('squad_schedule', { action: 'check_in', when: 'after 3h', text: 'Is it live yet' })
  })
  await squad.command('configure', { objective: 'See the deploy through' })
  model.cue(squad.chat, () => httpError(500))
  await dsh.prompt(squad.chat, 'Begin.')
  await expect.poll(() => heard(model, squad)).toHaveLength(3)
  await expectNoRequest(dsh, model, squad)
  await dsh.advanceClock(3 * 60 * 60_000)
  await expect.poll(() => heard(model, squad)).toHaveLength(5)
  await expectNoRequest(dsh, model, squad)
  await dsh.advanceClock(60 * 60_000)
  await expect.poll(() => objectiveOf(squad)).toMatchObject({ state: 'finished', rounds: 1 })
})
