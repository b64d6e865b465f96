import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, gate, report, say, test } from '../harness/fixtures.ts'
import { Panel } from '../harness/panel.ts'

const SUMMARY = 'All five fixes are in, across shop, api and docs.'

test('one chat fixes three projects while the person allows, drags and answers in the panel', async ({
  dsh,
  model,
  page,
}) => {
  const [shop, api, docs] = await Promise.all(['shop', 'api', 'docs'].map((name) => dsh.project(name)))
  const chat = await dsh.newChat(await dsh.project('home'))
  const workers = { ada: shop, ben: shop, cy: api, dee: docs }
  const tasks = [
    { key: 'cart', title: 'Fix cart rounding', assignee: 'ada', write_scopes: ['1.txt'] },
    { key: 'dates', title: 'Fix delivery dates', assignee: 'ada', write_scopes: ['2.txt'] },
    { key: 'auth', title: 'Fix token expiry', assignee: 'cy' },
    { key: 'links', title: 'Fix broken links', assignee: 'dee' },
    { key: 'notes', title: 'Write release notes', assignee: 'dee', blocked_by: ['cart', 'dates'] },
  ]
  const mayFinish = gate()

  function orchestrate({ tools, toolResults }) {
    if (!tools.includes('squad_spawn')) return call('squad_start', { name: 'Fixes', objective: 'Fix three projects' })
    if (toolResults.at(-1)?.name === 'squad_start') {
      const spawns = Object.entries(workers).map(([name, project]) => call('squad_spawn', { name, project }))
      return [...spawns, call('squad_task_create', { tasks })]
    }
    if (toolResults.length === 0) return call('squad_finish', { summary: 'All fixed.' })
    return say(toolResults[0].name === 'squad_finish' ? SUMMARY : 'The squad is on it.')
  }
  async function work({ worker, task, toolResults, incoming }) {
    if (toolResults.at(-1)?.name === 'write') return report(`Fixed by ${worker}.`)
    const zone = /Warehouse/.exec(incoming)?.[0]
    if (task.id === 2 && !zone)
      return call('squad_ask', { question: 'Whose time zone?', options: ['Shopper', 'Warehouse'] })
    await mayFinish
    return call('write', { file_path: `${task.id}.txt`, content: [worker, zone].join(' ').trim() })
  }
  model.script((request) => (request.worker ? work(request) : orchestrate(request)))

  const panel = new Panel(page)
  await page.goto(dsh.url)
  await page.locator('textarea:not([readonly]):enabled').fill('Fix these things in my three projects')
  await page.keyboard.press('Enter')

  await test.step('each project is allowed once, and its workers start together', async () => {
    await expect(panel.entry).toHaveAccessibleName('Squad, 3 waiting for you')
    await panel.entry.click()
    await expect(panel.card(1, 'ada')).toContainText('Waits for you to allow shop')
    expect(model.requests.filter(({ worker }) => worker)).toEqual([])
    await panel.root.getByRole('tab', { name: 'Ask me' }).click()
    await panel.expectAccessible()
    for (const folder of [shop, api, docs]) {
      await panel.button('Allow', panel.ask(folder)).click()
      // The next one moves up, and would otherwise do so under the pointer.
      await expect(panel.ask(folder)).toBeHidden()
    }
    await expect(panel.root).toContainText('Nothing needs you')

    await panel.button('Expand').click()
    for (const id of [1, 3, 4]) await expect(panel.card(id)).toContainText('Running')
    await expect(panel.card(1)).toContainText('Thinking…')
    await expect(panel.card(2, 'ada')).toContainText('Queued behind #1')
  })

  await test.step('a task dragged to another worker starts there, and asks', async () => {
    await panel.drag(panel.card(2, 'ada'), panel.lane('ben'))
    await expect(panel.card(2, 'ben')).toContainText('Waits for your answer')
    const question = panel.ask('Whose time zone?')
    await expect(question).toContainText('ben asks')
    await expect(question).toContainText('Holds up #5')
    await panel.expectAccessible()
    await panel.button('Warehouse', question).dblclick()
    await expect(panel.card(2, 'ben')).toContainText('Running')
  })

  await test.step('the board drains, and one summary arrives', async () => {
    mayFinish.open()
    await expect(panel.root).toContainText('5 of 5 done')
    await panel.button('Dock beside the chat').click()
    await expect(page.getByText(SUMMARY)).toHaveCount(1)
    await expect(panel.entry).toHaveAccessibleName('Squad')
  })

  const written = [
    [shop, 1],
    [shop, 2],
    [api, 3],
    [docs, 4],
    [docs, 5],
  ].map(([folder, id]) => readFile(join(folder, `${id}.txt`), 'utf8'))
  expect(await Promise.all(written)).toEqual(['ada', 'ben Warehouse', 'cy', 'dee', 'dee'])
  expect(model.requestsOf('ben')).toHaveLength(3)
  expect(model.requestsOf(chat)).toHaveLength(5)
})
