import { readFile } from 'node:fs/promises'
import { call, expect, httpError, NO_MODEL_RETRIES, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 50, model_retries: 0 }, patches: [NO_MODEL_RETRIES] } })

const DRAFT = {
  action: 'draft',
  id: 1,
  criteria: ['Checkout takes a test payment'],
  budget: { requests: 40 },
  roles: [
    { name: 'scout', responsibility: 'Read and report', access: 'read-only' },
    { name: 'builder', responsibility: 'Change the code' },
  ],
  tasks: [
    { key: 'survey', title: 'Survey the old API', role: 'scout' },
    { key: 'api', title: 'Build the client', role: 'builder', blocked_by: ['survey'], write_scopes: ['api'] },
    { key: 'docs', title: 'Write the docs', role: 'builder', after: ['survey'], write_scopes: ['docs'] },
    { key: 'ship', title: 'Switch checkout over', role: 'builder', blocked_by: ['api', 'docs'], risk: 'high' },
  ],
}

test('a goal becomes a plan that the person corrects, approves, runs and compares', async ({ dsh, model, page }) => {
  test.slow()
  let mayBuild = false
  model.script(({ task, incoming }) => {
    if (!task) return incoming.includes('wants a plan') ? call('squad_plan', DRAFT) : say('Noted.')
    return task.title === 'Build the client' && !mayBuild ? httpError(400) : report('Done.')
  })
  const squad = await startSquad(dsh, model)
  const scripts = []
  page.on(
    'request',
    (request) =>
      request.url().includes('squad/assets/') && scripts.push(new URL(request.url()).pathname.split('/').at(-1)),
  )
  const panel = await openPanel(page, dsh.url)
  const dialog = (name) => page.getByRole('dialog', { name })
  const card = (key) => panel.root.locator(`[data-task="${key}"]`)
  const handle = (key, end) => panel.root.locator(`[data-nodeid="${key}"].${end}`)
  const link = (from, to) => panel.root.getByLabel(`Link from ${from} to ${to}`)
  const findings = panel.root.getByRole('region', { name: 'Preflight' })
  const plansTab = panel.root.getByRole('tab', { name: 'Plans' })
  const undo = () => page.keyboard.press('ControlOrMeta+z')

  const [chore] = await squad.create({ title: 'Tidy up', status: 'backlog' })
  await test.step('the board has a change to undo', async () => {
    await panel.button('Tidy up').press('x')
    await panel.button('Cancel tasks').click()
    await expect(panel.button('Undo')).toBeVisible()
  })

  await test.step('the orchestrator drafts, and no worker starts', async () => {
    await plansTab.click()
    await panel.root.getByLabel('Goal').fill('Move checkout to the new payments API')
    await expect.poll(() => scripts.toSorted()).toEqual(['data.js', 'panel.js', 'rest.js'])
    await panel.expectAccessible()
    await panel.button('Draft a plan').click()
    await expect(card('ship')).toBeVisible()
    await expect(panel.root.locator('[data-critical]')).toHaveText([/Survey/, /Build/, /Switch/])
    await expect(panel.root.getByText(/^Wave \d$/)).toHaveCount(3)
    expect(await squad.roster()).toEqual([])
  })

  await test.step('preflight catches a cycle that is drawn, and undo takes it back', async () => {
    await handle('ship', 'source').dragTo(handle('survey', 'target'), { steps: 5 })
    await expect(link('ship', 'survey')).toBeAttached()
    await panel.untilAnswered()
    await panel.button('Preflight').click()
    await expect(findings).toContainText('in a cycle')
    await expect(panel.button('Approve')).toBeDisabled()
    await panel.expectAccessible()
    await undo()
    await expect(link('ship', 'survey')).toHaveCount(0)
    await expect(findings).toHaveCount(0)
    await panel.untilAnswered()
    // A level line has no height, which Playwright takes for invisible.
    await expect(async () => {
      const { x, y, width, height } = await link('survey', 'docs').evaluate((line) => line.getBoundingClientRect())
      await page.mouse.click(x + width / 2, y + height / 2)
      await expect(dialog('Link')).toBeVisible({ timeout: 2_000 })
    }).toPass({ timeout: 20_000 })
    await panel.button('Delete link', dialog('Link')).click()
    await expect(link('survey', 'docs')).toHaveCount(0)
    await panel.untilAnswered()
  })

  await test.step("undo is the plan's with the focus outside the view, or on nothing", async () => {
    await expect(dialog('Link')).toHaveCount(0)
    await plansTab.click()
    await undo()
    await expect(link('survey', 'docs')).toBeAttached()
    await plansTab.blur()
    await undo()
  })

  await test.step('a warning is accepted before approval, and a later edit shows as a diff', async () => {
    await panel.button('Preflight').click()
    await expect(panel.button('Approve')).toBeDisabled()
    await findings.getByRole('checkbox', { name: /high-risk/ }).click()
    await undo()
    await panel.button('Approve').click()
    await expect(panel.button('Run…')).toBeEnabled()

    await panel.button('List').click()
    await card('ship').press('Enter')
    const form = dialog('Edit task')
    await form.getByRole('checkbox', { name: 'Ask me before it starts' }).press('Space')
    await form.getByRole('combobox', { name: 'Add a task to wait for…' }).press('Enter')
    await page.getByRole('option', { name: 'Survey the old API' }).press('Enter')
    await panel.expectAccessible()
    await form.getByRole('textbox', { name: 'Title' }).press('Enter')
    await expect(card('ship')).toContainText('After Build the client, Write the docs, Survey the old API')
    await expect(panel.root.getByRole('region', { name: /Changes since/ })).toContainText('Approval point false true')
    await expect(panel.button('Approve')).toBeDisabled()
    await panel.expectAccessible()
    await panel.button('Canvas').click()
    await panel.button('Preflight').click()
    await panel.button('Approve').click()
  })

  await test.step('running is a second decision, with a confirmation that works once', async () => {
    await panel.button('Run…').click()
    await expect(dialog(/Run revision/)).toContainText('4 tasks in 3 waves')
    await panel.expectAccessible()
    const sent = page.waitForRequest(/commands\/plan_run/)
    await panel.button('Run now', dialog(/Run revision/)).click()
    const start = (await sent).postDataJSON()
    await expect(card('survey')).toContainText('Done')
    await expect(squad.command('plan_run', start)).rejects.toThrow(/has been used/)
    await expect(squad.command('plan_run', { ...start, revision: 2 })).rejects.toMatchObject({ code: 'stale_revision' })
  })

  await test.step('a retry is previewed, and shows as a deviation', async () => {
    await expect(card('api')).toContainText('Failed')
    mayBuild = true
    await card('api').click()
    await panel.button('Retry…').click()
    await expect(dialog('Retry').getByRole('listitem')).toHaveText([
      /Build the client Runs/,
      /Switch checkout over Has to wait/,
    ])
    await panel.expectAccessible()
    await panel.button('Confirm', dialog('Retry')).click()
    await panel.button('Close', dialog('Build the client')).click()
    await expect(panel.root.getByRole('region', { name: 'Deviations' })).toContainText(
      'Build the clientRetried, 2 attempts',
    )
  })

  await test.step('the approval point is answered in Ask me, and the run is exported and kept', async () => {
    await expect(card('ship')).toContainText('Needs you')
    expect(model.requests.map(({ task }) => task?.title)).not.toContain('Switch checkout over')
    await panel.expectAccessible()
    await panel.button('Approve', panel.ask('May it start?')).click()
    await panel.button('Met', panel.ask('success criteria')).click()
    await expect(panel.root.getByRole('region', { name: 'Progress' })).toContainText(
      /Criteria met4 of 4 done\d+ \/ 40 requests/,
    )
    const saved = page.waitForEvent('download')
    await panel.choose(panel.button('Actions'), 'Export report')
    expect(await readFile(await (await saved).path(), 'utf8')).toContain('Build the client: retried (2 attempts)')
    await panel.choose(panel.button('Actions'), 'Save as recipe…')
    await dialog('Save as recipe').getByLabel('Name').fill('Payments')
    await page.keyboard.press('Enter')
    await panel.button('All plans').click()
    await panel.root.getByRole('button', { name: /^Payments/ }).click()
    await expect(panel.button('Approve')).toBeDisabled()
  })

  await test.step("no undo in the editor has touched the board's change, which can still be undone", async () => {
    expect(await squad.task(chore)).toMatchObject({ status: 'cancelled' })
    await panel.show('Board')
    await undo()
    await squad.until(chore, 'backlog')
    await plansTab.click()
  })

  await test.step('a plan of 200 tasks opens at a size that can be read', async () => {
    const tasks = Array.from({ length: 200 }, (_, at) => ({
      title: `Port module ${at + 1}`,
      after: at < 20 ? [] : [`t${at - 19}`, `t${at - (at % 20)}`],
    }))
    await squad.command('plan_save', { id: 2, revision: 1, tasks })
    await expect(panel.root.getByRole('img', { name: 'Map of the plan' })).toBeVisible()
    const first = panel.root.locator('[data-task]').first()
    await expect(first).toContainText('Port module')
    await expect.poll(async () => (await first.boundingBox())?.width).toBeGreaterThan(120)
    await panel.expectAccessible()
  })
})
