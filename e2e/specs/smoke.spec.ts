import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { chromium } from '@playwright/test'
import { findChromium } from '../harness/chromium.ts'
import { expect, test } from '../harness/fixtures.ts'
import { dshPlugin } from '../harness/install.ts'
import { CHAT } from '../harness/smoke-driver.ts'
import { TestSquad } from '../harness/squad.ts'

// `npm run smoke` runs this on any DSH, so it may use neither DSH's own API nor the scripted model's protocol.

const driver = { id: 'smoke-driver', name: new URL('../harness/smoke-driver.ts', import.meta.url).href }
test.use({ dshOptions: { patches: [{ insert: [driver] }] } })

async function drive(dsh, action, of) {
  const response = await fetch(`${dsh.url}/smoke/${action}?${new URLSearchParams({ of })}`, { headers: dsh.headers })
  const body = await response.text()
  expect(response.status, body).toBe(200)
  return body
}

/** The address that DSH printed. Where DSH has a login, visiting it sets the cookie. */
const entryOf = (dsh) => dsh.output.match(new RegExp(`https?://\\S+:${dsh.port}\\S*`, 'g')).at(-1)

async function signIn(dsh) {
  const { headers } = await fetch(entryOf(dsh), { redirect: 'manual' })
  const cookies = headers.getSetCookie().map((cookie) => cookie.split(';')[0])
  dsh.headers = cookies.length > 0 ? { cookie: cookies.join('; ') } : {}
}

test('Squad runs a campaign on this DSH, survives a restart, and leaves its chats readable', async ({ dsh, model }) => {
  const folder = await dsh.project('smoke')
  const squad = new TestSquad(dsh, model, { name: 'smoke', folder, chat: CHAT })
  const untilTold = (text) => expect.poll(() => drive(dsh, 'read', CHAT)).toContain(text)
  await signIn(dsh)

  await test.step('nothing that Squad needs is missing', async () => {
    expect((await dsh.get('health')).problems).toEqual([])
  })

  await test.step('the routes refuse another site, and whoever has not signed in', async () => {
    const refused = [{ ...dsh.headers, origin: 'http://other.example' }, ...(dsh.headers.cookie ? [{}] : [])]
    for (const headers of refused)
      expect([401, 403]).toContain((await fetch(dsh.routeUrl('squads'), { headers })).status)
  })

  await test.step('a chat starts a squad, whose workers write files that pass their checks', async () => {
    await drive(dsh, 'start', folder)
    await untilTold('Wrote 3.txt.')
    for (const id of [1, 2, 3]) expect(await squad.until(id, 'done')).toMatchObject({ evidence: 'passed' })
    expect((await readdir(folder)).toSorted()).toEqual(['1.txt', '2.txt', '3.txt'])
    // The ninth is the orchestrator's answer to the news, which is in its log before that request ends.
    await expect.poll(async () => (await squad.get('spend')).total.requests).toBeGreaterThanOrEqual(9)
  })

  await test.step('after a restart a worker and the orchestrator are woken', async () => {
    await dsh.restart()
    await signIn(dsh)
    await squad.create({ title: 'Write file 4', assignee: 'ann' })
    await untilTold('Wrote 4.txt.')
    expect((await dsh.get('health')).problems).toEqual([])
  })

  await test.step('with Squad removed, DSH reads every chat', async () => {
    const workers = await squad.roster()
    await dsh.stop()
    await dshPlugin(dsh.home, 'remove', 'dsh-squad')
    await dsh.start()
    await signIn(dsh)
    await expect(dsh.get('health')).rejects.toThrow()
    await untilTold('Wrote 4.txt.')
    for (const { session_id } of workers) expect(await drive(dsh, 'read', session_id)).toContain('squad_report')
  })
  expect(model.requests).toEqual([])
})

test.describe(() => {
  test.skip(!findChromium() && !existsSync(chromium.executablePath()), 'There is no Chromium.')

  test("Squad's panel opens in this DSH's page", async ({ dsh, page }) => {
    await signIn(dsh)
    await drive(dsh, 'start', await dsh.project('smoke'))
    await page.goto(entryOf(dsh))
    // A first-run dialog may cover the button.
    await page.locator('#squad-entry').dispatchEvent('click')
    await expect(page.locator('[data-squad-size]')).toContainText('3 of 3 done')
  })
})
