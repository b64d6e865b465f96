import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, gate, httpError, NO_MODEL_RETRIES, report, say, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { startSquad } from '../harness/squad.ts'

test.use({ dshOptions: { config: { model_retries: 0 }, patches: [NO_MODEL_RETRIES] } })

/** Presses Enter and Escape as an input method does while it composes. */
async function pressWhileComposing(page, field) {
  await field.focus()
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 })
  for (const key of ['Enter', 'Escape']) {
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key, windowsVirtualKeyCode: 229 })
  }
  await devtools.send('Input.insertText', { text: '你' })
}

test('the person builds and steers a squad with no orchestrator', async ({ dsh, model, page }) => {
  const folder = await dsh.project('site')
  await dsh.addWorkspace(folder)
  model.script(() => httpError(400, 'The model is out of order'))
  const panel = await openPanel(page, dsh.url)
  const form = page.getByRole('dialog').filter({ has: page.locator('form') })
  const drawer = panel.root.getByRole('dialog')

  await test.step('forms create a squad, a worker and a task, and keep a refused draft', async () => {
    await panel.button('New squad').click()
    await pressWhileComposing(page, form.getByLabel('Name'))
    await expect(form.getByLabel('Name')).toHaveValue('你')
    await form.getByLabel('Name').fill('Site & co')
    await page.keyboard.press('Enter')

    await panel.button('Add the first worker').click()
    await form.getByLabel('Name').fill('ada')
    await expect(form.getByRole('combobox', { name: 'Project' })).toHaveText('site')
    await panel.expectAccessible()
    await panel.button('Add worker', form).click()
    await expect(panel.lane('ada')).toContainText('idle')

    await panel.button('New task').click()
    await form.getByLabel('Title').fill('Fix the <b>footer</b>')
    await form.getByLabel('Description').fill('Use **bold** links. <img src=x> ![pixel](/pixel.png)')
    await form.getByLabel('Waits for').fill('#99')
    await panel.button('Create task', form).click()
    await expect(form.getByRole('alert')).toContainText('99')
    await form.getByLabel('Waits for').clear()
    await panel.button('Create task', form).click()
  })

  await test.step('the drawer shows a failure, edits the task and retries it', async () => {
    await expect(panel.card(1)).toContainText('The model is out of order')
    await expect(panel.ask('Task failed')).toContainText('The model is out of order')
    await panel.card(1).click()
    await expect(drawer).toHaveAccessibleName('Fix the <b>footer</b>')
    await expect(drawer.locator('strong', { hasText: 'bold' })).toBeVisible()
    await expect(drawer.locator('img')).toHaveCount(0)
    await panel.expectAccessible()

    await panel.button('Edit', drawer).click()
    await form.getByLabel('Title').fill('Fix the footer')
    await page.keyboard.press('Enter')
    await expect(drawer).toHaveAccessibleName('Fix the footer')
    model.script(() => ({ ...say('Working'), holdUntil: gate() }))
    await panel.button('Retry', drawer).click()
    await expect(drawer).toContainText('Under way')
    await panel.untilAnswered()
    await panel.button('Stop', drawer).click()
    await page.keyboard.press('Escape')
    await expect(drawer).toBeHidden()
    await expect(panel.card(1)).toContainText('Stopped by you')
    await panel.button('Resume', panel.card(1)).click()
    await expect(panel.card(1)).toContainText('Running')
  })

  await test.step('a worker and the whole squad pause and resume', async () => {
    await panel.choose(panel.button('Actions for ada'), 'Pause worker')
    await expect(panel.card(1)).toContainText('ada is paused')
    await panel.choose(panel.button('Actions for ada'), 'Resume worker')
    await expect(panel.card(1)).toContainText('Running')
    await panel.button('Pause').click()
    await expect(panel.card(1)).toContainText('The squad is paused')
    model.script(() => report('The footer is **fixed**.'))
    await panel.button('Resume').click()
    await panel.button('1 done').click()
    await panel.card(1).click()
    await expect(drawer).toContainText('The footer is fixed.')
    await panel.button('Close', drawer).click()
  })

  await test.step('its chat opens beside the dock, and it can be closed', async () => {
    await panel.choose(panel.button('Actions for ada'), 'Open chat')
    await expect(panel.root).toHaveAttribute('data-squad-size', 'dock')
    await expect(page.locator('[data-slot="conversation"]')).toContainText('squad_report')
    await panel.choose(panel.button('Actions for ada'), 'Close worker')
    await panel.button('Close worker', form).click()
    await expect(form).toBeHidden()
    await expect(panel.lane('ada')).toBeHidden()
  })
})

test('Ask me shows the exact command, keeps a draft through updates, and invents no answer', async ({
  dsh,
  model,
  page,
}) => {
  const outside = join(await dsh.project('outside'), 'granted.txt')
  const command = `echo '<b>yes</b>' > ${outside}`
  const openings = {
    1: call('bash', {
      command,
      description: 'Write outside',
      sandbox_permissions: 'danger-full-access',
      justification: 'It is outside my folder.',
    }),
    2: call('squad_ask', { question: 'Which colour?' }),
    3: call('squad_ask', { question: 'Which font?' }),
  }
  model.script(({ worker, task }) => {
    if (!worker) return say('Noted.')
    return model.requestsOf(worker).length === 1 ? openings[task.id] : report('Done.')
  })
  const workers = ['ada', 'ben', 'cy']
  const squad = await startSquad(dsh, model, { workers })
  await squad.create(...workers.map((name) => ({ key: name, assignee: name, write_scopes: [name] })))
  const panel = await openPanel(page, dsh.url)

  const draft = panel.ask('Which colour?').getByRole('textbox')
  await draft.fill('Teal ')
  await pressWhileComposing(page, draft)
  await expect(panel.ask('Permission').locator('pre')).toHaveText(command)
  await squad.answer(await squad.untilAsk({ kind: 'permission' }), 'allow')
  await expect(panel.root).toContainText('1 of 3 done')
  expect(await readFile(outside, 'utf8')).toBe('<b>yes</b>\n')
  await expect(draft).toBeFocused()
  await expect(draft).toHaveValue('Teal 你')

  await panel.button('Dock beside the chat').click()
  await panel.root.getByRole('tab', { name: 'Ask me' }).click()
  await draft.press('Enter')
  await squad.until(2, 'done')
  expect(model.requestsOf('ben').map(({ incoming }) => incoming.includes('Teal 你'))).toEqual([false, true])

  await expect(panel.ask('Which colour?')).toBeHidden()
  await panel.button('Dismiss without answering', panel.ask('Which font?')).click()
  await squad.until(3, 'backlog', 'dismissed')
  expect(model.requestsOf('cy')).toHaveLength(1)
})
