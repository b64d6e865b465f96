/** The Squad panel in a browser: how to open it, find things in it, drag, and check it for accessibility. */
import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Locator, type Page, type Request } from '@playwright/test'

export class Panel {
  readonly page: Page
  readonly root: Locator
  /** The button in DSH's sidebar. */
  readonly entry: Locator
  readonly #unanswered = new Set<Request>()

  constructor(page: Page) {
    this.page = page
    this.root = page.locator('[data-squad-size]')
    this.entry = page.locator('#squad-entry')
    page.on('request', (request) => request.url().includes('/squad/commands/') && this.#unanswered.add(request))
    page.on('requestfinished', (request) => this.#unanswered.delete(request))
    page.on('requestfailed', (request) => this.#unanswered.delete(request))
  }

  /** A change can show before its command is answered. Until then its control is busy, and its revision is the old one. */
  async untilAnswered(): Promise<void> {
    await expect.poll(() => this.#unanswered.size, { message: 'unanswered commands', intervals: [25] }).toBe(0)
  }

  button(name: string, within: Locator = this.root): Locator {
    return within.getByRole('button', { name, exact: true })
  }

  lane(name: string): Locator {
    return this.root.getByRole('region', { name, exact: true })
  }

  card(id: number, lane?: string): Locator {
    return (lane ? this.lane(lane) : this.root).locator(`[data-card="${id}"]`)
  }

  /** The ids of the cards drawn in a lane, from the top. */
  order(lane: string): Promise<number[]> {
    return this.lane(lane)
      .locator('[data-card]')
      .evaluateAll((cards) => cards.map((card) => Number(card.dataset.card)))
  }

  /** The card in Ask me that holds this text. */
  ask(text: string): Locator {
    return this.root.locator('article[aria-busy]').filter({ hasText: text })
  }

  /** Goes to a view by its tab, or through More where there is no room for one. */
  async show(view: string): Promise<void> {
    const tab = this.root.getByRole('tab', { name: view })
    await this.root.getByRole('tablist').waitFor()
    if (await tab.isVisible()) await tab.click()
    else await this.choose(this.root.getByRole('button', { name: /^(More|更多)$/ }), view)
  }

  /** Opens a menu, and chooses an item of it or of its submenus. */
  async choose(trigger: Locator, ...items: string[]): Promise<void> {
    await trigger.click()
    for (const name of items) await this.page.getByRole('menuitem', { name }).click()
  }

  /** Dragging arrives just after the board's first frame, and brings its help text. */
  untilDraggable(): Promise<void> {
    return this.root.locator('#squad-drag-help').waitFor({ state: 'attached' })
  }

  /** Picks a card up and holds it over the top of `target`. */
  async hold(card: Locator, target: Locator): Promise<void> {
    await this.untilDraggable()
    await card.hover({ position: { x: 30, y: 16 } })
    await this.page.mouse.down()
    const from = await boxOf(card)
    await this.page.mouse.move(from.x + 45, from.y + 16, { steps: 3 })
    await expect(card).toHaveAttribute('data-state', 'left')
    const to = await boxOf(target)
    await this.page.mouse.move(to.x + 40, to.y + 12, { steps: 8 })
  }

  /** Lets go of the held card, once the lane has made room for it. */
  async drop(lane: Locator): Promise<void> {
    await expect(lane.locator('[data-drop-slot]')).toBeVisible()
    await this.page.mouse.up()
  }

  async drag(card: Locator, lane: Locator): Promise<void> {
    await this.hold(card, lane)
    await this.drop(lane)
  }

  async expectAccessible(): Promise<void> {
    // An open menu's focus guards pass the focus on at once, which axe can't see.
    const axe = new AxeBuilder({ page: this.page }).include('[data-squad]').exclude('[data-base-ui-focus-guard]')
    const { violations } = await axe.analyze()
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
    ).toEqual([])
  }
}

async function boxOf(element: Locator): Promise<{ x: number; y: number }> {
  const box = await element.boundingBox()
  if (!box) throw new Error(`${element} is not on screen.`)
  return box
}

/** Loads DSH and opens the panel. */
export async function openPanel(page: Page, url: string, size: 'dock' | 'workbench' = 'workbench'): Promise<Panel> {
  const panel = new Panel(page)
  await page.goto(url)
  await panel.entry.click()
  if (size === 'workbench') await panel.root.getByRole('button', { name: /^(Expand|展开)$/ }).click()
  return panel
}
