import { call, expect, report, startSquad, test } from '../harness/fixtures.ts'
import { promptsOf, scriptWork } from '../harness/repository.ts'
import { eventually } from '../harness/squad.ts'

const update = (id, action, fields) => call('squad_task_update', { id, action, ...fields })
const verdict = (given, summary) => call('squad_report', { status: 'done', summary, verdict: given })

test('at the review limit nothing new starts, and a long rejection reaches the author whole', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ann'] })
  scriptWork(model, ({ task }) => `echo line >> ${task.title}.txt`)
  await squad.command('review_limit', { limit: 2 })
  await squad.create(...['a', 'b', 'c', 'd'].map((key) => ({ key, review: 'person' })))
  await squad.until('b', 'review', 'ask')
  await squad.until('c', 'todo', 'review_limit')
  await dsh.restart('SIGKILL')
  await squad.until('c', 'todo', 'review_limit')
  expect((await squad.asks()).map(({ kind, task }) => [kind, task.id])).toEqual([
    ['review', 1],
    ['review', 2],
  ])
  const refusals = await squad.orchestrate(
    update('a', 'accept'),
    update('a', 'complete'),
    update('c', 'edit', { review: 'orchestrator' }),
  )
  expect(refusals.map(({ isError }) => isError)).toEqual([true, true, true])

  const note = Array.from({ length: 3_000 }, (_, line) => `Point ${line}: 请修改 {{this}}.`).join('\n')
  await squad.command('task_update', { id: 'a', action: 'reject', note })
  expect(await eventually('the rework', () => promptsOf(model, 1)[1])).toContain(note)
  await squad.until('a', 'review', 'ask')
  expect(promptsOf(model, 3)).toEqual([])
  // #2 changed the folder between the two attempts.
  expect((await squad.get('tasks/a/review')).files).toMatchObject([{ path: 'a.txt', additions: 2 }])

  await squad.command('task_update', { id: 'a', action: 'accept' })
  expect(await squad.until('a', 'done')).toMatchObject({ result: expect.stringContaining('Finished a') })
  await squad.until('c', 'review', 'ask')
  await squad.until('d', 'todo', 'review_limit')
})

test('a worker or the orchestrator reviews with the diff and the evidence, and never its own work', async ({
  dsh,
  model,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['rex', 'ann'] })
  const verdicts = [verdict('reject', 'Say hello instead.'), verdict('accept', 'Good.'), report('No opinion.')]
  scriptWork(model, ({ worker, incoming }) => {
    if (worker === 'rex') return verdicts.shift()
    return incoming.includes('> Say hello instead.') ? 'echo hello > greeting.txt' : 'echo hi > greeting.txt'
  })
  await expect(squad.create({ key: 'own', assignee: 'rex', review: 'rex' })).rejects.toThrow("can't review its own")

  await squad.create({ key: 'greet', review: 'REX', checks: [{ command: 'test -s greeting.txt' }] })
  expect(await squad.until('greet', 'done')).toMatchObject({ assignee: 'ann' })
  const [first, second] = model.requestsOf('rex').map(({ incoming }) => incoming)
  expect(first).toMatch(/\$ test -s greeting.txt \(exit code 0\)[^]*> \+hi/)
  expect(second).toContain('> +hello')
  expect((await squad.get('tasks/greet/review')).accepted_by).toBe('rex')

  await squad.create({ key: 'unsure', review: 'rex' })
  await squad.answer(await squad.untilAsk({ kind: 'review', to: 'person' }), 'accept')
  await squad.until('unsure', 'done')

  await squad.create({ key: 'boss', assignee: 'ann', review: 'orchestrator' })
  await eventually('the wake', () => model.requestsOf(squad.chat).at(-1)?.incoming.includes('is ready for review'))
  expect(await squad.orchestrate(update('boss', 'accept'))).toMatchObject([{ isError: false }])
  await squad.until('boss', 'done')

  const mine = { key: 'mine', title: 'mine', status: 'backlog', review: 'orchestrator' }
  await squad.orchestrate(call('squad_task_create', { tasks: [mine] }), update('mine', 'complete'))
  await squad.untilAsk({ kind: 'review', to: 'person' })
  expect(await squad.orchestrate(update('mine', 'accept'))).toMatchObject([{ isError: true }])
})
