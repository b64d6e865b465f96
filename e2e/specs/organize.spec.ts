import { bash, eventually, expect, gate, report, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

test('a priority decides what starts first, and a comment reaches whoever has the task', async ({
  dsh,
  model,
  page,
}) => {
  const mayGoOn = gate()
  model.script((request) => (model.requests[0] === request ? { ...bash('true'), holdUntil: mayGoOn } : report('Done.')))
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.create(
    { key: 'first', assignee: 'ada' },
    { key: 'low', assignee: 'ada' },
    { key: 'normal', assignee: 'ada' },
    { key: 'anyone' },
    { key: 'raised' },
  )
  await eventually('the first request', () => model.requestsOf('ada')[0])
  const { undo } = await squad.command('task_bulk', { ids: [2], priority: 'low' })
  const panel = await openPanel(page, dsh.url)
  await panel.choose(panel.button('Move #5'), 'Priority', 'Urgent')
  await expect(panel.card(5)).toContainText('Urgent')

  const comment = async (id, words) => {
    await panel.card(id).getByRole('button').first().press('Enter')
    const field = page.getByRole('textbox', { name: /Add a comment/ })
    await field.fill(words)
    await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    await expect(field).toHaveValue(words)
    await field.press('Enter')
    await expect(page.getByRole('dialog').getByRole('paragraph').filter({ hasText: words })).toBeVisible()
  }
  await comment(3, 'Forget this.')
  await page.getByRole('button', { name: 'Delete comment' }).click()
  await expect(page.getByRole('dialog')).not.toContainText('Forget this.')
  await comment(1, '请用蓝色。')
  await comment(3, 'Keep the old name.')
  await panel.expectAccessible()
  await expect(panel.card(3).getByRole('img', { name: 'Comments: 1' })).toBeAttached()
  await squad.untilLogged(model.requests[0].sessionId, '请用蓝色。')
  mayGoOn.open()

  await squad.until('low', 'done')
  await expect(squad.command('task_undo', { steps: undo })).rejects.toThrow('#2 has changed since (it is done)')
  const requests = model.requestsOf('ada')
  expect([...new Set(requests.map(({ task }) => task.id))]).toEqual([1, 5, 3, 4, 2])
  expect(requests[1].incoming).toContain('The person commented:\n请用蓝色。')
  const later = requests.find(({ task }) => task.id === 3).incoming
  expect(later).toContain('Keep the old name.')
  expect(later).not.toContain('Forget this.')
})

test('a slow host loses nothing that is typed, and a form saves only what was edited', async ({ dsh, model, page }) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.create({ title: 'Paint', status: 'backlog' })
  const panel = await openPanel(page, dsh.url)
  const mayArrive = gate()
  await page.route('**/commands/task_comment?*', (route) => mayArrive.then(() => route.continue()), { times: 1 })
  await panel.button('Paint').click()
  const field = page.getByRole('textbox', { name: /Add a comment/ })
  await field.fill('Use blue.')
  await field.press('Enter')
  await field.fill('Two coats.')
  mayArrive.open()
  await expect(page.getByRole('dialog').getByRole('paragraph').filter({ hasText: 'Use blue.' })).toBeVisible()
  await expect(field).toHaveValue('Two coats.')
  await expect(panel.button('Send', page.getByRole('dialog'))).toBeEnabled()

  await page.route('**/commands/task_comment?*', (route) => route.abort())
  await field.press('Enter')
  await expect(panel.root).toContainText('DSH can’t be reached')
  await expect(field).toHaveValue('Two coats.')

  await panel.choose(panel.button('crew'), 'Squad settings')
  await page.getByRole('textbox', { name: 'Objective' }).fill('Paint the shed')
  await squad.command('configure', { concurrency: 7 })
  await page.getByRole('button', { name: 'Save' }).click()
  await expect
    .poll(() => squad.get('squads'))
    .toMatchObject({ items: [{ objective: 'Paint the shed', concurrency: 7 }] })
})

test('the board is searched, filtered, changed in bulk, undone and archived, by pointer and keyboard', async ({
  dsh,
  model,
  page,
}) => {
  await startSquad(dsh, model, { name: 'other' })
  const squad = await startSquad(dsh, model, { workers: ['ada', { name: 'cy', project: await dsh.project('docs') }] })
  await squad.create(
    ...[
      { title: '修复购物车结算', labels: ['bug'] },
      { title: 'Refunds', description: '支持微信支付', priority: 'high' },
      { title: 'Tidy up' },
      { title: 'Release' },
    ].map((task) => ({ ...task, project: squad.folder, status: 'backlog' })),
  )
  const panel = await openPanel(page, dsh.url)
  const expectOrder = (lane, ids) => expect.poll(() => panel.order(lane)).toEqual(ids)
  const statuses = async () => (await squad.board()).items.map(({ status }) => status)
  const bar = panel.root.getByRole('region', { name: 'Selected tasks' })
  const palette = page.getByRole('combobox', { name: 'Type a command, or search tasks' })

  await test.step('the palette switches squads and opens tasks', async () => {
    await panel.choose(panel.root.getByTitle(/Switch squad/), 'other')
    await panel.button('Command palette').click()
    await palette.fill('switch cr')
    await palette.press('Enter')
    await expectOrder('Unassigned', [1, 2, 3, 4])
    await page.keyboard.press('ControlOrMeta+k')
    await palette.fill('微信')
    await expect(page.getByRole('option')).toHaveText(['#2 RefundsBacklog'])
    for (const key of ['Enter', 'Escape']) await palette.dispatchEvent('keydown', { key, isComposing: true })
    await panel.expectAccessible()
    await palette.press('Enter')
    await expect(page.getByRole('dialog', { name: 'Refunds' })).toBeVisible()
    await panel.button('Close', page.getByRole('dialog', { name: 'Refunds' })).click()
  })

  await test.step('shortcuts', async () => {
    await page.keyboard.press('?')
    await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('New task')
    await panel.expectAccessible()
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeHidden()
    await page.keyboard.press('c')
    await page.getByLabel('Title').fill('Made by key')
    await page.getByRole('button', { name: '+ bug' }).click()
    await page.getByLabel('Keep it in the backlog').check()
    await page.getByRole('button', { name: 'Create task' }).click()
    await expect(panel.card(5)).toContainText('bug')
    // The card can arrive before the dialog closes, and shortcuts are off until it has.
    await expect(page.getByRole('dialog')).toHaveCount(0)
  })

  await test.step('search and filters', async () => {
    const search = panel.root.getByRole('searchbox')
    await page.keyboard.press('/')
    await expect(search).toBeFocused()
    await search.pressSequentially('relea')
    await expectOrder('Unassigned', [4])
    await search.fill('车')
    await expectOrder('Unassigned', [1])
    await search.fill('')
    await panel.choose(panel.button('Filter'), 'Labels', 'bug')
    await expectOrder('Unassigned', [1, 5])
    await panel.button('Labels: bug').click()
    await panel.choose(panel.button('Filter'), 'Priority', 'High')
    await expectOrder('Unassigned', [2])
    await panel.button('Priority: High').click()
    await expectOrder('Unassigned', [1, 2, 3, 4, 5])
  })

  await test.step('a move is undone, back to its place', async () => {
    await panel.drag(panel.card(2), panel.lane('ada'))
    await panel.button('Undo').click()
    await expect(panel.root).toContainText('Undone')
    await expectOrder('Unassigned', [1, 2, 3, 4, 5])
  })

  await test.step('a selection changes all together or not at all', async () => {
    await panel.card(1).getByRole('checkbox').click()
    await panel.card(3).click({ modifiers: ['Shift'], position: { x: 60, y: 16 } })
    await expect(bar).toContainText('3 selected')
    await panel.expectAccessible()
    await panel.choose(panel.button('Assign to', bar), 'cy')
    await expect(panel.root).toContainText('Nothing was changed')
    await panel.choose(panel.button('Assign to', bar), 'ada')
    await expectOrder('ada', [1, 2, 3])
    await expect(bar).toBeHidden()

    await panel.button('Tidy up').press('ControlOrMeta+a')
    await panel.choose(panel.button('More changes', bar), 'Edit labels')
    await page.getByRole('textbox', { name: 'Labels' }).fill('q1')
    await page.keyboard.press('Enter')
    await expect(panel.card(1)).toContainText('bugq1')
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await expect(bar).toBeHidden()

    await panel.button('Tidy up').press('x')
    await panel.button('Release').press('x')
    await panel.button('Cancel tasks', bar).click()
    await expect(bar).toBeHidden()
    expect(await statuses()).toEqual(['backlog', 'backlog', 'cancelled', 'cancelled', 'backlog'])
    await page.keyboard.press('ControlOrMeta+z')
    await expect.poll(statuses).toEqual(Array(5).fill('backlog'))
  })

  await test.step('finished work is archived and brought back', async () => {
    await panel.button('By status').click()
    await expectOrder('Backlog', [1, 2, 3, 4, 5])
    await panel.button('Release').press('ControlOrMeta+a')
    await panel.choose(panel.button('Set status', bar), 'Done')
    await expectOrder('Done', [1, 2, 3, 4, 5])
    await expect(bar).toBeHidden()
    await panel.choose(panel.button('Filter'), 'Archive all')
    await expectOrder('Done', [])
    // It archives until nothing is left, which would take back a card that is brought back too soon.
    await expect(panel.root).toContainText('Archived 5')
    await panel.choose(panel.button('Filter'), 'Show the archive')
    await panel.choose(panel.button('Move #2'), 'Bring back')
    await expectOrder('Done', [1, 3, 4, 5])
    await panel.button('Archived').click()
    await expectOrder('Done', [2])
  })
})
