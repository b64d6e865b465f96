/** The Squad panel in a browser: how to open it, find things in it, drag, and check it for accessibility. */
import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Locator, type Page } from '@playwright/test'

export class Panel {
  readonly page: Page
  readonly root: Locator
  /** The button in DSH's sidebar. */
  readonly entry: Locator

  constructor(page: Page) {
    this.page = page
    this.root = page.locator('[data-squad-size]')
    this.entry = page.locator('#squad-entry')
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

  /** Picks a card up and holds it over the top of `target`. `page.mouse.up()` drops it. */
  async hold(card: Locator, target: Locator): Promise<void> {
    await card.hover({ position: { x: 30, y: 16 } })
    await this.page.mouse.down()
    const from = await boxOf(card)
    await this.page.mouse.move(from.x + 45, from.y + 16, { steps: 3 })
    await expect(card).toHaveAttribute('data-state', 'left')
    const to = await boxOf(target)
    await this.page.mouse.move(to.x + 40, to.y + 12, { steps: 8 })
  }

  async drag(card: Locator, target: Locator): Promise<void> {
    await this.hold(card, target)
    await expect(this.root.locator('[data-drop-slot]')).toBeVisible()
    await this.page.mouse.up()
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
