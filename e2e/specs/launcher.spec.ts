import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { appendFile, mkdir, mkdtemp, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { CHAT_ID, SQUAD } from '../demo/story.ts'
import { DshClient } from '../harness/client.ts'
import { expect, test as base } from '../harness/fixtures.ts'
import { REPO, SCRATCH } from '../harness/paths.ts'
import { npmCommand } from '../launcher/npm.ts'

const START = [join(REPO, 'e2e/launcher/bootstrap.ts'), 'start', '--no-open']
const env = { ...process.env, DEEPSEEK_API_KEY: '' }

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  home: async ({}, provide) => {
    await mkdir(SCRATCH, { recursive: true })
    const home = await mkdtemp(join(SCRATCH, 'launcher home '))
    await provide(home)
    await rm(home, { recursive: true, force: true, maxRetries: 3 })
  },

  launch: async ({ home }, provide) => {
    const stops = []
    await provide(async ([file, args] = [process.execPath, START]) => {
      const child = spawn(file, [...args, '--port=0', '--pace=100', '--home', home], { env, cwd: REPO })
      const closed = once(child, 'close')
      let output = ''
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
      const stop = async (signal = 'SIGTERM') => {
        child.kill(signal)
        return (await closed)[0]
      }
      stops.push(stop)
      await expect.poll(() => output, { timeout: 60_000 }).toContain('Squad is running at')
      return { dsh: new DshClient(Number(/running at http:\S+:(\d+)/.exec(output)[1])), output, stop }
    })
    for (const stop of stops) await stop()
  },
})

const items = async (dsh, route) => (await dsh.get(route, { squad: SQUAD }).catch(() => ({ items: [] }))).items
const card = async (dsh, key) => (await items(dsh, 'board')).find((task) => task.key === key)
const said = async (dsh, session) => JSON.stringify(await dsh.history(session, 'assistant/message'))

/** Makes a sample test hang on its first run, so that a restart cuts off the call that runs it. */
const HANG_ONCE = `
import { appendFileSync, readFileSync } from 'node:fs'
appendFileSync('runs.txt', 'run\\n')
if (readFileSync('runs.txt', 'utf8') === 'run\\n') setTimeout(() => {}, 100_000)`

// Each launch builds into the same folder.
test.describe.configure({ mode: 'default' })

test('without a key, the demo fixes three projects through a drag, a restart and a question', async ({
  launch,
  home,
  page,
}) => {
  test.slow()
  const file = (path) => readFile(join(home, 'demo-projects', path), 'utf8')
  const first = await launch()
  expect(first.output).toMatch(/Scripted demo.*DEEPSEEK_API_KEY/)
  expect((await first.dsh.get('health')).banner).toMatch(/Scripted demo.*DEEPSEEK_API_KEY/)

  await expect.poll(() => items(first.dsh, 'board')).toHaveLength(6)
  const consents = await items(first.dsh, 'asks')
  expect(consents).toHaveLength(3)
  const { id } = await card(first.dsh, 'search')
  await first.dsh.command('task_update', { id, action: 'assign', assignee: 'api-spare' })
  await appendFile(join(home, 'demo-projects/shop-api/total.test.mjs'), HANG_ONCE)
  for (const ask of consents) await first.dsh.command('ask_answer', { id: ask.id, answer: 'allow' })
  await expect.poll(() => card(first.dsh, 'price')).toMatchObject({ status: 'waiting' })
  await expect.poll(() => file('shop-api/runs.txt').catch(() => '')).toBe('run\n')
  expect(await first.stop('SIGINT')).toBe(0)
  await expect(first.dsh.get('health')).rejects.toThrow('fetch failed')

  const { dsh, output } = await launch()
  expect(output).not.toContain('Installing Squad')
  const [question] = await items(dsh, 'asks')
  expect(question).toMatchObject({ asker: 'web', options: ['Dollars', 'Euros', 'Yuan'] })
  expect(await card(dsh, 'changelog')).toMatchObject({ status: 'todo' })
  await dsh.command('ask_answer', { id: question.id, answer: 'Euros' })

  await page.goto(dsh.url)
  await expect(page.getByText('6 of 6 tasks are done.', { exact: true })).toHaveCount(1, { timeout: 60_000 })
  await expect(page.getByRole('listitem').getByText('Search ignores case. (api-spare)')).toBeVisible()
  expect(await file('shop-api/runs.txt')).toBe('run\nrun\n')
  expect(await file('shop-api/total.mjs')).toContain('item.cents * item.quantity')
  expect(await file('shop-api/stock.mjs')).toContain('product.stock >= wanted')
  expect(await file('shop-api/search.mjs')).toContain('query.toLowerCase()')
  expect(await file('shop-web/price.mjs')).toContain('€')
  expect(await file('shop-docs/README.md')).toContain('node --test')
  expect(await file('shop-docs/CHANGELOG.md')).toContain('- Prices show in euros')
})

test('the demo says so when asked for something outside its script, and ends with npm', async ({ launch }) => {
  const { dsh, stop } = await launch(npmCommand(['start', '--', '--no-open']))
  await expect.poll(() => said(dsh, CHAT_ID)).toContain('The work is on the board')

  await dsh.prompt(CHAT_ID, 'Now port it all to Rust')
  await expect.poll(() => said(dsh, CHAT_ID)).toContain('scripted and cannot do that')

  await dsh.command('spawn', { name: 'extra' })
  await dsh.command('task_create', { tasks: [{ key: 'poem', title: 'Write a poem', assignee: 'extra' }] })
  await expect.poll(async () => JSON.stringify(await items(dsh, 'asks'))).toContain('scripted and cannot do that')
  expect(await card(dsh, 'poem')).toMatchObject({ status: 'waiting' })

  await stop()
  await expect(dsh.get('health')).rejects.toThrow('fetch failed')
})

test('a bad flag, a busy port or a home with real work stops the launcher with a reason', async ({ home, model }) => {
  const refusal = (...args) => {
    const { status, stderr } = spawnSync(process.execPath, [...START, '--home', home, ...args], {
      env,
      encoding: 'utf8',
    })
    expect(status).toBe(1)
    return stderr
  }
  const busyPort = new URL(model.url).port
  await mkdir(join(home, 'squad'))

  expect(refusal('--prot=1')).toMatch(/Unknown option '--prot'.*Usage: npm start/s)
  expect(refusal('--port=70000')).toContain('--port takes a whole number from 0 to 65535')
  expect(refusal('--port', busyPort)).toContain(`Port ${busyPort} is in use`)
  expect(refusal('--port=0')).toContain('has been used with a real model')
})
