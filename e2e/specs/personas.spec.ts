import { call, expect, report, say, startSquad, test } from '../harness/fixtures.ts'

const toolsOf = ({ body }) => JSON.parse(body).tools.map((tool) => tool.function)

async function nextRequest(squad, model, assignee) {
  const [id] = await squad.create({ title: 'Work', assignee })
  await squad.until(id, 'done')
  return model.requestsOf((await squad.worker(assignee)).session_id).at(-1)
}

test('a persona reaches the model byte for byte, as previewed, and its edits reach every squad', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model)
  const other = await startSquad(dsh, model, { name: 'other' })
  model.script(({ worker }) => (worker ? report('Done.') : say('OK.')))
  const odd = ' {{cwd}} {{nope}} {{ }} $& \\n\t制表符 🙂\r\n'
  const prompt = odd + 'x'.repeat(100 * 1024 - Buffer.byteLength(odd))
  const big = { name: 'big', prompt, report: 'A {{haiku}}.', access: 'write', tools: ['read', 'bash', 'gone'] }
  await expect(squad.command('persona_save', { ...big, prompt: `${prompt}x` })).rejects.toThrow(/100 kB/)
  await squad.command('persona_save', big)
  await squad.command('persona_save', { name: 'coder', prompt: 'Code.', preset: 'code', access: 'write' })
  await squad.command('persona_save', { name: 'plain', prompt: 'Be plain.', preset: 'minimal' })

  for (const name of ['big', 'reviewer', 'implementer', 'coder', 'plain']) {
    const promised = await squad.get('persona-preview', { name })
    await squad.command('spawn', { name, persona: name })
    const request = await nextRequest(squad, model, name)
    const sent = { system: request.system, tools: toolsOf(request) }
    expect(promised).toEqual(sent)
    expect(await squad.get('worker-preview', { name })).toEqual(sent)
  }
  expect(model.requestsOf('big')[0].system).toContain(
    `${prompt}\n\nThe summary of each squad_report must give:\nA {{haiku}}.`,
  )

  await other.command('spawn', { name: 'far', persona: 'big' })
  await other.untilWorker('far', 'idle')
  const { models, default_model: usual } = await dsh.get('catalog')
  const chosen = models.find((name) => name !== usual)
  const edit = { ...big, prompt: 'Be small.', tools: ['grep'], model: chosen, expected_revision: 1 }
  await squad.command('persona_save', edit)
  await expect(squad.command('persona_save', edit)).rejects.toMatchObject({ code: 'stale_revision' })
  await expect(squad.command('persona_delete', { name: 'reviewer' })).rejects.toMatchObject({ code: 'forbidden' })
  await squad.command('persona_delete', { name: 'big' })
  for (const request of [await nextRequest(squad, model, 'big'), await nextRequest(other, model, 'far')]) {
    expect(request).toMatchObject({ model: chosen.split('/')[1], system: expect.stringContaining('Be small.') })
    expect(request.system).toContain(`the ${request.model} model`)
    expect(request.tools.filter((name) => !/^(squad|ask)_/.test(name))).toEqual(['grep'])
  }

  await squad.command('worker_edit', { name: 'implementer', model: chosen })
  const before = model.requests.length
  const delegate = call('subagent', { description: 'Help', prompt: 'Look.', run_in_background: false })
  model.cue((await squad.worker('implementer')).session_id, () => delegate)
  await nextRequest(squad, model, 'implementer')
  const child = model.requests.slice(before).find(({ incoming }) => incoming.startsWith('Look.'))
  expect(child.model).toBe(chosen.split('/')[1])
})

test('a team is saved, started elsewhere, and imported without gaining access', async ({ dsh, model }) => {
  const docs = await dsh.project('docs')
  const squad = await startSquad(dsh, model)
  await squad.command('persona_save', { name: 'fixer', prompt: 'Fix things.', access: 'write' })
  await squad.command('spawn', { name: 'ann', persona: 'fixer' })
  await squad.command('spawn', { name: 'eve', persona: 'Read the {{docs}}.', access: 'read-only', project: docs })
  await squad.command('configure', { concurrency: 3 })
  await squad.command('delegation_set', { depth: 3 })
  await squad.command('limits_set', { task: { requests: 7 } })
  await squad.command('team_save', { name: 'pair' })
  const file = await dsh.get('team.json', { name: 'pair' })
  await squad.command('persona_delete', { name: 'fixer' })

  const second = await startSquad(dsh, model, { name: 'second' })
  expect(await second.command('team_start', { name: 'pair' })).toEqual({ added: ['ann', 'eve'], skipped: [] })
  expect(await second.command('team_start', { name: 'pair' })).toEqual({ added: [], skipped: ['ann', 'eve'] })
  expect(await second.roster()).toMatchObject([
    { name: 'ann', persona: 'fixer', access: 'write', project: second.folder },
    { name: 'eve', persona: 'Read the {{docs}}.', access: 'read-only', project: docs },
  ])
  expect(await second.get('delegation')).toEqual({ planner_mode: false, depth: 3 })
  expect((await dsh.get('squads')).items[1].concurrency).toBe(3)
  expect((await second.get('spend')).limits.task.requests).toBe(7)

  file.workers[1] = { ...file.workers[1], project: `${docs}-gone`, model: 'opus' }
  const text = JSON.stringify({ ...file, schedules: [{ cron: '* * * * *' }] })
  const previewed = await squad.command('team_import', { text, preview: true })
  expect((await dsh.get('teams')).items).toHaveLength(1)
  expect(await squad.command('team_import', { text })).toEqual(previewed)
  expect(Object.fromEntries(previewed.notes.map(({ code, names }) => [code, names]))).toEqual({
    renamed: ['fixer', 'pair'],
    missing_folder: [`${docs}-gone`],
    unknown_model: ['opus'],
    ignored_fields: ['schedules'],
  })
  const third = await startSquad(dsh, model, { name: 'third' })
  await third.command('team_start', { name: 'pair-2' })
  expect(await third.roster()).toMatchObject([{ persona: 'fixer-2', access: 'read-only' }, { project: third.folder }])
  expect(await third.get('delegation')).toMatchObject({ depth: 2 })
  expect(model.requests).toEqual([])
})
