import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, report, startSquad, test } from '../harness/fixtures.ts'
import { promptsOf, scriptWork } from '../harness/repository.ts'
import { eventually } from '../harness/squad.ts'

const checks = (...commands) => commands.map((command) => ({ command }))
const update = (id, action, fields) => call('squad_task_update', { id, action, ...fields })
const claim = (artifacts) => call('squad_report', { status: 'done', summary: 'Wrote it.', artifacts })

test('a claim of success is not accepted while a check fails or a reported file is missing', async ({ dsh, model }) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  const elsewhere = await dsh.project('elsewhere')
  scriptWork(model, ({ task, incoming }) => {
    const isRework = incoming.includes('was not accepted')
    if (task.title === 'sum') return isRework ? 'echo 4 > sum.txt' : 'echo 5 > sum.txt'
    if (task.title === 'notes') return isRework ? 'touch notes.md' : claim(['notes.md'])
    return report('All tests pass.')
  })
  const command = 'echo "found $(cat sum.txt)"; grep -qx 4 sum.txt'
  await squad.create(
    { key: 'sum', criteria: ['The sum is 4', 'It looks good on a phone'], checks: [{ command, covers: [1] }] },
    { key: 'notes', blocked_by: ['sum'] },
  )
  expect(await squad.until('notes', 'done')).toMatchObject({ evidence: 'unverified' })
  expect(promptsOf(model, 1)).toEqual([expect.stringContaining(command), expect.stringContaining('> found 5')])
  expect(promptsOf(model, 2)[1]).toContain("don't exist: notes.md")
  expect(await squad.get('tasks/sum/review')).toMatchObject({
    criteria: [{ verified: true }, { verified: false, checks: [] }],
    files: [{ path: 'sum.txt', change: 'added' }],
    evidence: {
      fingerprint: expect.stringMatching(/^[0-9a-f]{40}$/),
      runs: [{ command, exit_code: 0, timed_out: false, output: 'found 4', duration_ms: expect.any(Number) }],
    },
  })

  // A check has the worker's sandbox, so this one fails every time.
  await squad.create(
    { key: 'stubborn', checks: checks(`touch '${elsewhere}/made'`) },
    { key: 'after', blocked_by: ['stubborn'] },
  )
  const ask = await squad.untilAsk({ kind: 'checks_failed', to: 'person' })
  expect(promptsOf(model, 3)).toHaveLength(3)
  expect(existsSync(join(elsewhere, 'made'))).toBe(false)
  await squad.until('after', 'todo', 'dependencies')
  const refusals = await squad.orchestrate(
    update('stubborn', 'accept'),
    update('stubborn', 'edit', { checks: [] }),
    call('squad_answer', { id: ask.id, answer: 'override' }),
  )
  expect(refusals.map(({ isError }) => isError)).toEqual([true, true, true])
  await squad.answer(ask, 'override')
  expect(await squad.until('stubborn', 'done')).toMatchObject({ evidence: 'overridden' })

  await squad.create({ key: 'tooling', checks: checks('no-such-program --test') })
  const notRun = await squad.untilAsk({ kind: 'checks_not_run' })
  expect(notRun).toMatchObject({ detail: expect.stringContaining('not found'), params: { failures: 0 } })
  await squad.command('task_update', { id: 'tooling', action: 'edit', checks: checks('true') })
  expect(await squad.until('tooling', 'done')).toMatchObject({ evidence: 'passed' })
  expect(promptsOf(model, 5)).toHaveLength(1)
  expect(await squad.asks()).toEqual([])
})

test('a change to the checked files makes the evidence stale, and a write outside the scopes is flagged', async ({
  dsh,
  model,
}) => {
  const folder = await dsh.project('shop', { 'src/a.txt': 'ok\n', 'docs/b.txt': '', 'src/big.bin': 'x'.repeat(3e6) })
  const squad = await startSquad(dsh, model, { folder, workers: ['ann'] })
  scriptWork(model, () => call('write', { file_path: 'stray.txt', content: 'hello' }))
  await squad.command('project', { checks: checks('grep -q ok src/a.txt && date +%N > src/log.txt') })
  await squad.create({ key: 'one', write_scopes: ['src'] })
  expect(await squad.until('one', 'done')).toMatchObject({ evidence: 'passed', outside_scope: 1 })
  const standing = async () => (await squad.get('tasks/one/review')).standing

  await writeFile(join(folder, 'docs/b.txt'), 'not checked')
  expect(await standing()).toBe('passed')
  await writeFile(join(folder, 'src/big.bin'), 'y'.repeat(4e6))
  expect(await standing()).toBe('stale')

  await squad.command('task_recheck', { id: 'one' })
  await expect.poll(standing).toBe('passed')
  await writeFile(join(folder, 'src/a.txt'), 'broken\n')
  // Nobody opens the task this time.
  await expect.poll(async () => (await dsh.advanceClock(60_000), (await squad.board()).items[0].evidence)).toBe('stale')
  const [collected] = await squad.orchestrate(call('squad_collect', { ids: ['one'] }))
  expect(collected.text).toContain('the files have changed since')
})

test.describe(() => {
  test.use({ dshOptions: { config: { check_retries: 1 } } })

  test("the orchestrator's complete runs the checks, and a check that a crash cut off runs again", async ({
    dsh,
    model,
  }) => {
    const squad = await startSquad(dsh, model, { workers: ['ann'] })
    const file = (name) => join(squad.folder, name)
    scriptWork(model, () => report('Done.'))
    const draft = { key: 'own', title: 'own', status: 'backlog', checks: checks('test -f own.txt') }
    await squad.orchestrate(call('squad_task_create', { tasks: [draft] }), update('own', 'complete'))
    await squad.until('own', 'backlog', 'checks_failed')
    await eventually('the news', () => model.requestsOf(squad.chat).at(-1).incoming.includes('test -f own.txt'))
    expect(await squad.orchestrate(update('own', 'edit', { checks: [] }))).toMatchObject([{ isError: true }])
    await writeFile(file('own.txt'), '')
    await squad.orchestrate(update('own', 'complete'))
    expect(await squad.until('own', 'done')).toMatchObject({ evidence: 'passed' })

    const slow = 'echo run >> runs; for i in $(seq 300); do test -f go && exit; sleep 0.1; done; exit 1'
    await squad.create({ key: 'slow', checks: checks(slow) })
    await squad.until('slow', 'running', 'checking')
    await eventually('the check', () => readFile(file('runs'), 'utf8').catch(() => ''))
    await dsh.restart('SIGKILL')
    await writeFile(file('go'), '')
    expect(await squad.until('slow', 'done')).toMatchObject({ evidence: 'passed' })
    expect(await readFile(file('runs'), 'utf8')).toBe('run\nrun\n')
    expect(model.requestsOf('ann')).toHaveLength(1)

    await dsh.reloadPlugin({ check_timeout_ms: 300 })
    await squad.create({ key: 'hung', checks: checks('sleep 30') })
    await squad.untilAsk({ kind: 'checks_failed' })
    expect((await squad.get('tasks/hung/review')).evidence.runs).toMatchObject([{ timed_out: true, outcome: 'failed' }])
  })
})
