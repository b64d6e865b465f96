import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, gate, httpError, NO_MODEL_RETRIES, say, test } from '../harness/fixtures.ts'

const turnEndings = async (dsh, chat) => (await dsh.history(chat, 'turn/end')).map(({ data }) => data.reason.kind)

test.use({ dshOptions: { patches: [NO_MODEL_RETRIES] } })

test('a plain chat runs a tool and shows the answer', async ({ dsh, model, page }) => {
  const folder = await dsh.project('notes')
  model.script(({ toolResults }) =>
    toolResults.length > 0 ? say('The note is written.') : call('write', { file_path: 'note.txt', content: 'hello' }),
  )
  await dsh.addWorkspace(folder)

  await page.goto(dsh.url)
  await page.locator('textarea:not([readonly]):enabled').fill('Write a note')
  await page.keyboard.press('Enter')

  await expect(page.getByText('The note is written.')).toBeVisible()
  expect(await readFile(join(folder, 'note.txt'), 'utf8')).toBe('hello')
  expect(model.requests.map(({ toolResults }) => toolResults.map(({ name }) => name))).toEqual([[], ['write']])
})

test('a model error, a broken stream and Stop each end their turn', async ({ dsh, model }) => {
  const chat = await dsh.newChat(await dsh.project('notes'))
  const replies = [httpError(500), { text: 'Half a', breaks: true }, { text: 'Thinking', holdUntil: gate() }]
  model.script(() => replies.shift())

  await dsh.prompt(chat, 'one')
  await expect.poll(() => turnEndings(dsh, chat)).toEqual(['error'])
  await dsh.prompt(chat, 'two')
  await expect.poll(() => turnEndings(dsh, chat)).toEqual(['error', 'error'])
  await dsh.prompt(chat, 'three')
  await expect.poll(() => model.requests.length).toBe(3)
  await dsh.cancel(chat)

  await expect.poll(() => turnEndings(dsh, chat)).toEqual(['error', 'error', 'aborted'])
  await expect.poll(() => model.requests[2].signal.aborted).toBe(true)
})

test('the shifted clock outlasts a plugin reload and a crash', async ({ dsh }) => {
  const day = 24 * 60 * 60 * 1000
  const chat = await dsh.newChat(await dsh.project('notes'))
  const daysAhead = async () => {
    await dsh.slash(chat, '/goal')
    return Math.round(((await dsh.history(chat, 'command/run')).at(-1).time - Date.now()) / day)
  }

  await dsh.advanceClock(2 * day)
  await dsh.reloadPlugin()
  expect(await daysAhead()).toBe(2)
  expect(await dsh.get('health')).toMatchObject({ ok: true })

  await dsh.prompt(chat, 'Remember this chat')
  await expect.poll(() => turnEndings(dsh, chat)).toEqual(['completed'])
  await dsh.advanceClock(day)
  await dsh.restart('SIGKILL')
  expect(await daysAhead()).toBe(3)
})
