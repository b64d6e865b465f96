import { call, expect, report, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

test('coming back shows what happened, and the timeline says who did what, with no model', async ({
  dsh,
  model,
  page,
}) => {
  model.script(
    ({ worker }) => ({ ada: report('Done.'), ben: call('squad_ask', { question: 'Which colour?' }) })[worker],
  )
  const squad = await startSquad(dsh, model, { workers: ['ada', { name: 'ben', access: 'read-only' }] })
  const panel = await openPanel(page, dsh.url)
  const lines = panel.root.getByRole('tabpanel').getByRole('listitem')
  const pick = async (filter, option) => {
    await panel.root.getByRole('combobox', { name: filter }).click()
    await page.getByRole('option', { name: option }).click()
  }
  await panel.root.getByRole('tab', { name: 'Activity' }).click()
  await expect(panel.root).toContainText('No work yet')
  await panel.expectAccessible()
  await panel.button('Go to the board').click()

  await squad.create({ key: 'Fix totals', assignee: 'ada' }, { key: 'Pick a colour', assignee: 'ben' })
  await squad.until(1, 'done')
  await squad.untilAsk()
  await page.clock.setSystemTime(Date.now() + 3_600_000)
  await page.mouse.move(600, 400)
  const banner = panel.root.getByRole('button', { name: /Since you were away/ })
  await expect(banner).toContainText('1 done · 2 added · 1 question waits for you')
  await panel.expectAccessible()

  await banner.click()
  const summary = panel.root.getByRole('region', { name: 'Since you were away' })
  await expect(summary).toContainText('1 done#1 Fix totals')
  await panel.expectAccessible()
  await panel.button('Dismiss', summary).click()
  await expect(summary).toBeHidden()

  await pick('Who', 'ada')
  await expect(lines).toContainText(['ada finished #1 Fix totals', 'ada reported on #1', 'ada started #1'])
  await expect(lines).toHaveCount(3)
  await pick('About', 'Questions')
  await expect(panel.root).toContainText('Nothing matches')
  await panel.button('Clear filters').click()

  await squad.create(...Array.from({ length: 250 }, (_, index) => ({ title: `Chore ${index}`, status: 'backlog' })))
  await expect(lines).toContainText(['You created 200 tasks'])
  await panel.button('Older').click()
  await lines.getByRole('button', { name: '#2 Pick a colour' }).first().click()
  await panel.button('Show this task’s activity').click()
  await expect(lines).toContainText(['ben asked a question', 'ben started #2', 'You created #2'])
  await expect(lines).toHaveCount(3)
  expect(model.requests.filter(({ worker }) => worker)).toHaveLength(2)
})
