/** The panel in Chromium. */
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { chromium, type Browser, type Locator, type Page } from '@playwright/test'
import { PLAN_LIMITS } from '../../src-host/contract/plan-graph.ts'
import { openPanel, Panel } from '../harness/panel.ts'
import { REPO } from '../harness/paths.ts'
import type { TestSquad } from '../harness/squad.ts'
import config from '../playwright.config.ts'
import { blocks } from '../reference/markdown.ts'
import { fill, PLAN_OBJECTIVE, planOf, startStillSquad, talk } from './boards.ts'
import { countTraffic, longTasks, timeChange, timeUntilQuiet, timeUntilShown } from './browser.ts'
import { squadWithChange } from './changes.ts'
import { atMost, count, duration, figures, kilobytes, median, repeat, verdict, type Section } from './figures.ts'
import { withRig, type Rig } from './rig.ts'

/** Long enough for one keep-alive. */
const IDLE_MS = 16_000
const KEEP_ALIVE_BYTES = 2 * ': keep-alive\n\n'.length
const POINTING_MS = 200
const FRESH_PAGES = 7
const CHAT_STEPS = 50
const LANE = 'Unassigned'
/** The workers' lanes hold a card each, so only this one shows what a large board costs. */
const CARD_OF_LANE = `[aria-label="${LANE}"] [data-card]`
const COLOURED_ADDITION = '[data-kind=added] [data-token]'

const gzipped = async (file: string) => gzipSync(await readFile(join(REPO, 'lib', file))).length

/** In a page with an empty cache. */
async function withPage<Result>(browser: Browser, work: (page: Page) => Promise<Result>): Promise<Result> {
  const page = await browser.newPage({ viewport: config.use?.viewport, locale: config.use?.locale })
  return work(page).finally(() => page.close())
}

async function timeOpening(page: Page, { dsh }: Rig, pointFirst: boolean) {
  const { entry, root } = new Panel(page)
  await page.goto(dsh.url)
  await entry.waitFor()
  // DSH is still drawing itself when the button appears.
  await page.waitForTimeout(700)
  if (pointFirst) await entry.hover().then(() => page.waitForTimeout(POINTING_MS))
  const first = await timeUntilShown(entry, CARD_OF_LANE)
  await entry.click()
  await root.waitFor({ state: 'detached' })
  return { first, again: await timeUntilShown(entry, CARD_OF_LANE) }
}

async function scroll(panel: Panel): Promise<void> {
  await panel.lane(LANE).hover()
  await repeat(60, async () => {
    await panel.page.mouse.wheel(0, 600)
    await panel.page.waitForTimeout(16)
  })
}

async function dragThrice(panel: Panel): Promise<void> {
  await repeat(3, async () => {
    const [id = 0] = (await panel.order(LANE)).slice(5)
    await panel.drag(panel.card(id, LANE), panel.lane('ada'))
    await panel.card(id, 'ada').waitFor()
  })
}

async function timeViews(panel: Panel): Promise<Map<string, number>> {
  const times = new Map<string, number>()
  const tabs = await panel.root.getByRole('tab').all()
  for (const tab of tabs.toReversed())
    times.set((await tab.innerText()).replace(/\s*\d*$/, ''), await timeUntilQuiet(tab))
  return times
}

async function useBoard(page: Page, { dsh }: Rig, squad: TestSquad, idleMs: number) {
  const traffic = await countTraffic(page)
  const panel = await openPanel(page, dsh.url)
  await panel.lane(LANE).locator('[data-card]').first().waitFor()
  await page.waitForTimeout(1500)
  const before = { ...traffic }
  await page.waitForTimeout(idleMs)
  const idle = { requests: traffic.requests - before.requests, bytes: traffic.bytes - before.bytes }

  const [top = 0] = await panel.order(LANE)
  const url = dsh.routeUrl('commands/task_update', { squad: squad.name })
  const changes = await repeat(15, async (run) => {
    await page.waitForTimeout(40 + ((run * 67) % 200))
    return timeChange(page, url, top, `Renamed at ${Date.now()}`)
  })
  return {
    idle,
    changeMs: median(changes),
    scrolling: await longTasks(page, () => scroll(panel)),
    mounted: await panel.root.locator('[data-card]').count(),
    dragging: await longTasks(page, () => dragThrice(panel)),
    views: await timeViews(panel),
  }
}

/** The time until each of the heavy views shows a large input. */
async function timeLargeViews(page: Page, { dsh }: Rig): Promise<string[][]> {
  const panel = await openPanel(page, dsh.url)
  const open = async (label: string, button: Locator, shown: string) => [
    label,
    duration(await timeUntilShown(button, shown)),
    '',
    '',
  ]
  const diffButton = panel.button('View changes', panel.ask('Raise the prices'))
  const diff = await open('Open the diff of a 30,000-line file, among 1,001 files', diffButton, COLOURED_ADDITION)
  const chatsTab = panel.root.getByRole('tab', { name: 'Chats' })
  const chat = await open(`Open a pane on a chat of ${CHAT_STEPS * 10} tool calls`, chatsTab, '[role=log] strong')
  await panel.show('Plans')
  const planButton = panel.root.getByRole('button', { name: PLAN_OBJECTIVE })
  return [
    diff,
    chat,
    await open(`Open a plan of ${PLAN_LIMITS.tasks} tasks on the canvas`, planButton, '.react-flow__node'),
  ]
}

async function measure(browser: Browser, sizes: number[]) {
  const boards = await withRig({}, async (rig) => {
    const squad = await startStillSquad(rig)
    return repeat(sizes.length, async (index) => {
      await fill(squad, 'random', sizes[index - 1] ?? 0, sizes[index] ?? 0)
      const open = (pointFirst: boolean) =>
        repeat(FRESH_PAGES, () => withPage(browser, (page) => timeOpening(page, rig, pointFirst)))
      const openings = await open(false)
      return {
        firstOpenMs: median(openings.map(({ first }) => first)),
        pointedOpenMs: median((await open(true)).map(({ first }) => first)),
        openMs: median(openings.map(({ again }) => again)),
        ...(await withPage(browser, (page) => useBoard(page, rig, squad, index === 0 ? IDLE_MS : 0))),
      }
    })
  })
  const largeViews = await withRig({}, async (rig) => {
    const squad = await squadWithChange(rig, 30_000, 1000)
    await talk(rig, squad, CHAT_STEPS)
    await squad.command('plan_save', planOf(PLAN_LIMITS.tasks))
    return withPage(browser, (page) => timeLargeViews(page, rig))
  })
  return { boards, largeViews }
}

const describeLong = (tasks: number[]) =>
  tasks.length === 0 ? 'none' : `${tasks.length}, up to ${duration(Math.max(...tasks))}`

export const panel: Section = async ({ largest }) => {
  const sizes = [1000, 10_000].filter((size) => size <= largest)
  const browser = await chromium.launch(config.use?.launchOptions)
  const { boards, largeViews } = await measure(browser, sizes).finally(() => browser.close())
  type Board = (typeof boards)[number]

  const time = (label: string, of: (board: Board) => number, limit?: number) => {
    const times = boards.map(of)
    return [label, ...times.map(duration), ...(limit ? atMost(Math.max(...times), limit, duration) : ['', ''])]
  }
  const long = (label: string, of: (board: Board) => number[]) => [
    label,
    ...boards.map(of).map(describeLong),
    'none',
    verdict(boards.flatMap(of).length === 0),
  ]
  const { idle, views } = boards[0] as Board
  const entryBytes = await gzipped('client.js')
  return blocks(
    figures(
      'The panel',
      `Headless Chromium ${browser.version().split('.')[0]} on the same machine, by the number of tasks. Opening runs from the click until the longest lane has its cards; the first time includes fetching the panel's scripts and the board, and each is the median of ${FRESH_PAGES} fresh pages. Other views run until they stop changing.`,
      ['Measure', ...sizes.map(count), 'Target', 'Result'],
      [
        time('Change to screen, median', ({ changeMs }) => changeMs, 50),
        time('Open the board, first time on a page', ({ firstOpenMs }) => firstOpenMs, 300),
        time(`The same, after pointing at the button for ${POINTING_MS} ms`, ({ pointedOpenMs }) => pointedOpenMs, 300),
        time('Open it again', ({ openMs }) => openMs, 300),
        long('Tasks over 50 ms while scrolling', ({ scrolling }) => scrolling),
        long('Tasks over 50 ms while dragging', ({ dragging }) => dragging),
        ['Cards mounted', ...boards.map(({ mounted }) => count(mounted)), '', ''],
        ...[...views.keys()]
          .toReversed()
          .map((name) => time(`Switch to ${name}`, (board) => board.views.get(name) ?? NaN)),
      ],
    ),
    figures(
      'Scripts, traffic and large views',
      '',
      ['Measure', 'Squad', 'Target', 'Result'],
      [
        ['Script on every DSH page, gzip', kilobytes(entryBytes), ...atMost(entryBytes, 13_000, kilobytes)],
        [
          'Scripts that open the panel, gzip',
          kilobytes((await gzipped('data.js')) + (await gzipped('panel.js'))),
          '',
          '',
        ],
        ['Script that follows them, gzip', kilobytes(await gzipped('rest.js')), '', ''],
        [
          `Idle for ${IDLE_MS / 1000} s with 1,000 tasks`,
          `${idle.requests} requests, ${idle.bytes} B`,
          'keep-alives only',
          verdict(idle.requests === 0 && idle.bytes <= KEEP_ALIVE_BYTES),
        ],
        ...largeViews,
      ],
    ),
  )
}
