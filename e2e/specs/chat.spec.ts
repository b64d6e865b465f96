import { call, expect, report, say, startSquad, test } from '../harness/fixtures.ts'
import { Panel } from '../harness/panel.ts'

/** Keeps each of the browser's own notifications where the test can read and click it. */
function recordNotifications() {
  window.shown = []
  window.Notification = new Proxy(Notification, {
    construct: (Original, args) => window.shown[window.shown.push(new Original(...args)) - 1],
  })
}

test('Squad’s calls are cards that lead to their task or worker', async ({ dsh, model, page }) => {
  await dsh.command('start', { name: 'another' })
  const squad = await startSquad(dsh, model)
  await dsh.rpc('session.rename', { sessionId: squad.chat, title: 'Lead' })
  const tasks = [{ title: 'Fix issue #99 <b>now</b>' }, { title: 'Write the notes' }]
  await squad.orchestrate(
    call('squad_spawn', { name: 'ada' }),
    call('squad_task_create', { tasks: tasks.map((task) => ({ ...task, status: 'backlog' })) }),
    call('squad_task_update', { id: 7, action: 'cancel' }),
    call('squad_assign', '{"name": "ad'),
  )
  const panel = new Panel(page)
  await page.goto(dsh.url)
  await page.getByRole('treeitem', { name: /Lead/ }).click()
  const card = (name) => page.locator('[data-slot="conversation"]').getByRole('group', { name })

  await expect(card('Create tasks').getByRole('button')).toHaveText([
    'Create tasks',
    '#1 Fix issue #99 <b>now</b>',
    '#2 Write the notes',
  ])
  for (const refused of ['Update task', 'Assign']) {
    await expect(card(refused)).toContainText('Failed')
    await expect(card(refused).getByRole('button')).toHaveCount(1)
  }
  await panel.button('Create tasks', card('Create tasks')).click()
  await expect(card('Create tasks')).toContainText('Created #1')
  await panel.expectAccessible()

  await card('Create tasks').getByRole('button', { name: '#2' }).click()
  await expect(panel.root.getByRole('dialog', { name: 'Write the notes' })).toBeVisible()
  await panel.choose(panel.button('crew'), 'another')
  await panel.button('ada', card('Add worker')).click()
  await expect(panel.root.getByRole('region', { name: 'Pane 1: ada' })).toBeVisible()
  await expect(panel.button('crew')).toBeVisible()
})

test('a new ask in any squad counts, is announced and notifies once; routine work does not', async ({
  dsh,
  model,
  page,
  context,
}) => {
  model.script(({ task, worker, toolResults }) => {
    if (!worker || toolResults.length > 0) return say('Noted.')
    return task.title === 'routine' ? report('Done.') : call('squad_ask', { question: 'Which?', to: task.title })
  })
  const crew = await startSquad(dsh, model, { workers: ['ada'] })
  const docs = await startSquad(dsh, model, { name: 'docs', workers: ['ben'] })
  await context.grantPermissions(['notifications'])
  await context.addInitScript(recordNotifications)
  const tabs = [new Panel(page), new Panel(await context.newPage())]
  // An ask is news only to a page that was listening, and the tab that connects is the one that notifies.
  await Promise.all([page.waitForResponse(/squad\/events/), page.goto(dsh.url)])
  await tabs[1].page.goto(dsh.url)
  for (const tab of tabs) {
    await expect(tab.entry).toBeVisible()
  }
  const titles = async () =>
    (await Promise.all(tabs.map((tab) => tab.page.evaluate(() => window.shown.map(({ title }) => title))))).flat()

  await crew.create({ title: 'person' })
  await expect(page.getByRole('status').filter({ hasText: 'crew needs you. 1 waiting' })).toBeAttached()
  expect(await titles()).toEqual([])

  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Squad' }).click()
  await page.getByLabel('Show a desktop notification').check()
  await page.keyboard.press('Escape')

  const [routine] = await docs.create({ title: 'routine' })
  await docs.until(routine, 'done')
  await docs.create({ title: 'person' })
  for (const tab of tabs) await expect(tab.entry).toHaveAccessibleName('Squad, 2 waiting for you')
  expect(await titles()).toEqual(['docs needs you'])

  await page.evaluate(() => window.shown[0].dispatchEvent(new Event('click')))
  await expect(tabs[0].ask('Which?')).toContainText('ben')
})
