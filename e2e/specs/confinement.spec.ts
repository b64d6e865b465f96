import { existsSync } from 'node:fs'
import { symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { bash, call, expect, report, say, startSquad, test } from '../harness/fixtures.ts'

const write = (file_path) => call('write', { file_path, content: 'hello' })
const spawn = (name, fields) => call('squad_spawn', { name, ...fields })

test("a model's first writer in another folder needs the person's yes, once a project", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const [api, vault, library] = await Promise.all(['api', 'vault', 'library'].map((name) => dsh.project(name)))
  await symlink(vault, join(squad.folder, 'link'))
  model.script(({ worker, toolResults }) => {
    if (!worker) return say('Noted.')
    return toolResults.at(-1)?.name === 'bash' ? report('Done.') : bash(`touch by-${worker}`)
  })

  const results = await squad.orchestrate(
    spawn('home'),
    spawn('ann', { project: api }),
    spawn('bob', { project: `${api}/` }),
    spawn('sly', { project: join(squad.folder, 'link') }),
    spawn('eve', { project: library, access: 'read-only' }),
    call('squad_task_create', {
      tasks: ['home', 'ann', 'bob', 'sly'].map((key) => ({ key, title: key, assignee: key })),
    }),
  )
  expect(results.filter(({ isError }) => isError)).toEqual([])
  await squad.until('home', 'done')
  await squad.untilWorker('eve', 'idle')
  await squad.until('ann', 'todo', 'project_consent')
  const asks = await squad.asks()
  expect(asks).toMatchObject([api, vault].map((detail) => ({ to: 'person', detail, options: ['allow', 'deny'] })))
  expect(await squad.orchestrate(call('squad_answer', { id: asks[1].id, answer: 'allow' }))).toMatchObject([
    { isError: true },
  ])

  await squad.answer(asks[0], 'allow')
  await squad.answer(asks[1], 'deny')
  for (const key of ['ann', 'bob']) await squad.until(key, 'done')
  await squad.until('ann', 'done')
  expect(existsSync(join(api, 'by-ann'))).toBe(true)

  await dsh.restart()
  const [allowed, denied] = await squad.orchestrate(spawn('cat', { project: api }), spawn('sly2', { project: vault }))
  expect([allowed.isError, denied.isError]).toEqual([false, true])
  await squad.untilWorker('cat', 'idle')
  expect((await squad.asks()).filter(({ kind }) => kind === asks[0].kind)).toEqual([])
  expect(model.requestsOf('sly')).toEqual([])
})

test('a worker is a titled session in its project, with its own persona and model', async ({ dsh, model }) => {
  const project = await dsh.project('api')
  const catalog = await dsh.get('catalog')
  const other = catalog.models.find((name) => name !== catalog.default_model)
  const persona = 'You speak like a {{pirate}} and test everything.'
  const squad = await startSquad(dsh, model, { workers: [{ name: 'ann', project, persona, model: other }] })
  const { session_id: sessionId } = await squad.worker('ann')
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))

  // Opening the chat in a browser makes this call, which resets a session that has made no request.
  await dsh.rpc('session.models', { sessionId })
  await squad.create({ key: 'first' })
  await squad.until('first', 'done')
  await dsh.restart()
  await dsh.rpc('session.models', { sessionId })
  await squad.create({ key: 'second' })
  await squad.until('second', 'done')

  const expected = { system: expect.stringContaining(persona), model: other.split('/')[1] }
  expect(model.requestsOf('ann')).toMatchObject([expected, expected])
  await expect
    .poll(async () => (await dsh.rpc('workspace.list')).items)
    .toContainEqual(expect.objectContaining({ path: project, sessionIds: [sessionId] }))
  await expect.poll(async () => (await dsh.history(sessionId, 'session/title')).at(-1)?.data.title).toContain('ann')
  for (const session of [sessionId, squad.chat]) {
    expect((await dsh.history(session, 'user/message')).filter(({ data }) => data.source.kind === 'user')).toEqual([])
  }
})

test('a worker writes only in its folder, and never has more access than its orchestrator', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model)
  const outside = await dsh.project('outside')
  model.script(({ worker, task, toolResults }) => {
    if (!worker) return say('Noted.')
    return toolResults.at(-1)?.name === 'write' ? report('Tried.') : write(task.title)
  })
  const canWrite = async (assignee, file) => {
    const [id] = await squad.create({ title: file, assignee })
    await squad.until(id, 'done')
    return existsSync(file)
  }

  await dsh.slash(squad.chat, '/permission danger-full-access')
  await squad.orchestrate(spawn('ann'), spawn('eve', { access: 'read-only' }))
  expect(await canWrite('ann', join(squad.folder, 'inside.txt'))).toBe(true)
  expect(await canWrite('ann', join(outside, 'outside.txt'))).toBe(false)
  expect(await canWrite('eve', join(squad.folder, 'by-reader.txt'))).toBe(false)
  expect(model.requestsOf('eve')[0].tools).not.toContain('bash')

  await dsh.slash(squad.chat, '/permission read-only')
  await squad.orchestrate(spawn('bob'))
  expect(await canWrite('bob', join(squad.folder, 'by-new-worker.txt'))).toBe(false)
  expect(await canWrite('ann', join(squad.folder, 'by-old-worker.txt'))).toBe(false)
})

test("a subagent has no Squad tools, and a worker's is held to the worker's folder", async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const { session_id: ann } = await squad.worker('ann')
  const outside = await dsh.project('outside')
  const delegate = (prompt) => call('subagent', { description: 'Help out', prompt, run_in_background: false })
  model.cue(ann, () => delegate('Write both files.'))
  model.script(({ sessionId, incoming }) => {
    if (sessionId === ann) return report('Delegated.')
    return incoming.includes('Write both files.')
      ? [squad.folder, outside].map((to) => write(join(to, 'note')))
      : say('OK.')
  })

  await squad.orchestrate(delegate('Look around.'))
  await squad.create({ key: 'notes' })
  await squad.until('notes', 'done')

  expect([squad.folder, outside].map((folder) => existsSync(join(folder, 'note')))).toEqual([true, false])
  const children = model.requests.filter(({ sessionId }) => ![squad.chat, ann].includes(sessionId))
  expect(children.map(({ tools }) => tools.filter((name) => name.startsWith('squad_')))).toEqual([[], [], []])
})
