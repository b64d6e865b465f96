import { expect, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { tour } from '../harness/tour.ts'

const FIELDS = ':is(textarea, input:not([type=checkbox], [type=file], [aria-hidden])):not([data-tried]):enabled:visible'
const IME_KEY_CODE = 229

/** Notes each submit, also one that an empty field refuses, and each command but a preview. */
function recordActions() {
  window.actions = []
  for (const type of ['submit', 'invalid']) addEventListener(type, () => window.actions.push(type), true)
  window.fetch = new Proxy(fetch, {
    apply(original, self, [url, init]) {
      if (String(url).includes('/squad/commands/') && !JSON.parse(init.body).preview) window.actions.push(String(url))
      return original.call(self, url, init)
    },
  })
}

/** What Enter or Escape could change in the page. */
function readState() {
  const field = document.activeElement
  return {
    focus: field.ariaLabel ?? field.labels?.[0]?.textContent,
    value: field.value,
    dialogs: document.querySelectorAll('[role=dialog]').length,
    actions: window.actions,
  }
}

/** Returns a function that presses Enter and Escape, as an input method does, in each new field of a place. */
async function inputMethod(page) {
  const devtools = await page.context().newCDPSession(page)
  const compose = (text) =>
    devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
  // With its text, Enter submits a form unless the page prevents that.
  const pressKeys = () =>
    Promise.all(
      [{ key: 'Enter', text: '\r' }, { key: 'Escape' }].map((key) =>
        devtools.send('Input.dispatchKeyEvent', { ...key, type: 'keyDown', windowsVirtualKeyCode: IME_KEY_CODE }),
      ),
    )
  function focusNext([field]) {
    field?.setAttribute('data-tried', '')
    field?.focus()
    return field !== undefined && field === document.activeElement
  }
  return async (place) => {
    const fields = place.locator(FIELDS)
    await fields.first().waitFor()
    for (let left = await fields.count(); left > 0; left--) {
      expect(await fields.evaluateAll(focusNext)).toBe(true)
      const before = await page.evaluate(readState)
      // Safari sends the key after the composition has ended, and the other browsers during it.
      await pressKeys()
      await compose('ni')
      await pressKeys()
      await compose('')
      expect(await page.evaluate(readState), before.focus).toEqual(before)
    }
    // A dialog ignores Escape until the task after a composition.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)))
  }
}

test('Enter and Escape that belong to an input method submit and close nothing, in any field', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await tour(dsh, model)
  await page.addInitScript(recordActions)
  const panel = await openPanel(page, dsh.url)
  // With no GPU, blurring the page behind a dialog at every key takes most of the time.
  await page.addStyleTag({ content: '* { backdrop-filter: none !important }' })
  const composeIn = await inputMethod(page)
  const view = panel.root.getByRole('tabpanel')
  const dialog = page.getByRole('dialog').last()
  const click = (name, within = panel.root) => within.getByRole('button', { name, exact: true }).first().click()
  const squadMenu = (...items) => panel.choose(panel.root.getByTitle(/Switch squad/), ...items)
  const pick = async (field, option) => {
    await dialog.getByRole('combobox', { name: field }).click()
    await page.getByRole('option', { name: option }).click()
  }
  /** Each of `changes` brings more fields into the dialog. A real Escape then closes it, as the others did not. */
  async function inDialog(opening, ...changes) {
    await opening
    await composeIn(dialog)
    for (const change of changes) await change().then(() => composeIn(dialog))
    const popup = await dialog.elementHandle()
    await page.keyboard.press('Escape')
    await popup.waitForElementState('hidden')
  }

  await test.step('the board, Ask me and a task', async () => {
    await expect(panel.ask('Which colour?').getByRole('textbox')).toBeVisible()
    await composeIn(panel.root)
    await inDialog(click('New task'), async () => {
      await dialog.getByText('Checks and review').click()
      await dialog.getByLabel('Acceptance criteria').fill('It works')
      await click('Add a check', dialog)
    })
    await inDialog(click('Order flour').then(() => inDialog(click('Edit', dialog))))
    await panel.button('Order flour').press('x')
    await inDialog(panel.choose(panel.button('More changes'), 'Edit labels'))
    await inDialog(click('Command palette'))
  })

  await test.step('the squad’s menu', async () => {
    await squad.command('configure', { objective: 'Stay open' })
    for (const item of ['Squad settings', 'New squad', /^Objective/, 'Close the objective'])
      await inDialog(squadMenu(item))
    await inDialog(squadMenu('Import and export', 'Import tasks'))
    await squadMenu('Import and export', 'Import a squad')
    const buffer = Buffer.from(JSON.stringify(await squad.get('export/squad.json')))
    await inDialog(dialog.locator('[type=file]').setInputFiles({ name: 'crew.json', mimeType: 'text/plain', buffer }))
  })

  await test.step('the roster', async () => {
    await panel.show('Roster')
    await inDialog(click('Add worker'), async () => {
      await pick('Project', 'Another folder')
      await pick('Persona', 'Write its own')
    })
    await inDialog(panel.choose(panel.button('Actions for ann'), 'Edit worker').then(() => pick('Persona', 'its own')))
    await click('Personas')
    await inDialog(click('New persona'))
    await click('Teams')
    await inDialog(click('Save as team'))
  })

  await test.step('review', async () => {
    await panel.show('Review')
    await inDialog(click('Checks and isolation for shop'))
    await inDialog(view.getByRole('button', { name: /of 9/ }).click())
    await view.getByRole('button', { name: /^#\d+ menu/ }).click()
    await view.getByRole('option', { name: /tea/ }).click()
    await expect(view.getByLabel('Comment on line 1')).toBeVisible()
    await composeIn(view)
  })

  await test.step('plans', async () => {
    await panel.show('Plans')
    await composeIn(view)
    await view.getByRole('button', { name: /^Paint/ }).click()
    await inDialog(panel.choose(panel.button('Actions'), 'Save as recipe'))
    await view.locator('[data-task="sign"]').click()
    await inDialog(click('Rework from here…'))
    await click('Close', dialog)
    await click('All plans')
    await view.getByRole('button', { name: /^signs/ }).click()
    for (const name of ['Objective and limits', 'Add role', 'Add task']) await inDialog(click(name))
  })

  await test.step('schedules', async () => {
    await panel.show('Schedules')
    const timings = ['At', 'Daily', 'Cron'].map((name) => () => click(name, dialog))
    await inDialog(click('New schedule'), ...timings, () => pick('What', 'Start a task later'))
    await inDialog(panel.choose(view.getByRole('button', { name: /^Actions for/ }), 'Edit'))
  })

  await test.step('spend, memory, activity and chats', async () => {
    await panel.show('Spend')
    for (const name of ['Limits', 'Prices']) await inDialog(click(name))
    await panel.show('Memory')
    await composeIn(view)
    await inDialog(click('New note'))
    await panel.show('Activity')
    await composeIn(view)
    await panel.show('Chats')
    await composeIn(view)
    await inDialog(panel.choose(panel.button('Orchestrator'), 'Another chat'))
  })

  await test.step('DSH’s settings', async () => {
    await page.getByRole('button', { name: 'Settings', exact: true }).click()
    await click('Squad', dialog)
    await composeIn(dialog.locator('[data-squad]'))
  })
})
