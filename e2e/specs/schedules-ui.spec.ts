import type { ScheduleView } from '../../src-host/contract/schedules.ts'
import { call, expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

test.use({ dshOptions: { config: { tick_ms: 50, burst_ms: 50 } }, timezoneId: 'Europe/Berlin' })

test('the person arms heartbeats, and sets, runs, edits and deletes schedules', async ({ dsh, model, page }) => {
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.create({ key: 'Migrate', status: 'backlog', assignee: 'ada' })
  const stored = async () => (await squad.get<{ items: ScheduleView[] }>('schedules')).items
  const panel = await openPanel(page, dsh.url, 'dock')
  const dialog = page.getByRole('dialog', { name: /schedule/ })

  await test.step('one switch arms a heartbeat, in the dock too', async () => {
    const lane = panel.lane('ada').getByRole('switch', { name: 'Heartbeat of ada' })
    const whole = panel.root.getByRole('switch', { name: 'Heartbeat', exact: true })
    await whole.click()
    await expect(whole).toBeChecked()
    await lane.press('Space')
    await expect(lane).toBeChecked()
    await expect(lane).toHaveText('15m')
    await panel.expectAccessible()
    await panel.untilAnswered()
    await lane.press('Space')
    await expect(lane).not.toBeChecked()
    await expect.poll(stored).toMatchObject([
      { kind: 'heartbeat', worker: null, state: 'active' },
      { kind: 'heartbeat', worker: 'ada', state: 'paused' },
    ])
  })

  await test.step('a card is put off until later', async () => {
    await panel.button('Expand').click()
    await panel.card(1).hover()
    await panel.choose(panel.card(1).locator('[aria-haspopup=menu]'), 'Start later…')
    await panel.button('Schedule', dialog).click()
    await expect(panel.card(1)).toContainText(/Starts \w{3}, /)
  })

  const row = panel.root.getByRole('article', { name: 'Sweep the logs' })
  await test.step('the form says what a time means, in the browser’s zone', async () => {
    await panel.root.getByRole('tab', { name: 'Schedules' }).click()
    await panel.button('New schedule').click()
    await dialog.getByRole('combobox', { name: 'What' }).click()
    await page.getByRole('option', { name: 'Recurring task' }).click()
    await dialog.getByRole('textbox', { name: 'Task' }).fill('Sweep the logs\nDelete the old ones.')
    await panel.button('Cron', dialog).click()
    await dialog.getByLabel('Pattern').fill('0 25 * * *')
    await expect(dialog.getByRole('status')).toContainText('not valid')
    await panel.button('Weekly', dialog).click()
    await panel.button('Fri', dialog).click()
    await expect(dialog.getByRole('status')).toContainText('Every Monday, Friday at 09:00 Europe/Berlin')
    await panel.expectAccessible()
    await panel.button('Schedule', dialog).click()
    await expect(row).toContainText(/Next(\w{3}, [\w, ]+ 09:00){3}/)
  })

  await test.step('run now, history, edit, pause and delete', async () => {
    const menu = panel.button('Actions for Sweep the logs')
    await panel.choose(menu, 'Run now')
    await squad.until(2, 'done')
    await panel.button('History', row).click()
    await expect(row).toContainText('Created a task#2')
    await panel.choose(menu, 'Edit')
    await dialog.getByLabel('Time').fill('17:30')
    await panel.button('Save', dialog).click()
    await expect(row).toContainText('Every Monday, Friday at 17:30')
    await panel.button('Pause', row).click()
    await expect(row).toContainText('Paused')
    await panel.expectAccessible()
    await panel.choose(menu, 'Delete')
    await panel.button('Delete', dialog).click()
    await expect(dialog).toBeHidden()
    await expect(row).toBeHidden()
    expect(await stored()).toHaveLength(3)
  })
})

test('the person sets an objective, starts, stops and continues it, and reads its summary', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model)
  const panel = await openPanel(page, dsh.url)
  await panel.choose(panel.button('crew'), 'Objective…')
  const dialog = page.getByRole('dialog', { name: 'Objective' })
  await dialog.getByRole('textbox').fill('Ship the parser')
  await dialog.getByRole('spinbutton').fill('3')
  await panel.button('Save', dialog).click()

  model.cue(squad.chat, () => ({ text: 'Thinking', holdUntil: gate() }))
  await panel.button('Start now').click()
  await expect.poll(() => model.requests).toHaveLength(1)
  await dsh.cancel(squad.chat)
  await expect(panel.root).toContainText('You stopped the orchestrator')
  await panel.button('Continue').click()

  const ask = panel.ask('last round changed nothing')
  await expect(ask).toBeVisible()
  await expect(panel.root).toContainText('Round 1 of 3')
  model.cue(squad.chat, () => call('squad_finish', { summary: 'The parser is **shipped**.' }))
  await panel.button('Continue', ask).click()
  const finished = panel.root.getByRole('region', { name: 'Finished' })
  await expect(finished).toContainText('The parser is shipped.')
  await panel.expectAccessible()

  await panel.button('Hide the summary').click()
  await expect(finished).toBeHidden()
  await panel.choose(panel.button('crew'), 'Objective…')
  await expect(dialog).toContainText('The parser is shipped.')
})
