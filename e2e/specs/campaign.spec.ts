import { startCampaign } from '../harness/campaign.ts'
import { eventually, expect, test } from '../harness/fixtures.ts'

const sizeOf = (value) => Buffer.byteLength(JSON.stringify(value))
const toolsOf = (request) => JSON.parse(request.body).tools
/** What is sent again with every request. */
const prefixOf = (request) => [request.system, toolsOf(request)]

test('24 tasks on 4 workers cost one request each, within the byte budgets', async ({ dsh, model }) => {
  const { squad, tasks, finished } = await startCampaign(dsh, model)
  const digest = await finished
  await squad.untilAtRest(squad.chat)
  const requests = [...model.requests]

  expect(requests.length).toBeLessThanOrEqual(28)
  expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(800_000)
  expect(new Set(requests.map(({ worker }) => worker))).toEqual(new Set([undefined, 'w1', 'w2', 'w3', 'w4']))

  for (const [index, { key, blocked_by }] of tasks.entries()) {
    const [prompt, ...repeats] = requests.filter(({ worker, task }) => worker && task.id === index + 1)
    expect(repeats, key).toEqual([])
    for (const prerequisite of blocked_by) {
      expect(prompt.incoming).toContain(`Built #${tasks.findIndex((task) => task.key === prerequisite) + 1}.`)
    }
    expect(digest.incoming.split(`Built #${index + 1}.`), key).toHaveLength(2)
  }

  const [chat, ...orchestrator] = model.requestsOf(squad.chat)
  for (const own of [orchestrator, ...['w1', 'w2', 'w3', 'w4'].map((name) => model.requestsOf(name))]) {
    expect(new Set(own.map((request) => JSON.stringify(prefixOf(request)))).size).toBe(1)
  }

  const ours = toolsOf(chat).filter((tool) => tool.function.name.startsWith('squad_'))
  const bareChat = sizeOf(prefixOf(chat)) - sizeOf(ours)
  expect(ours.map((tool) => tool.function.name)).toEqual(['squad_start'])
  expect(chat.system).not.toMatch(/orchestrator/i)
  expect(sizeOf(ours)).toBeLessThanOrEqual(600)
  expect(sizeOf(prefixOf(digest)) - bareChat).toBeLessThanOrEqual(9_000)
  expect(sizeOf(prefixOf(model.requestsOf('w1')[0]))).toBeLessThan(bareChat)
  for (const { body } of requests) expect(body).not.toContain('/plugin/squad')

  await test.step('a restart changes no byte of the prompt or the tools', async () => {
    await dsh.restart()
    await squad.create({ key: 'extra', assignee: 'w1' })
    const wake = await eventually('a second digest', () => model.requestsOf(squad.chat)[orchestrator.length + 1])
    expect(prefixOf(wake)).toEqual(prefixOf(digest))
    expect(prefixOf(model.requestsOf('w1').at(-1))).toEqual(prefixOf(model.requestsOf('w1')[0]))
  })
})
