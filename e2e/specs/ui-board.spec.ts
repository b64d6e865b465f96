import { expect, gate, say, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { eventually, startSquad } from '../harness/squad.ts'

const hostOrder = async (squad, assignee) => (await squad.board({ assignee })).items.map(({ id }) => id)

test('cards move by pointer, keyboard and menu, and a refused move goes back with its reason', async ({
  dsh,
  model,
  page,
}) => {
  model.script(() => ({ ...say('Halfway there.'), holdUntil: gate() }))
  const workers = ['ada', 'ben', { name: 'cy', project: await dsh.project('other') }]
  const squad = await startSquad(dsh, model, { workers })
  await squad.create(...['one', 'two', 'three'].map((key) => ({ key, assignee: 'ada', status: 'backlog' })))
  const panel = await openPanel(page, dsh.url)
  const expectOrder = async (lane, ids) => {
    await expect.poll(() => hostOrder(squad, lane)).toEqual(ids)
    await expect.poll(() => panel.order(lane)).toEqual(ids)
    await panel.untilAnswered()
  }

  await test.step('a live update waits for the drop', async () => {
    await panel.hold(panel.card(3), panel.card(1))
    await expect(panel.lane('cy')).toContainText('Doesn’t work in crew')
    const reread = page.waitForRequest(/asks/)
    await squad.create({ key: 'four', assignee: 'ada', status: 'backlog' })
    await (await reread).response()
    expect(await panel.order('ada')).toEqual([1, 2, 3])
    await panel.drop(panel.lane('ada'))
    await expectOrder('ada', [3, 1, 2, 4])
  })

  await test.step('the keyboard reorders, reassigns and gives up', async () => {
    const announcement = panel.root.locator('[aria-live="assertive"]')
    const title = panel.button('three', panel.card(3))
    const press = async (key, spoken) => {
      await page.keyboard.press(key)
      await expect(announcement).toHaveText(spoken)
    }
    await title.focus()
    await press('Space', 'Picked up #3.')
    await press('ArrowDown', 'ada, place 2.')
    await press('Space', 'Dropped in ada.')
    await expectOrder('ada', [1, 3, 2, 4])
    await press('Space', 'Picked up #3.')
    await press('ArrowLeft', 'Unassigned, place 1.')
    await press('Escape', 'Put back.')
    await expect(title).toBeFocused()
    await press('Space', 'Picked up #3.')
    await press('ArrowRight', 'ben, place 1.')
    await press('Enter', 'Dropped in ben.')
    await expectOrder('ben', [3])
    await expect(title).toBeFocused()
  })

  await test.step('the menu makes the same moves, and says why it can’t', async () => {
    await panel.choose(panel.button('Move #4'), 'Move to top')
    await expectOrder('ada', [4, 1, 2])
    await panel.choose(panel.button('Move #4'), 'Assign to')
    await expect(page.getByRole('menuitem', { name: 'cy Doesn’t work in crew' })).toBeDisabled()
    await page.getByRole('menuitem', { name: 'Unassigned' }).click()
    await expect(panel.card(4, 'Unassigned')).toBeVisible()
    await panel.untilAnswered()
  })

  await test.step('a move shows before the host answers, and goes back if the task has changed', async () => {
    const mayArrive = gate()
    await page.route(/task_move/, (route) => mayArrive.then(() => route.continue()), { times: 1 })
    await panel.drag(panel.card(2), panel.lane('ben'))
    await expect(panel.card(2, 'ben')).toBeVisible()
    await squad.command('task_update', { id: 2, action: 'edit', title: 'two, renamed' })
    mayArrive.open()
    await expect(panel.root).toContainText('#2 was not moved')
    await expect(panel.root).toContainText('It changed in the meantime')
    await expect(panel.card(2, 'ada')).toContainText('two, renamed')
  })

  await test.step('a drop in To do starts a task, and a running one can be handed over', async () => {
    await panel.button('By status').click()
    await panel.hold(panel.card(1), panel.lane('To do'))
    await expect(panel.lane('Running')).toContainText('Only Squad sets this status')
    await panel.drop(panel.lane('To do'))
    await expect(panel.card(1, 'Running')).toBeVisible()
    await panel.expectAccessible()
    const first = await eventually('ada’s request', () => model.requestsOf('ada')[0])
    await panel.button('By worker').click()
    await panel.button('Dock beside the chat').click()
    await panel.drag(panel.card(1, 'ada'), panel.lane('ben'))
    await expect(panel.card(1, 'ben')).toContainText('Running')
    expect((await eventually('ben’s request', () => model.requestsOf('ben')[0])).task.id).toBe(1)
    await expect.poll(() => first.signal.aborted).toBe(true)
  })
})

test('a lane of 10,000 cards, one with 100 kB of text, draws and loads only what is in sight', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'ben'] })
  await squad.create({
    title: 'A long title '.repeat(23),
    description: `${'word '.repeat(20_000)}\n\nThe end.`,
    status: 'backlog',
  })
  for (let first = 2; first < 10_000; first += 1000) {
    await squad.create(
      ...Array.from({ length: 1000 }, (_, index) => ({ title: `Chore ${first + index}`, status: 'backlog' })),
    )
  }
  const pageSizes = []
  page.on('requestfinished', async (request) => {
    if (request.url().includes('/squad/board')) pageSizes.push((await request.sizes()).responseBodySize)
  })
  const panel = await openPanel(page, dsh.url)
  const lane = panel.lane('Unassigned')

  await expect(lane).toContainText('10,001')
  expect((await panel.card(1).boundingBox()).height).toBeLessThan(140)
  expect((await panel.order('Unassigned')).length).toBeLessThan(25)

  await lane.hover()
  await expect
    .poll(
      async () => {
        await page.mouse.wheel(0, 4000)
        return (await panel.order('Unassigned'))[0]
      },
      { intervals: [50] },
    )
    .toBeGreaterThan(300)
  expect((await panel.order('Unassigned')).length).toBeLessThan(25)
  expect(Math.max(...pageSizes)).toBeLessThan(52_000)

  model.script(() => ({ holdUntil: gate() }))
  const parked = Array.from({ length: 60 }, () => ({ title: 'Later', assignee: 'ben', status: 'backlog' }))
  const running = (await squad.create(...parked, { title: 'Now', assignee: 'ben' })).at(-1)
  await expect.poll(async () => (await panel.order('ben'))[0]).toBe(running)

  const search = panel.root.getByRole('searchbox')
  await search.fill('Chore 9876')
  await expect.poll(() => panel.order('Unassigned')).toEqual([9876])
  await panel.drag(panel.card(9876), panel.lane('ada'))
  await expect.poll(() => hostOrder(squad, 'ada')).toEqual([9876])

  await search.fill('long title')
  await panel.card(1).click()
  await expect(page.getByRole('dialog')).toContainText('The end.')
})

test('a squad of more workers than fit on the screen has a lane and a roster row for each', async ({
  dsh,
  model,
  page,
}) => {
  const workers = Array.from({ length: 20 }, (_, index) => `w${index + 1}`)
  await startSquad(dsh, model, { workers })
  const panel = await openPanel(page, dsh.url)
  for (const name of workers) await expect(panel.lane(name)).toBeAttached()
  await panel.show('Roster')
  for (const name of workers) await expect(panel.root.getByRole('listitem', { name, exact: true })).toBeAttached()
})
