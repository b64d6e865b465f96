import { gzipSync } from 'node:zlib'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, test } from '../harness/fixtures.ts'
import { openPanel, Panel } from '../harness/panel.ts'
import { TEMPLATE_HOME } from '../harness/paths.ts'
import { startSquad } from '../harness/squad.ts'

const NEIGHBOUR = 'profiles/web/node_modules/neighbour'
/** The page's half of another plugin. DSH reloads it in every open page when its file changes. */
const neighbourAt = (version) => `window.__ModuleLoader__.load({
  id: 'neighbour',
  factory: () => ({ apply: () => void (document.body.dataset.neighbour = '${version}') }),
})`

test.use({
  dshOptions: {
    config: { banner: 'This is a rehearsal.' },
    patches: [{ insert: [{ id: 'neighbour', name: 'neighbour' }] }],
    files: {
      [`${NEIGHBOUR}/package.json`]: JSON.stringify({
        name: 'neighbour',
        type: 'module',
        exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
        dsh: { client: { platform: 'web' } },
      }),
      [`${NEIGHBOUR}/index.js`]: 'export function apply() {}',
      [`${NEIGHBOUR}/client.js`]: neighbourAt('first'),
    },
  },
})

test('tabs share one stream, and a closed panel asks for nothing', async ({ dsh, model, page, context }) => {
  const client = await readFile(join(TEMPLATE_HOME, 'profiles/web/node_modules/dsh-squad/lib/client.js'))
  expect(gzipSync(client).length).toBeLessThan(13_000)
  model.script(() => call('squad_ask', { question: 'Ready?' }))
  const squad = await startSquad(dsh, model, { workers: ['ada', 'ben'] })
  const requests = []
  context.on('request', (request) => requests.push(new URL(request.url()).pathname))
  const ofSquad = () => requests.filter((path) => path.startsWith('/plugin/squad/'))

  await context.clock.install()
  const first = new Panel(page)
  const second = new Panel(await context.newPage())
  for (const panel of [first, second]) {
    await panel.page.goto(dsh.url)
    await expect(panel.entry).toBeVisible()
  }
  await squad.create({ key: 'one', assignee: 'ada', write_scopes: ['a'] })
  for (const panel of [first, second]) await expect(panel.entry).toHaveAccessibleName('Squad, 1 waiting for you')
  expect(ofSquad()).toEqual(['/plugin/squad/events'])

  await Promise.all([second.page.waitForResponse(/squad\/events/), page.close()])
  await second.entry.click()
  await expect(second.card(1)).toContainText('Waits for your answer')
  await second.button('Close Squad').click()
  await expect(second.entry).toBeFocused()
  requests.length = 0
  await context.clock.runFor('10:00')
  await squad.create({ key: 'two', assignee: 'ben', write_scopes: ['b'] })
  await expect(second.entry).toHaveAccessibleName('Squad, 2 waiting for you')
  expect(requests.filter((path) => /squad|session\.list/.test(path))).toEqual([])

  await second.entry.click()
  await expect(second.card(2)).toContainText('Waits for your answer')
})

test('the panel outlasts a collapsed sidebar, any plugin’s reload and a restart, in both themes and languages', async ({
  dsh,
  model,
  page,
  browser,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  await squad.create({ key: 'one', description: 'Be **bold**.', status: 'backlog' })
  await dsh.command('start', { name: 'second' })
  const laterScripts = /assets\/(rest|markdown)\.js/
  await page.route(laterScripts, (route) => route.abort())
  const panel = await openPanel(page, dsh.url)
  await expect(panel.root).toContainText('This is a rehearsal.')

  await test.step('the board needs no later script, and a view that does offers a retry', async () => {
    await expect(panel.card(1)).toBeVisible()
    await panel.show('Roster')
    await expect(panel.root.getByRole('alert')).toContainText('This could not be loaded')
    await page.route(/assets\/rest\.js/, (route) => route.continue())
    await panel.button('Try again').click()
    await expect(panel.root.getByRole('tabpanel')).toContainText('ada')
    await panel.show('Board')
    await panel.untilDraggable()
  })

  await test.step('Markdown without its script is plain text', async () => {
    const failed = page.waitForEvent('requestfailed', (request) => request.url().includes('markdown.js'))
    await panel.card(1).click()
    await failed
    await expect(page.getByRole('dialog')).toContainText('Be **bold**.')
    await page.keyboard.press('Escape')
  })

  await test.step('the switcher changes squad', async () => {
    await panel.choose(panel.button('crew'), 'second')
    await expect(panel.root).toContainText('No workers or tasks yet')
    await panel.choose(panel.button('second'), 'crew')
  })

  await test.step('it follows the sidebar', async () => {
    await page.getByRole('button', { name: 'Collapse sidebar' }).click()
    await expect.poll(async () => (await panel.root.boundingBox()).x).toBeLessThan(80)
    await expect(panel.entry).toBeVisible()
  })

  await test.step('another plugin reloads, and takes only the sheets that nobody owns', async () => {
    const ours = [await panel.root.elementHandle(), await panel.entry.elementHandle()]
    const sheets = await page.locator('style[data-plugin="dsh-squad"]').elementHandles()
    const unowned = await page.addStyleTag({ content: ':root { --unowned: 1 }' })
    // The first reload claims such sheets, and the second removes them.
    for (const version of ['second', 'third']) {
      await writeFile(join(dsh.home, NEIGHBOUR, 'client.js'), neighbourAt(version))
      await expect(page.locator('body')).toHaveAttribute('data-neighbour', version)
    }
    const isConnected = (element) => element.evaluate((node) => node.isConnected)
    expect(await isConnected(unowned)).toBe(false)
    for (const element of [...ours, ...sheets]) expect(await isConnected(element)).toBe(true)
    await expect(panel.card(1)).toHaveCSS('border-radius', '10px')
  })

  await test.step('Squad itself reloads', async () => {
    await dsh.reloadPlugin({ banner: 'Reloaded.' })
    await expect(panel.root).toContainText('Reloaded.')
    await expect(panel.card(1)).toHaveCSS('border-radius', '10px')
  })

  await test.step('a health problem is shown', async () => {
    await dsh.reloadPlugin({ concurrency: 'many' })
    await expect(panel.root.getByRole('alert')).toContainText('concurrency')
  })

  await test.step('a lost connection is shown, and what was missed is read', async () => {
    await dsh.stop()
    await expect(panel.root).toContainText('Connection lost')
    await panel.choose(panel.button('Move #1'), 'Assign to', 'ada')
    await expect(panel.root).toContainText('DSH can’t be reached')
    await expect(panel.card(1, 'Unassigned')).toBeVisible()
    await dsh.start()
    await squad.create({ key: 'two', status: 'backlog' })
    await expect(panel.card(2)).toBeVisible()
    await expect(panel.root).not.toContainText('Connection lost')
  })

  await test.step('Chinese, in the dark', async () => {
    const other = await browser.newContext({ locale: 'zh-CN', colorScheme: 'dark' })
    const chinese = await openPanel(await other.newPage(), dsh.url, 'dock')
    await expect(chinese.card(1, '未分配')).toContainText('已暂缓')
    await chinese.expectAccessible()
    await other.close()
  })
})
