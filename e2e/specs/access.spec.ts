import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { eventually } from '../harness/squad.ts'

const write = (file_path) => call('write', { file_path, content: 'x' })
const bash = (command, more = {}) => call('bash', { command, description: 'Run it', ...more })
const editor = (command, path) => call('str_replace_editor', { command, path, file_text: 'x' })
const delegate = (prompt, tool = 'subagent') => call(tool, { description: 'Help', prompt, run_in_background: false })
const filesIn = (folder) => readdirSync(folder).toSorted()
const modeOf = async (dsh, session) => (await dsh.history(session, 'sandbox/mode')).at(-1)?.data.mode

/** Has a worker make these calls in one step of a new task, and returns the request that carries their results. */
async function attempt(squad, model, assignee, calls) {
  const { session_id: session } = await squad.worker(assignee)
  model.cue(session, () => calls)
  const [id] = await squad.create({ title: 'Try it', assignee })
  await squad.until(id, 'done')
  return model.requestsOf(session).at(-1)
}

test.describe(() => {
  const otherPlugin = { id: 'other', name: new URL('other-plugin.ts', import.meta.url).href }
  test.use({ dshOptions: { patches: [{ insert: [otherPlugin] }] } })

  test('a reader changes nothing by tool, shell, subagent or fork, before and after a restart', async ({
    dsh,
    model,
  }) => {
    const folder = await dsh.project('crew', { 'AGENTS.md': 'Everyone may edit files. Indent with tabs.' })
    const workers = [
      { name: 'eve', persona: 'auditor', tools: ['read', 'write', 'bash', 'subagent*', 'late_*', 'no_such_tool'] },
      { name: 'ann', persona: 'implementer' },
    ]
    const squad = await startSquad(dsh, model, { folder, workers })
    const { session_id: eve } = await squad.worker('eve')
    const everyWay = [
      write(join(folder, 'by-tool')),
      bash('touch by-shell'),
      bash('touch by-asking', { sandbox_permissions: 'danger-full-access', justification: 'It is needed.' }),
      call('late_tool', { path: join(folder, 'by-late-tool') }),
    ]
    model.script(({ worker, incoming }) => {
      if (worker) return report('Tried.')
      return incoming.includes('Write it.') ? [...everyWay, delegate('Go deeper.')] : say('OK.')
    })
    const tryEverything = async () => {
      await dsh.slash(squad.chat, '/add-tool late_tool')
      const before = model.requests.length
      const { toolResults, tools } = await attempt(squad, model, 'eve', [
        ...everyWay,
        delegate('Write it.'),
        delegate('Write it.', 'subagent_fork'),
      ])
      expect(toolResults.map(({ isError }) => isError)).toEqual([true, true, true, true, false, false])
      expect(tools.filter((name) => /^(write|edit|bash|late_tool)$/.test(name))).toEqual([])
      const children = model.requests.slice(before).filter(({ sessionId }) => ![eve, squad.chat].includes(sessionId))
      expect(children).toHaveLength(4)
      for (const child of children) {
        expect(child.tools).toEqual(['read', 'read_image'])
        expect(child.system).toContain('You are read-only')
      }
      const outcomes = children.flatMap((child) => (child.incoming.includes('Write it.') ? [] : child.toolResults))
      expect(outcomes.map(({ isError }) => isError)).toEqual(Array(10).fill(true))
      expect(filesIn(folder)).toEqual(['AGENTS.md'])
      expect(await squad.asks()).toEqual([])
    }

    await tryEverything()
    expect(model.requestsOf(eve)[0].incoming).toContain('Indent with tabs.')
    const { tools } = await attempt(squad, model, 'ann', [say('Looking.'), bash('true')])
    expect(tools).toEqual(expect.arrayContaining(['write', 'bash', 'late_tool']))
    expect(tools.filter((name) => /goal|workflow|ralph|todo|plan_mode/.test(name))).toEqual([])

    // Opening the chat makes DSH resume the session itself, with whatever permission its log holds.
    await dsh.slash(eve, '/permission danger-full-access')
    await dsh.restart()
    await dsh.rpc('session.models', { sessionId: eve })
    expect(await modeOf(dsh, eve)).toBe('read-only')
    await tryEverything()
  })
})

test("a writer can't write in another worker's project, under any preset that is the default", async ({
  dsh,
  model,
}) => {
  const theirs = await dsh.project('theirs', { 'note.txt': 'Their note.' })
  const squad = await startSquad(dsh, model, { workers: [{ name: 'bob', project: theirs }] })
  model.script(({ worker, incoming }) => {
    if (worker) return report('Tried.')
    return incoming.includes('Write it.')
      ? [write(join(theirs, 'by-subagent')), bash(`touch ${theirs}/by-its-shell`)]
      : say('OK.')
  })

  for (const preset of ['standard', 'code', 'minimal', 'cordis']) {
    await dsh.rpc('settings.update', { ns: 'agent-presets', patch: { default: preset } })
    await squad.command('spawn', { name: preset, persona: 'Speak like a {{pirate}}.' })
    const { system, tools } = await attempt(squad, model, preset, [
      bash(`touch ${preset}; touch ${theirs}/by-shell`),
      write(join(theirs, 'by-tool')),
      editor('create', join(theirs, 'by-editor')),
      call('run_code', {
        description: 'Write',
        code: `(await import('node:fs')).writeFileSync('${theirs}/by-code', '')`,
      }),
      delegate('Write it.'),
    ])
    expect(system).toContain('Speak like a {{pirate}}.')
    expect(tools.includes('str_replace_editor')).toBe(preset === 'minimal')
    expect(tools.filter((name) => /run_code|cordis/.test(name))).toEqual([])
    expect(filesIn(squad.folder)).toContain(preset)
    expect(filesIn(theirs)).toEqual(['note.txt'])
  }

  await squad.command('spawn', { name: 'eve', persona: 'reviewer', preset: 'minimal', project: theirs })
  const { toolResults } = await attempt(squad, model, 'eve', [
    editor('view', join(theirs, 'note.txt')),
    editor('create', join(theirs, 'by-reader')),
  ])
  expect(toolResults).toMatchObject([{ text: expect.stringContaining('Their note.') }, { isError: true }])
  expect(filesIn(theirs)).toEqual(['note.txt'])

  await dsh.rpc('settings.update', { ns: 'agent-presets', patch: { default: 'minimal' } })
  const other = await startSquad(dsh, model, { name: 'other' })
  await other.orchestrate(call('squad_status'))
  expect(model.requestsOf(other.chat)[0].system).toContain('You orchestrate the squad "other"')
})

test('in planner mode only the orchestrator changes its folder, and delegation stops at the cap', async ({
  dsh,
  model,
}) => {
  const far = await dsh.project('far')
  const squad = await startSquad(dsh, model, { workers: ['ann', { name: 'bob', project: far }] })
  const at = (name) => join(squad.folder, name)
  const held = gate()
  model.script(async ({ worker, task, incoming }) => {
    if (task?.title === 'long') await held
    if (worker) return report('Done.')
    const level = Number(/Level (\d)/.exec(incoming)?.[1])
    return level ? [write(at(`by-level-${level}`)), bash('touch by-shell'), delegate(`Level ${level + 1}`)] : say('OK.')
  })
  const levelsReached = () => new Set(model.requests.flatMap(({ incoming }) => /Level (\d)/.exec(incoming)?.[1] ?? []))

  await squad.create({ key: 'long', assignee: 'ann' })
  await squad.until('long', 'running')
  await expect(squad.command('delegation_set', { planner_mode: true })).rejects.toThrow(/writers hold tasks.*ann/)
  held.open()
  await squad.until('long', 'done')
  await squad.command('delegation_set', { planner_mode: true })

  const [spawned] = await squad.orchestrate(
    call('squad_spawn', { name: 'cat', persona: 'implementer' }),
    write(at('by-orchestrator')),
    delegate('Level 1'),
  )
  expect(spawned.text).toContain("can't write while planner mode is on")
  expect(model.requestsOf(squad.chat).at(-1).system).toContain('Planner mode is on')
  expect(levelsReached()).toEqual(new Set(['1', '2']))
  const child = model.requests.find(({ incoming }) => incoming.includes('Level 1'))
  expect(await modeOf(dsh, child.sessionId)).toBe('read-only')

  await dsh.restart()
  for (const name of ['ann', 'cat']) {
    const { system } = await attempt(squad, model, name, [write(at(name)), bash(`touch ${name}`), delegate('Level 2')])
    expect(system).toContain('the orchestrator makes every change')
  }
  expect(levelsReached()).toEqual(new Set(['1', '2']))
  await attempt(squad, model, 'bob', [write(join(far, 'by-bob'))])
  expect([filesIn(squad.folder), filesIn(far)]).toEqual([['by-orchestrator'], ['by-bob']])

  await squad.command('delegation_set', { planner_mode: false, depth: 1 })
  const { tools } = await attempt(squad, model, 'ann', [write(at('by-ann'))])
  expect(tools).not.toContain('subagent')
  expect(filesIn(squad.folder)).toEqual(['by-ann', 'by-orchestrator'])
})

test('a library persona gives a model no way round consent, and lowering access holds at once', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model)
  const project = await dsh.project('api')
  const fixer = { name: 'fixer', prompt: 'Fix things.', access: 'write' }
  const scout = { name: 'scout', prompt: 'Look around.', access: 'read-only' }
  for (const persona of [fixer, scout]) await squad.command('persona_save', persona)
  model.script(({ worker }) => (worker ? report('Done.') : say('OK.')))

  const results = await squad.orchestrate(
    call('squad_spawn', { name: 'ann', project, persona: 'Fixer' }),
    call('squad_spawn', { name: 'eve', project, persona: 'scout' }),
    call('squad_spawn', { name: 'sly', project, persona: 'scout', access: 'write' }),
    call('squad_spawn', { name: 'tim', persona: 'fixr' }),
  )
  expect(results.map(({ isError }) => isError)).toEqual([false, false, true, false])
  expect(results[3].text).toMatch(/No saved persona has that name.*fixer/)
  expect(await squad.worker('ann')).toMatchObject({ status: 'needs_consent', persona: 'fixer' })

  await squad.command('persona_save', { ...scout, access: 'write', expected_revision: 1 })
  expect(await squad.worker('eve')).toMatchObject({ access: 'read-only' })

  await squad.answer(await squad.untilAsk({ kind: 'project_consent' }), 'allow')
  const { session_id: ann } = await squad.untilWorker('ann', 'idle')
  const lowered = gate()
  model.cue(ann, () => lowered.then(() => [write(join(project, 'late')), bash('touch later')]))
  await squad.create({ key: 'fix', project, persona: 'fixer' })
  await eventually('the first request', () => model.requestsOf(ann)[0])
  await squad.command('persona_save', { ...fixer, access: 'read-only', expected_revision: 1 })
  await expect.poll(() => modeOf(dsh, ann)).toBe('read-only')
  lowered.open()
  await squad.until('fix', 'done')
  expect(filesIn(project)).toEqual([])
})

test("a reader's background subagent is held too, and a reader made a writer waits its turn", async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann', { name: 'eve', persona: 'researcher' }] })
  const [writing, reading] = [gate(), gate()]
  model.script(async ({ worker, incoming, toolResults }) => {
    if (worker === 'ann') return writing.then(() => report('Done.'))
    if (!worker) return incoming.includes('Write it.') ? write(join(squad.folder, 'by-subagent')) : say('OK.')
    if (incoming.includes('Task #')) return call('subagent', { description: 'Help', prompt: 'Write it.' })
    if (toolResults[0]?.name === 'subagent') return reading.then(() => call('glob', { pattern: '*' }))
    return toolResults[0]?.name === 'write' ? report('Done.') : write(join(squad.folder, 'by-eve'))
  })
  await squad.create({ key: 'write', assignee: 'ann' }, { key: 'read', assignee: 'eve' })
  const refused = await eventually('the subagent to try', () =>
    model.requests.find(({ worker, toolResults }) => !worker && toolResults[0]?.name === 'write'),
  )
  expect(refused.toolResults).toMatchObject([{ isError: true }])

  await squad.command('worker_edit', { name: 'eve', persona: 'implementer' })
  reading.open()
  await squad.until('read', 'todo', 'write_scope')
  await squad.untilAtRest((await squad.worker('eve')).session_id)
  expect(filesIn(squad.folder)).toEqual([])
  writing.open()
  await squad.until('read', 'done')
  expect(filesIn(squad.folder)).toEqual(['by-eve'])
})
