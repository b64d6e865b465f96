import { call, expect, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel, Panel } from '../harness/panel.ts'

async function openTabs(context, url, count) {
  const tabs = []
  while (tabs.length < count) {
    tabs.push(new Panel(await context.newPage()))
    await tabs.at(-1).page.goto(url)
    await expect(tabs.at(-1).entry).toBeVisible()
  }
  return tabs
}

// DSH's reloader of plugins holds one of the browser's six connections in every tab, so DSH itself allows five tabs.
test.describe('without DSH’s reloader', () => {
  test.use({ dshOptions: { patches: [{ id: 'client-hmr', disabled: true }] } })

  test('eight tabs share one connection', async ({ dsh, model, context }) => {
    model.script(() => call('squad_ask', { question: 'Ready?' }))
    const squad = await startSquad(dsh, model, { workers: ['ada'] })
    const streams = []
    context.on('request', (request) => request.url().includes('/plugin/squad/events') && streams.push(request))
    const tabs = await openTabs(context, dsh.url, 8)
    await squad.create({ title: 'Ask' })
    for (const tab of tabs) await expect(tab.entry).toHaveAccessibleName('Squad, 1 waiting for you')
    await tabs[7].entry.click()
    await expect(tabs[7].card(1)).toBeVisible()
    expect(streams).toHaveLength(1)
  })
})

test('as many tabs as DSH allows stay in step, and catch up by themselves', async ({ dsh, model, context }) => {
  model.script(({ worker, incoming }) => {
    if (!worker) return say('Noted.')
    return incoming.includes('Teal')
      ? report('Painted.')
      : call('squad_ask', { question: 'Colour?', options: ['Teal'] })
  })
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  const tabs = await openTabs(context, dsh.url, 5)
  const [first, second, , , last] = tabs
  for (const tab of [first, second, last]) await tab.entry.click()

  await squad.create({ title: 'Paint the shed' })
  for (const tab of [first, second, last]) await expect(tab.card(1)).toContainText('Waits for your answer')
  await second.show('Ask me')
  await last.show('Ask me')
  await last.button('Teal').click()
  await expect(second.root).toContainText('Nothing needs you')
  await expect(first.root.getByRole('status').filter({ hasText: 'Done: #1 Paint the shed.' })).toBeAttached()

  await test.step('what was missed arrives afterwards, in a relayed tab too, and from behind a login', async () => {
    for (const tab of tabs.slice(2)) await tab.page.close()
    await second.show('Board')
    await context.route('**/plugin/squad/**', (route) => route.abort())
    await dsh.reloadPlugin()
    for (const tab of [first, second]) await expect(tab.root).toContainText('Connection lost')
    await squad.create({ title: 'Made meanwhile', status: 'backlog' })
    await context.addCookies([{ name: 'login', value: 'yes', url: dsh.url }])
    await context.route('**/plugin/squad/**', async (route) =>
      (await route.request().headerValue('cookie')) ? route.continue() : route.fulfill({ status: 401 }),
    )
    for (const tab of [first, second]) {
      await expect(tab.card(2)).toBeVisible()
      await expect(tab.root).not.toContainText('Connection lost')
    }
  })
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, reducedMotion: 'reduce' })

  test('a long press drags a card, nothing is animated, and every view fits', async ({ dsh, model, page, context }) => {
    const squad = await startSquad(dsh, model, { workers: ['ada'] })
    await squad.create({ title: 'Sweep the yard', status: 'backlog' })
    await page.addInitScript(() => {
      window.animated = []
      const note = (target) => target.closest('[data-squad]') && window.animated.push(target.className)
      for (const type of ['animationstart', 'transitionstart']) addEventListener(type, ({ target }) => note(target))
      Element.prototype.animate = new Proxy(Element.prototype.animate, {
        apply(animate, target, args) {
          if ((args[1]?.duration ?? args[1]) > 0) note(target)
          return animate.apply(target, args)
        },
      })
    })
    const panel = await openPanel(page, dsh.url, 'dock')

    const screen = await context.newCDPSession(page)
    const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints })
    await expect(panel.card(1, 'Unassigned')).toBeVisible()
    await panel.untilDraggable()
    const from = await panel.card(1).boundingBox()
    await touch('touchStart', { x: from.x + 60, y: from.y + 16 })
    await expect(panel.card(1)).toHaveAttribute('data-state', 'left')
    const to = await panel.lane('ada').boundingBox()
    for (const share of [0.25, 0.5, 0.75, 1])
      await touch('touchMove', { x: from.x + 60, y: from.y + (to.y + to.height / 2 - from.y) * share })
    await expect(panel.lane('ada').locator('[data-drop-slot]')).toBeVisible()
    await touch('touchEnd')
    await expect.poll(async () => (await squad.task(1)).assignee).toBe('ada')

    await panel.button('More').click()
    await expect(page.getByRole('menuitem', { name: 'Chats' })).toBeVisible()
    const others = await page.getByRole('menuitem').allInnerTexts()
    await page.keyboard.press('Escape')
    for (const view of [...(await panel.root.getByRole('tab').allInnerTexts()), ...others]) {
      await test.step(view, async () => {
        await panel.show(view.replace(/\s*\d*$/, ''))
        await expect(panel.root.getByRole('status', { name: 'Loading…' })).toHaveCount(0)
        await expect(panel.root.getByRole('tab', { selected: true })).toBeInViewport({ ratio: 0.99 })
        await expect(panel.button('More')).toBeInViewport({ ratio: 0.99 })
        const overflow = () =>
          panel.root.getByRole('tabpanel').evaluate((shown) => shown.scrollWidth - shown.clientWidth)
        await expect.poll(overflow).toBe(0)
        await panel.expectAccessible()
      })
    }
    expect(await page.evaluate(() => window.animated)).toEqual([])
  })
})
