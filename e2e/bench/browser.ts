/** Stopwatches that run inside the page, so that Playwright's own delays are not counted. */
import type { Locator, Page } from '@playwright/test'

/** A view counts as drawn once the panel has not changed for this long. */
const QUIET_MS = 400

/** Clicks, and gives the time until an element that matches `selector` is about to be painted. */
export function timeUntilShown(button: Locator, selector: string): Promise<number> {
  return button.evaluate(async (element: HTMLElement, wanted) => {
    const start = performance.now()
    element.click()
    do await new Promise(requestAnimationFrame)
    while (!document.querySelector(wanted) && performance.now() - start < 30_000)
    if (!document.querySelector(wanted)) throw new Error(`Nothing matched ${wanted}.`)
    return performance.now() - start
  }, selector)
}

/** Clicks, and gives the time until the panel's last change. */
export function timeUntilQuiet(button: Locator): Promise<number> {
  return button.evaluate(async (element: HTMLElement, quietMs) => {
    const start = performance.now()
    let changedAt = start
    const observer = new MutationObserver(() => (changedAt = performance.now()))
    observer.observe(document.querySelector('[data-squad-size]') as Element, { childList: true, subtree: true })
    element.click()
    while (performance.now() - changedAt < quietMs) await new Promise(requestAnimationFrame)
    observer.disconnect()
    return changedAt - start
  }, QUIET_MS)
}

/** Renames a task behind the panel's back, and gives the time from sending that until the card is about to be painted. */
export function timeChange(page: Page, url: string, id: number, title: string): Promise<number> {
  return page.evaluate(
    async (edit) => {
      const start = performance.now()
      const body = JSON.stringify({ id: edit.id, action: 'edit', title: edit.title })
      void fetch(edit.url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
      do await new Promise(requestAnimationFrame)
      while (!document.querySelector(`[data-card="${edit.id}"]`)?.textContent.includes(edit.title))
      return performance.now() - start
    },
    { url, id, title },
  )
}

/** The lengths of the tasks that held the page's thread for over 50 ms while `work` ran. */
export async function longTasks(page: Page, work: () => Promise<unknown>): Promise<number[]> {
  const seen = await page.evaluateHandle(() => {
    const lengths: number[] = []
    const note = (list: PerformanceObserverEntryList) => lengths.push(...list.getEntries().map((task) => task.duration))
    new PerformanceObserver(note).observe({ type: 'longtask' })
    return lengths
  })
  await work()
  await page.waitForTimeout(100)
  return seen.jsonValue()
}

/** Starts counting the page's requests to Squad and the bytes that they bring. Call it before the page loads. */
export async function countTraffic(page: Page): Promise<{ requests: number; bytes: number }> {
  const traffic = { requests: 0, bytes: 0 }
  const ours = new Set<string>()
  const devtools = await page.context().newCDPSession(page)
  devtools.on('Network.requestWillBeSent', ({ requestId, request }) => {
    if (!request.url.includes('/plugin/squad/')) return
    ours.add(requestId)
    traffic.requests++
  })
  devtools.on('Network.dataReceived', ({ requestId, dataLength }) => {
    if (ours.has(requestId)) traffic.bytes += dataLength
  })
  await devtools.send('Network.enable')
  return traffic
}
