import { existsSync } from 'node:fs'
import { readFile, symlink, writeFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { homedir } from 'node:os'
import { SECOND_FOLDER_FILE } from '../eras/environments.ts'
import { CALLER_HEADER, ERAS, PAGE_ADDRESS } from '../eras/eras.ts'
import { bash, call, eventually, expect, gate, hang, report, say, startSquad, test } from '../harness/fixtures.ts'

const NAMES = Object.keys(ERAS)
const [OLDEST] = NAMES
const reportsDone = ({ worker }) => (worker ? report('Done.') : say('Noted.'))

function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

for (const era of NAMES) {
  const since = (other) => NAMES.indexOf(era) >= NAMES.indexOf(other)

  test.describe(era === OLDEST ? `real DSH ${era}` : `DSH disguised as ${era}`, () => {
    test.use({ dshOptions: { env: { SQUAD_ERA: era === OLDEST ? undefined : era } } })

    test('keeps its contract with the adapter', async ({ dsh, model }) => {
      const catalog = await dsh.get('catalog')
      const other = catalog.models.find((name) => name !== catalog.default_model)
      const squad = await startSquad(dsh, model, { workers: ['ann', { name: 'eve', access: 'read-only' }] })
      const { session_id: ann } = await squad.worker('ann')
      const lastOfAnn = () => model.requestsOf(ann).at(-1)
      const modelOf = (request) => catalog.models.find((name) => name.endsWith(`/${request.model}`))
      const act = async (action, session) => (await fetch(`${dsh.url}/era/${action}?session=${session}`)).json()
      const untilUnavailable = (worker, reason) =>
        expect
          .poll(() => squad.asks())
          .toContainEqual(expect.objectContaining({ params: { worker }, detail: expect.stringContaining(reason) }))
      model.script((request) => (request.isCompaction ? say('Summary.') : reportsDone(request)))

      await test.step('nothing is missing, and only the signed-in owner reaches the routes', async () => {
        expect(await dsh.get('health')).toMatchObject({ ok: true, problems: [] })
        expect(catalog).toMatchObject({ presets: expect.arrayContaining(['standard']) })
        expect(catalog.tools).toContain('bash')
        expect((await dsh.get('catalog')).workspaces).toMatchObject([{ path: squad.folder }])
        const statusAs = async (caller) =>
          (await fetch(dsh.routeUrl('board'), { headers: { [CALLER_HEADER]: caller } })).status
        if (since('0.1.5')) expect(await statusAs('nobody')).toBe(401)
        if (since('0.3.0')) expect(await statusAs('guest')).toBe(403)
      })

      await test.step('a task runs with its role and notes, is checked, and wakes the orchestrator', async () => {
        await squad.command('note_create', { text: 'The sum goes in sum.txt.', pinned: true })
        model.cue(ann, () => bash('echo 4 > sum.txt'))
        const tasks = [{ key: 'sum', title: 'Add up', checks: [{ command: 'grep -qx 4 sum.txt' }] }]
        await squad.orchestrate(call('squad_task_create', { tasks }))
        expect(await squad.until('sum', 'done')).toMatchObject({ evidence: 'passed' })
        await eventually('the digest', () => model.requestsOf(squad.chat).at(-1).incoming.includes('Done.'))
        expect(lastOfAnn().body).toContain('The sum goes in sum.txt.')
        expect(lastOfAnn().tools).not.toContain('create_goal')
        expect(lastOfAnn().tools).not.toContain('run_code')
        expect(lastOfAnn().body).not.toContain(PAGE_ADDRESS)
        expect(model.requestsOf(squad.chat).at(-1).body.includes(PAGE_ADDRESS)).toBe(since('0.3.0'))
        expect((await squad.get('spend')).total.requests).toBeGreaterThanOrEqual(4)
        const preview = await squad.get('persona-preview', { name: 'implementer' })
        expect(preview.tools.map(({ name }) => name)).toEqual(lastOfAnn().tools)
      })

      await test.step('a reader is refused a write', async () => {
        model.cue((await squad.worker('eve')).session_id, () => call('write', { file_path: 'eve.txt', content: 'x' }))
        await squad.create({ key: 'look', assignee: 'eve' })
        await squad.until('look', 'done')
        expect(model.requestsOf('eve')[1].toolResults).toMatchObject([{ isError: true }])
        expect(existsSync(join(squad.folder, 'eve.txt'))).toBe(false)
      })

      await test.step('a report counts though the role was applied afresh while the model wrote it', async () => {
        const [asked, edited] = [gate(), gate()]
        model.cue(ann, () => (asked.open(), edited.then(() => report('Done.'))))
        await squad.create({ key: 'edited', assignee: 'ann' })
        await asked
        await squad.command('worker_edit', { name: 'ann', tools: ['bash', 'read'] })
        await expect
          .poll(async () => (await squad.get('worker-preview', { name: 'ann' })).tools.map(({ name }) => name))
          .not.toContain('write')
        edited.open()
        await squad.until('edited', 'done')
        expect(model.requestsOf(ann).filter(({ task }) => task?.title === 'edited')).toHaveLength(1)
      })

      if (since('0.2.2'))
        await test.step("a reader's subagent is a reader, though woken without its parent", async () => {
          const tools = await act('lone-subagent', (await squad.worker('eve')).session_id)
          expect(tools).toEqual(expect.arrayContaining(['read']))
          expect(tools).not.toContain('bash')
        })

      await test.step('an approval shows its command, and a new model applies mid-turn', async () => {
        const escalation = { sandbox_permissions: 'danger-full-access', justification: 'To publish.' }
        model.cue(ann, () => bash('echo published', escalation))
        await squad.create({ key: 'publish', assignee: 'ann' })
        const ask = await squad.untilAsk({ kind: 'permission', detail: 'echo published' })
        await squad.command('worker_edit', { name: 'ann', model: other })
        await squad.answer(ask, 'allow')
        await squad.until('publish', 'done')
        expect(lastOfAnn().incoming).toContain('published')
        expect(modelOf(lastOfAnn())).toBe(other)
      })

      await test.step('cancelling a task ends its request and its background job', async () => {
        model.cue(ann, () => bash('echo $$ > job.pid; exec sleep 600', { run_in_background: true }))
        model.cue(ann, () => hang())
        await squad.create({ key: 'serve', assignee: 'ann' })
        const pid = await eventually('the job', () => readFile(join(squad.folder, 'job.pid'), 'utf8').catch(() => ''))
        const request = await eventually(
          'the next request',
          () => lastOfAnn().toolResults[0]?.name === 'bash' && lastOfAnn(),
        )
        await squad.command('task_update', { id: 'serve', action: 'cancel' })
        await eventually('both to end', () => request.signal.aborted && !isAlive(Number(pid)))
        await squad.untilWorker('ann', 'idle')
      })

      await test.step('a chat is compacted', async () => {
        await squad.command('worker_compact', { name: 'ann' })
        await expect.poll(() => squad.worker('ann')).toMatchObject({ compaction: { state: 'done' } })
      })

      await test.step('after a crash the worker carries on, and the orchestrator is woken', async () => {
        const cut = gate()
        model.cue(ann, () => (cut.open(), hang()))
        await squad.create({ key: 'long', assignee: 'ann' })
        await cut
        await dsh.kill()
        const before = model.requests.length
        await dsh.start()
        await squad.until('long', 'done')
        expect(modelOf(lastOfAnn())).toBe(other)
        expect(lastOfAnn().body.match(/Task #\d+: long/g)).toHaveLength(1)
        await eventually('a digest', () =>
          model.requests.slice(before).some(({ sessionId }) => sessionId === squad.chat),
        )
      })

      await test.step('a pane reads a chat that is not loaded, writes to it and stops it', async () => {
        const { session_id: session } = await squad.worker('eve')
        const kinds = async () => (await dsh.get(`chats/${session}`)).entries.map(({ kind }) => kind)
        expect(await kinds()).toEqual(expect.arrayContaining(['notice', 'call', 'result']))
        model.cue(session, () => hang())
        await dsh.command('chat_send', { session, text: 'What did you see?' })
        const request = await eventually('the question', () => model.requestsOf(session)[2])
        await dsh.command('chat_stop', { session })
        await eventually('the reply to be cut off', () => request.signal.aborted)
        expect(await kinds()).toContain('person')
      })

      await test.step('a worker that this DSH cannot run says why', async () => {
        await dsh.rpc('workspace.archiveSession', { sessionId: ann })
        await squad.command('spawn', { name: 'cody', preset: 'code' })
        await squad.create({ key: 'archived', assignee: 'ann' }, { key: 'coded', assignee: 'cody' })
        await (since('0.2.0') ? untilUnavailable('ann', 'Restore it') : squad.until('archived', 'done'))
        await (era === '0.2.2' ? untilUnavailable('cody', 'run_code') : squad.until('coded', 'done'))
        if (!since('0.3.0')) return
        await squad.command('spawn', { name: 'chad', preset: 'chat' })
        await untilUnavailable('chad', "does not allow Squad's tools")
      })

      if (since('0.4.1'))
        await test.step("a workspace's second folder stays closed to writers, and a chat can be deleted", async () => {
          const elsewhere = await dsh.project('elsewhere')
          await writeFile(join(squad.folder, SECOND_FOLDER_FILE), elsewhere)
          await squad.command('spawn', { name: 'dan' })
          await squad.create({ key: 'widened', assignee: 'cody' })
          await untilUnavailable('cody', elsewhere)
          await squad.create({ key: 'apart', assignee: 'dan' })
          await squad.until('apart', 'done')
          await squad.untilWorker('dan', 'idle')
          const { session_id: dan } = await squad.worker('dan')
          expect((await dsh.rpc('workspace.list')).items.flatMap(({ sessionIds }) => sessionIds)).not.toContain(dan)
          expect(await act('stop-session', dan)).toBe(true)
        })
      expect(dsh.output).not.toMatch(/\[squad\]|TypeError/)
    })
  })
}

test.describe('with part of DSH missing', () => {
  test.use({ dshOptions: { env: { SQUAD_ERA: OLDEST } } })

  const USED = {
    agents: 'create resume get list',
    sessions: 'flush get',
    tools: 'register restrict guard schemas',
    systemPrompt: 'section variable assemble',
    sessionPersistence: 'inspect',
    permissionPresets: 'set',
    sandboxPolicy: 'resolve',
    agentDefaultModel: 'currentSelection',
    llm: 'listProviders listModels',
    agentPresets: 'resolve mount serviceFor list standingKeyFor',
    workspaceRegistry: 'list create resolveByPath archivedSessionIds archiveSession delete',
    sessionTitle: 'rename',
    shell: 'resolve run',
    commands: 'register execute',
    jobs: 'list kill wait',
    goals: 'get disarm resume',
  }
  const NEEDED_TO_RUN = /^(agents?|sessions|tools|systemPrompt|sessionPersistence|permissionPresets)\b/
  const removals = [
    ...Object.entries(USED).flatMap(([name, methods]) => [name, ...methods.split(' ').map((of) => `${name}.${of}`)]),
    ...['followup', 'steer', 'inject', 'cancel', 'whenIdle', 'inbox'].map((method) => `agent.${method}`),
  ]

  async function restartWithout(dsh, ...names) {
    const query = new URLSearchParams(names.map((name) => ['name', name]))
    expect(await (await fetch(`${dsh.url}/era/without?${query}`)).text(), names.join()).toBe('started')
  }

  test('Squad starts, names it, and runs a task unless it cannot do without', async ({ dsh, model }) => {
    test.slow()
    model.script(reportsDone)
    const chat = await dsh.newChat(await dsh.project('notes'))
    await dsh.command('start', { name: 'crew' })

    for (const [index, name] of removals.entries()) {
      await restartWithout(dsh, name)
      const { problems } = await dsh.get('health')
      await dsh.get('catalog')
      expect(problems, name).toMatchObject([{ message: expect.stringContaining(name) }])

      const worker = `w${index}`
      await dsh.command('spawn', { name: worker, project: await dsh.project(worker) })
      await dsh.command('task_create', { tasks: [{ key: worker, title: name, assignee: worker }] })
      const outcome = await eventually(`the task without ${name}`, async () => {
        const ask = (await dsh.get('asks')).items.find(({ params }) => params.worker === worker)
        return ask?.detail ?? ((await dsh.get(`tasks/${worker}`)).status === 'done' && 'done')
      })
      expect(outcome, name).toContain(NEEDED_TO_RUN.test(name) ? name : 'done')

      await dsh.prompt(chat, `Say hello without ${name}`)
      await eventually(`an ordinary chat without ${name}`, () =>
        model.requestsOf(chat).at(-1)?.incoming.includes(`without ${name}`),
      )
      await restartWithout(dsh)
      await dsh.command('close', { name: worker })
    }

    await restartWithout(dsh, 'dshHomePath')
    expect((await dsh.get('health')).problems).toMatchObject([{ message: expect.stringContaining('dshHomePath') }])
    expect(dsh.output).not.toContain('TypeError')
  })

  test('with no web server, the tools still run a squad', async ({ dsh, model }) => {
    await restartWithout(dsh, 'webServer', 'connection')
    await expect(dsh.get('health')).rejects.toThrow()
    const chat = await dsh.newChat(await dsh.project('crew'))
    model.script(({ worker }) => (worker ? report('Swept the floor.') : say('Noted.')))
    model.cue(chat, () => call('squad_start'))
    model.cue(chat, () => [call('squad_spawn', { name: 'ann' }), call('squad_assign', { name: 'ann', task: 'Sweep' })])
    await dsh.prompt(chat, 'Tidy up.')
    await eventually('the result', () => model.requestsOf(chat).at(-1)?.body.includes('Swept the floor.'))
  })
})

test('a project is one project however its path is spelled, wherever the file system says so', async ({
  dsh,
  model,
}) => {
  const project = await dsh.project('Shop', { 'src/a.txt': '' })
  const squad = await startSquad(dsh, model, { workers: [{ name: 'first', project }] })
  const link = join(squad.folder, 'link')
  await symlink(project, link, 'junction')
  const spellings = [
    link,
    'link',
    'sHOP',
    `${project}${sep}`,
    `${project}${sep}${sep}src${sep}..`,
    join('~', relative(homedir(), project)),
    project.replace(/Shop$/, 'SHOP'),
    project.replaceAll(sep, sep === '/' ? '\\' : '/'),
  ]
  for (const [index, spelling] of spellings.entries()) {
    const spawning = squad.command('spawn', { name: `w${index}`, project: spelling })
    if (index < 6 || existsSync(spelling)) await spawning
    else await expect(spawning).rejects.toMatchObject({ code: 'not_found' })
  }
  expect(new Set((await squad.roster()).map((worker) => worker.project))).toEqual(new Set([project]))

  model.script(() => hang())
  await squad.create({ key: 'one', project }, { key: 'two', project: link })
  await squad.until('one', 'running')
  await squad.until('two', 'todo', 'write_scope')
  const sessions = (await squad.roster()).map(({ session_id }) => session_id)
  const workspaces = async () => (await dsh.rpc('workspace.list')).items
  await expect
    .poll(async () => (await workspaces()).flatMap(({ sessionIds }) => sessionIds))
    .toEqual(expect.arrayContaining(sessions))
  expect((await workspaces()).map(({ path }) => path).toSorted()).toEqual([project, squad.folder].toSorted())
})
