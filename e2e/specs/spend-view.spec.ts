import { readFile } from 'node:fs/promises'
import { call, expect, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

test('the person sets limits and prices, is warned, reads the spend, raises a limit and exports the ledger', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  const panel = await openPanel(page, dsh.url)
  const dialog = page.getByRole('dialog')
  const region = (name) => panel.root.getByRole('region', { name })

  await panel.button('0 of 100M tokens today').click()
  await expect(panel.root).toContainText('Nothing spent yet')
  await panel.button('Limits').click()
  await dialog.getByRole('group', { name: 'The squad, a day' }).getByLabel('Tokens').fill('1000000')
  await dialog.getByRole('group', { name: 'Each task' }).getByLabel('Requests').fill('')
  await panel.expectAccessible()
  await page.keyboard.press('Enter')
  await expect(dialog).toBeHidden()
  expect((await squad.get('spend')).limits).toMatchObject({ task: { requests: null }, squad: { tokens: 1e6 } })

  const usage = { prompt: 1_100_000, cacheHit: 1_000_000, completion: 10_000 }
  const failing = (port) =>
    call('bash', { command: `echo "Error: <b>port</b> ${port} is taken"; exit 1`, description: 'Serve' })
  const steps = [failing(80), failing(81), failing(82)]
  model.script(({ worker }) => (worker ? [steps.shift() ?? report('Done'), { usage }] : say('Noted.')))
  await squad.create({ key: 'Serve the shop' })
  await expect(panel.root.getByRole('status').filter({ hasText: 'Work stops at the limit' })).toContainText(
    'of 1M tokens',
  )

  await expect(region('Breakdown').getByRole('row', { name: /^ada/ })).toHaveText(/400K.*40K.*4M.*840K.*4.*unknown/)
  await expect(region('Repeated errors')).toContainText(/× 3.*Error: <b>port<\/b> 82 is taken/)

  await panel.button('Prices').click()
  await panel.button('Add a price', dialog).click()
  const price = dialog.getByRole('group', { name: 'Price 1' })
  for (const [kind, rate] of Object.entries({ Input: '1', Output: '10', 'Cache read': '0.1' }))
    await price.getByLabel(kind).fill(rate)
  await panel.expectAccessible()
  await panel.button('Save', dialog).click()
  await expect(region('Breakdown').getByRole('row', { name: /^ada/ })).toContainText('$1.20')

  await panel.button('7 days').click()
  const chart = panel.root.getByRole('slider')
  await expect(chart).toHaveAttribute('aria-valuemax', '6')
  await chart.press('Home')
  await expect(chart).toHaveAttribute('aria-valuetext', / · 0$/)

  await squad.create({ key: 'Second' }, { key: 'Third' })
  await squad.until('Third', 'todo', 'spend_limit')
  await expect(panel.ask('Limit reached')).toContainText('of 1M tokens used')
  await panel.expectAccessible()
  await panel.button('Raise and resume', region('Budgets')).click()
  await squad.until('Third', 'done')
  await expect(panel.ask('Limit reached')).toBeHidden()

  await panel.button('Task', region('Breakdown')).click()
  await panel.button('#1 Serve the shop').click()
  await expect(dialog).toContainText('$1.20')
  await page.keyboard.press('Escape')

  const [download] = await Promise.all([page.waitForEvent('download'), panel.button('Export CSV').click()])
  expect((await readFile(await download.path(), 'utf8')).match(/,ada,/g)).toHaveLength(6)

  await panel.root.getByRole('tab', { name: 'Roster' }).click()
  const ada = panel.root.getByRole('listitem', { name: 'ada' })
  await expect(ada).toContainText('$1.80 · 1.3M tokens')
  await ada.locator('[aria-haspopup=menu]').first().click()
  await expect(page.getByRole('menu')).toBeVisible()
  await panel.expectAccessible()
  await page.keyboard.press('Tab')
  await expect(page.getByRole('menu')).toBeHidden()
  await expect(page.locator('[data-base-ui-focus-guard]:focus')).toHaveCount(0)
})
