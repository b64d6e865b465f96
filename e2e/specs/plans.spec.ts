import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 50 } } })

const codes = (findings) => findings.map(({ code }) => code).toSorted()

/** Takes a draft through every step up to the confirmation. */
async function approve(squad, draft) {
  const stamp = await squad.command('plan_save', draft)
  const { errors, warnings } = await squad.command('plan', { action: 'preflight', id: stamp.id })
  expect(errors).toEqual([])
  for (const { id } of warnings) await squad.command('plan_accept', { ...stamp, warning: id })
  await squad.command('plan_approve', stamp)
  return stamp
}

async function start(squad, draft) {
  const stamp = await approve(squad, draft)
  const { confirmation } = await squad.command('plan_confirm', stamp)
  const { run } = await squad.command('plan_run', { ...stamp, confirmation })
  const read = () => squad.get(`runs/${run}`)
  const ids = Object.fromEntries((await read()).items.map(({ key, card }) => [key, card.id]))
  const until = (state) => eventually(`the run to be ${state}`, async () => (await read()).state === state)
  return { ...stamp, run, ids, read, until }
}

test('only a checked, approved and confirmed revision runs, once, and only for the person', async ({ dsh, model }) => {
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const squad = await startSquad(dsh, model)

  await test.step('preflight names all that this DSH lacks', async () => {
    const [draft, run] = await squad.orchestrate(
      call('squad_plan', {
        action: 'draft',
        objective: 'Ship it',
        budget: { requests: 5 },
        roles: [
          { name: 'a', model: 'no-such-model' },
          { name: 'b', preset: 'no-such-preset' },
          { name: 'c', tools: ['no_such_tool'] },
          { name: 'd', project: 'no-such-folder' },
        ],
        tasks: [
          { key: 'one', title: 'One', role: 'a', blocked_by: ['TWO'], budget: { requests: 3 } },
          { key: 'two', title: 'Two', role: 'b', after: ['one'], budget: { requests: 3 } },
          { title: 'Three', role: 'c', output_schema: { type: 'strng' } },
          { title: 'Four', role: 'd', blocked_by: ['nothing'] },
        ],
      }),
      call('squad_plan', { action: 'run', id: 1 }),
    )
    expect(draft.text).toContain('one waits for two waits for one')
    expect(run).toMatchObject({ isError: true, text: expect.stringContaining('Only the person approves and runs') })
    const { errors } = await squad.command('plan', { action: 'preflight', id: 1 })
    expect(codes(errors).join(' ')).toBe(
      'bad_schema cycle missing_folder missing_model missing_preset missing_tool over_budget unknown_link',
    )
    await expect(squad.command('plan_approve', { id: 1, revision: 1 })).rejects.toThrow(/fails preflight/)
    expect([await squad.roster(), (await squad.board()).items]).toEqual([[], []])
  })

  const tasks = [
    { key: 'one', title: 'One', write_scopes: ['src/**'] },
    { key: 'two', title: 'Two', write_scopes: ['src/api'], risk: 'high' },
  ]
  await test.step('each warning is accepted, and an edit voids them all', async () => {
    const stamp = await squad.command('plan_save', { id: 1, revision: 1, roles: [], budget: {}, tasks })
    await expect(squad.command('plan_approve', stamp)).rejects.toThrow(/not been through preflight/)
    const { warnings } = await squad.command('plan', { action: 'preflight', id: 1 })
    expect(codes(warnings)).toEqual(['overlap', 'unguarded_risk'])
    await squad.command('plan_accept', { ...stamp, warning: warnings[0].id })
    await expect(squad.command('plan_approve', stamp)).rejects.toThrow(/has not been accepted/)
    await expect(squad.command('plan_confirm', stamp)).rejects.toThrow(/not been approved/)
    await squad.command('plan_save', { ...stamp, concurrency: 2 })
    expect(await squad.get('plans/1')).toMatchObject({ revision: 3, preflight: null, accepted: [] })
  })

  await test.step('a stale revision, an expired confirmation and a changed roster are refused', async () => {
    const old = await approve(squad, { id: 1, revision: 3 })
    const first = await squad.command('plan_confirm', old)
    const stamp = await approve(squad, { ...old, concurrency: 1 })
    expect((await squad.get('plans/1')).diff).toMatchObject({
      since: 3,
      changes: [{ fields: [{ field: 'concurrency', before: '2', after: '1' }] }],
    })
    const run = (at, { confirmation }) => squad.command('plan_run', { ...at, confirmation })
    await expect(run(old, first)).rejects.toMatchObject({ code: 'stale_revision' })
    await expect(run(stamp, first)).rejects.toMatchObject({ code: 'forbidden' })
    const second = await squad.command('plan_confirm', stamp)
    await dsh.advanceClock(121_000)
    await expect(run(stamp, second)).rejects.toThrow(/expired/)
    const third = await squad.command('plan_confirm', stamp)
    await squad.command('spawn', { name: 'ada' })
    await expect(run(stamp, third)).rejects.toThrow(/have changed/)

    const last = await squad.command('plan_confirm', stamp)
    await dsh.restart('SIGKILL')
    const { task } = await run(stamp, last)
    await expect(run(stamp, last)).rejects.toThrow(/has been used/)
    await squad.until(task, 'done')
    await expect(squad.command('plan_confirm', stamp)).rejects.toThrow(/has already run/)
    await eventually('the note', () => model.requestsOf(squad.chat).some((r) => r.incoming.includes('started plan 1')))
    for (const { body } of model.requests) expect(body).not.toContain(last.confirmation)
    expect(model.requestsOf('ada')[0].tools).not.toContain('squad_plan')
  })

  await test.step('a recipe is a new draft, with no approval of its own', async () => {
    const recipe = await squad.command('recipe_save', { run: 1, name: 'Ship' })
    const { id } = await squad.command('recipe_use', recipe)
    expect(await squad.get(`plans/${id}`)).toMatchObject({ state: 'draft', preflight: null, plan: { tasks } })
  })
})

test('a run keeps to its roles, edges, schemas, budgets and consent, through a crash', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const elsewhere = await dsh.project('elsewhere')
  await writeFile(join(squad.folder, 'notes.txt'), 'Notes')
  const afterCrash = gate()
  model.script(async ({ task, toolResults: [last] }) => {
    if (!task) return say('Noted.')
    if (task.title === 'Survey') return report(last?.isError ? '{"files": 3}' : 'Three files.')
    if (task.title === 'Spend')
      return last?.name === 'read' ? report('Spent.') : call('read', { file_path: 'notes.txt' })
    if (task.title === 'Build') await afterCrash
    return report(`${task.title} <b>result</b>`)
  })
  const schema = { type: 'object', properties: { files: { type: 'integer' } }, required: ['files'] }
  const { ids, read, until, run } = await start(squad, {
    objective: 'Ship it',
    criteria: ['It ships'],
    concurrency: 1,
    roles: [
      {
        name: 'scout',
        persona: 'Speak plainly.',
        access: 'read-only',
        model: 'deepseek-v4-pro',
        tools: ['read'],
        context: 'kept',
      },
      { name: 'builder', responsibility: 'Build things', project: elsewhere },
    ],
    tasks: [
      { key: 'survey', title: 'Survey', role: 'scout', output_schema: schema },
      { key: 'spend', title: 'Spend', role: 'scout', after: ['survey'], budget: { requests: 1 } },
      { key: 'build', title: 'Build', role: 'builder', blocked_by: ['survey'], after: ['spend'], write_scopes: ['a'] },
      {
        key: 'docs',
        title: 'Docs',
        role: 'builder',
        after: ['spend'],
        write_scopes: ['b'],
        checks: [{ command: 'true' }],
      },
    ],
  })
  const requestsFor = (title) => model.requests.filter(({ task }) => task?.title === title)

  const limit = await squad.untilAsk({ kind: 'spend_limit' })
  await squad.until(ids.spend, 'todo', 'spend_limit')
  expect(requestsFor('Spend')).toHaveLength(1)
  await squad.answer(limit, 'raise')
  const [survey, corrected] = requestsFor('Survey')
  expect(survey).toMatchObject({ model: 'deepseek-v4-pro', system: expect.stringContaining('Speak plainly.') })
  expect(survey.tools.filter((tool) => !/^(squad_|ask_user|read)/.test(tool))).toEqual([])
  expect(corrected.toolResults[0].text).toContain('it is not JSON')
  expect(requestsFor('Spend')[0].sessionId).toBe(survey.sessionId)

  const consent = await squad.untilAsk({ kind: 'project_consent' })
  await squad.until(ids.build, 'todo', 'project_consent')
  await squad.answer(consent, 'allow')
  const build = await eventually('the build', () => requestsFor('Build')[0])
  expect(build.incoming).toContain('> {"files": 3}')
  expect(build.incoming).not.toContain('Spent.')
  await squad.until(ids.docs, 'todo', 'plan_slots')

  await dsh.restart('SIGKILL')
  afterCrash.open()
  await until('done')
  expect(requestsFor('Docs')[0].sessionId).not.toBe(build.sessionId)
  await squad.answer(await squad.untilAsk({ kind: 'plan_criteria' }), 'met')
  await expect.poll(() => squad.roster()).toEqual([])
  const { deviations, items, spend } = await read()
  expect(deviations).toMatchObject([{ kind: 'over_budget', task: ids.spend }])
  expect(items.map(({ attempts }) => attempts.length)).toEqual([1, 1, 1, 1])
  expect(spend.requests).toBe(model.requests.filter(({ task }) => task).length)
  const markdown = await (await fetch(dsh.routeUrl(`runs/${run}/report`))).text()
  expect(markdown).toContain('## Success criteria (met)')
  expect(markdown).toMatch(/\| #\d+ Docs \| done \| builder-\d+ \| 1 \|.*\| passed \|/)
  expect(markdown).toContain('```text\nBuild <b>result</b>\n```')
})

test('recovery changes what it previewed, and a time-out stops a run with its work kept', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  let isSlow = true
  model.script(({ task }) => (!task ? say('Noted.') : task.title === 'slow' && isSlow ? hang() : report('Done.')))
  const step = (key, blocked_by = [], more = {}) => ({ key, title: key, blocked_by, ...more })
  const { ids, run, read, until } = await start(squad, {
    objective: 'Migrate',
    timeout_minutes: 5,
    tasks: [
      step('first'),
      step('second', ['first']),
      step('slow', ['second']),
      step('last', ['slow'], { approval: true }),
    ],
  })
  const preview = async (action, task?) =>
    (await squad.get(`runs/${run}/recovery`, { action, ...(task && { task }) })).effects
  const recover = async (action, task?) => {
    const effects = await preview(action, task)
    await squad.command('plan_recover', { run, action, task, confirmed: effects.map((effect) => effect.task) })
    return effects.map(({ title, change }) => `${change} ${title}`)
  }
  const slowRequest = (count) =>
    eventually('a slow request', () => model.requests.filter(({ task }) => task?.title === 'slow')[count - 1])

  const first = await slowRequest(1)
  await dsh.advanceClock(5 * 60_000)
  const late = await squad.untilAsk({ kind: 'plan_timeout' })
  await squad.until(ids.slow, 'todo', 'plan_timeout')
  await eventually('the request to end', () => first.signal.aborted)
  await squad.answer(late, 'extend')
  expect((await slowRequest(2)).sessionId).toBe(first.sessionId)

  const [shortcut] = await squad.orchestrate(call('squad_task_update', { id: ids.last, action: 'complete' }))
  expect(shortcut.text).toContain('approval point')
  const rework = { run, action: 'rework', task: ids.second }
  await expect(squad.command('plan_recover', { ...rework, confirmed: [ids.second] })).rejects.toThrow(
    /would now affect/,
  )
  expect(await recover('rework', ids.second)).toEqual(['redo second', 'redo slow', 'wait last'])
  await slowRequest(3)

  expect(await recover('cancel_pending')).toEqual(['cancel last'])
  expect(await squad.task(ids.slow)).toMatchObject({ status: 'running' })
  expect(await recover('stop_running')).toEqual(['stop slow'])
  await squad.until(ids.slow, 'backlog', 'stopped')
  isSlow = false
  await squad.command('spawn', { name: 'ada' })
  await squad.command('task_update', { id: ids.slow, action: 'assign', assignee: 'ada' })
  await squad.create({ key: 'extra', blocked_by: [ids.slow] })
  await recover('resume')
  await until('incomplete')
  expect((await read()).deviations.map(({ kind, title }) => `${kind} ${title}`)).toEqual([
    'retried second',
    'retried slow',
    'reassigned slow',
    'skipped last',
    'added extra',
  ])

  await squad.until('extra', 'done')
  await recover('retry', ids.last)
  await squad.untilAsk({ kind: 'plan_approval' })
  await recover('cancel_run')
  await until('cancelled')
  expect(await squad.asks()).toEqual([])
  await expect.poll(async () => (await squad.roster()).map(({ name }) => name)).toEqual(['ada'])
})
