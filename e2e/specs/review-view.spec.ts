import { existsSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { git, promptsOf, repository, scriptWork } from '../harness/repository.ts'
import { eventually } from '../harness/squad.ts'

const CART = '// Prices are in cents.\nexport function total(items) {\n  return items.length * 100\n}\n'
const EDIT = `sed 's/items.length \\* 100/items.reduce((sum, item) => sum + item.price, 0)/' cart.js > next && mv next cart.js
  seq 10000 | sed 's/.*/export const price& = "&"/' > prices.ts`

test('the person sets terms, comments on a 10,000-line change, accepts it and merges', async ({ dsh, model, page }) => {
  const folder = await repository(dsh, 'shop', { 'cart.js': CART })
  const squad = await startSquad(dsh, model, { folder })
  scriptWork(model, ({ incoming }) => (incoming.includes('was not accepted') ? 'echo >> cart.js' : EDIT))
  const panel = await openPanel(page, dsh.url)
  const dialog = page.getByRole('dialog').last()
  await panel.root.getByRole('tab', { name: 'Review' }).click()
  await expect(panel.root.getByText('Nothing to review')).toBeVisible()

  await panel.button('Checks and isolation for shop').click()
  await dialog.getByLabel('Give each writer its own git checkout').check()
  await panel.button('Add a check', dialog).click()
  await page.keyboard.type('test -f cart.js')
  await panel.button('Save', dialog).click()
  await expect(panel.root.getByText('Isolated', { exact: true })).toBeVisible()

  await squad.command('spawn', { name: 'ann' })
  await panel.button('New task').click()
  await dialog.getByLabel('Title').fill('Sum the real prices')
  await dialog.getByText('Checks and review').click()
  await dialog.getByLabel('Acceptance criteria').fill('The total uses each price\nIt reads well on a phone\n')
  await panel.button('Add a check', dialog).click()
  await page.keyboard.type('grep item.price cart.js')
  await dialog.getByLabel('Criteria that check 1 covers').fill('１')
  await dialog.getByLabel('Accepted by').click()
  await page.getByRole('option', { name: 'You' }).click()
  await panel.expectAccessible()
  await dialog.locator('[type=submit]').click()

  await panel.button('View changes', panel.ask('Sum the real prices')).click()
  await expect(panel.root.getByRole('listitem')).toHaveText([/each price.*Verified$/, /on a phone.*Not verified$/])
  await panel.root.getByRole('option', { name: /items\.reduce/ }).click()
  await panel.root.getByLabel('Comment on line 3').fill('Count quantities too.')
  await page.keyboard.press('Enter')

  await panel.root.getByRole('listbox', { name: 'Changed files' }).press('ArrowDown')
  const lines = panel.root.getByRole('listbox', { name: 'Changes to prices.ts' })
  await lines.press('End')
  await expect(lines.getByRole('option', { name: /price10000 / })).toBeInViewport()
  expect(await lines.getByRole('option').count()).toBeLessThan(100)
  await expect(lines.locator('[data-token~=keyword]').last()).toHaveText('const')
  await page.keyboard.press('Enter')
  await expect(panel.root.getByLabel('Comment on line 10000')).toBeFocused()
  await page.keyboard.type('Drop this one.\n')
  await panel.expectAccessible()
  await panel.button('Request changes (2)').click()
  expect(await eventually('the rework', () => promptsOf(model, 1)[1])).toMatch(
    /cart\.js, line 3:\n> return items\.reduce.*\nCount quantities too\.\n\nprices\.ts, line 10000:\n.*\nDrop this one\./,
  )

  const { revision } = await squad.until(1, 'review', 'ask')
  // The first round shows until the task is read again, and a verdict on that one is refused.
  await Promise.all([
    page.waitForResponse(async (read) => /tasks\/1\?/.test(read.url()) && (await read.json()).revision >= revision),
    panel.root.getByRole('button', { name: /^#1 Sum the real prices ann/ }).click(),
  ])
  await panel.button('Accept', panel.root.getByRole('tabpanel')).click()
  await writeFile(join(folder, 'prices.ts'), 'mine')
  await panel.button('Merge into main').click()
  await expect(panel.root.getByRole('alert')).toContainText('uncommitted changes to prices.ts')
  await panel.expectAccessible()
  await rm(join(folder, 'prices.ts'))
  await writeFile(join(folder, 'old.js'), 'items.length * 100\n')
  git(folder, 'add', '.')
  git(folder, 'commit', '--quiet', '--message', 'Mine')
  await squad.command('project', { checks: [{ command: '! grep -H items.length *.js' }] })
  await panel.button('Merge into main').click()
  await expect(panel.root.getByText('old.js:items.length * 100')).toBeVisible()
  await panel.expectAccessible()
  git(folder, 'revert', '--no-edit', 'HEAD')
  await panel.button('Merge into main').click()
  await expect(panel.root.getByText('Nothing to merge')).toBeVisible()
  expect(existsSync(join(folder, 'prices.ts'))).toBe(true)
})
