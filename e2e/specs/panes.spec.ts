import { bash, call, eventually, expect, gate, hang, httpError, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

const paneOf = (panel, name) => panel.root.getByRole('region', { name: new RegExp(`^Pane \\d: ${name}$`) })
const paneNames = (panel) =>
  panel.root.getByRole('region', { name: /^Pane/ }).evaluateAll((panes) => panes.map((pane) => pane.ariaLabel))

async function send(pane, text, key = 'Enter') {
  await pane.getByRole('textbox').fill(text)
  await pane.getByRole('textbox').press(key)
}

test('panes stream side by side, and the person sends, steers and stops in them', async ({ dsh, model, page }) => {
  const squad = await startSquad(dsh, model, { workers: ['ada', 'ben'] })
  const ada = (await squad.worker('ada')).session_id
  const streams = []
  page.on('request', (request) => request.url().includes('/plugin/squad/events') && streams.push(request))
  const panel = await openPanel(page, dsh.url)
  await panel.show('Chats')
  const [lead, worker] = [paneOf(panel, 'Orchestrator'), paneOf(panel, 'ada')]
  await expect(worker).toContainText('No messages yet')

  const [leadDone, stepDone] = [gate(), gate()]
  await test.step('two replies stream at once', async () => {
    model.cue(squad.chat, () => ({ text: 'Planning **the** <img src=x> work', wordMs: 10, holdUntil: leadDone }))
    model.cue(ada, () => [{ text: 'Looking around', holdUntil: stepDone }, bash('echo found-$((6*7))')])
    await send(lead, 'Plan it')
    await send(worker, 'What is here?')
    await expect(lead.getByRole('log')).toContainText('Planning the <img src=x> work')
    await expect(worker.getByRole('log')).toContainText('Looking around')
    await expect(worker.getByRole('textbox')).toHaveValue('')
    const [typed] = await dsh.history(ada, 'user/message')
    expect(typed.data.source).toMatchObject({ kind: 'user', clientTimeZone: expect.any(String) })
    expect(await squad.worker('ada')).toMatchObject({ status: 'chatting' })
  })

  await test.step('a steer joins the turn, and a plain message waits for its end', async () => {
    await send(worker, 'Afterwards, rest')
    await worker.getByRole('textbox').fill('Only the tests')
    await panel.button('Steer', worker).click()
    await expect(worker.getByText('Not read yet')).toHaveCount(2)
    await panel.expectAccessible()
    model.cue(ada, () => say('Tests only, then.'))
    model.cue(ada, () => hang('Resting'))
    stepDone.open()
    await expect(worker.getByRole('log')).toContainText('Resting')
    const [, steered, queued] = model.requestsOf(ada)
    expect(steered.incoming).toContain('Only the tests')
    expect(steered.incoming).not.toContain('Afterwards')
    expect(queued.incoming).toContain('Afterwards, rest')
    await panel.button('Bash', worker).click()
    await expect(worker.getByRole('group', { name: 'Bash' })).toContainText('found-42')
  })

  await test.step('hiding cancels nothing, and Stop ends only its own turn', async () => {
    await lead.getByRole('textbox').fill('A draft for the orchestrator')
    await worker.getByRole('textbox').fill('A draft for ada')
    await panel.choose(panel.button('Pane menu for Orchestrator'), 'Hide')
    await panel.button('Stop', worker).click()
    await expect(worker.getByRole('log')).toContainText('Stopped')
    await expect.poll(() => model.requestsOf(ada).at(-1).signal.aborted).toBe(true)
    expect(model.requestsOf(squad.chat)[0].signal.aborted).toBe(false)
    await panel.choose(panel.button('Choose a chat'), 'Orchestrator')
    await expect(lead.getByRole('textbox')).toHaveValue('A draft for the orchestrator')
    await expect(lead.getByRole('log')).toContainText('Planning the')
    leadDone.open()
    await expect(lead.getByRole('status')).toContainText('Orchestrator: Planning')
    await expect(lead.getByRole('log').getByText('Planning')).toHaveCount(1)
  })

  await test.step('a chat chosen twice changes places, and the layout is remembered', async () => {
    await panel.button('4 panes').click()
    await panel.choose(panel.button('ben'), 'ada')
    const layout = ['Pane 1: Orchestrator', 'Pane 2: ben', 'Pane 3: ada', 'Pane 4: Empty pane']
    await expect.poll(() => paneNames(panel)).toEqual(layout)
    expect(streams).toHaveLength(1)
    await openPanel(page, dsh.url)
    await expect.poll(() => paneNames(panel)).toEqual(layout)
    await expect(worker.getByRole('textbox')).toHaveValue('A draft for ada')
    await panel.expectAccessible()
  })

  await test.step('a message that cannot be sent is kept, and goes after a restart', async () => {
    await dsh.stop()
    await worker.getByRole('textbox').press('Enter')
    await expect(worker.getByRole('alert')).toContainText('DSH can’t be reached')
    await expect(worker.getByRole('textbox')).toHaveValue('A draft for ada')
    await dsh.start()
    model.cue(ada, () => say('Back again.'))
    await worker.getByRole('textbox').press('Enter')
    await expect(worker.getByRole('log')).toContainText('Back again.')
    await expect(worker.getByRole('log').getByText('What is here?')).toHaveCount(1)
  })

  await test.step('the link opens DSH’s own chat', async () => {
    await panel.button('Open the full chat', worker).click()
    await expect(page.locator('[data-slot="conversation"]')).toContainText('Back again.')
    await expect.poll(() => paneNames(panel)).toHaveLength(1)
  })
})

test('a pane shows any chat and its subagents, keeps its place, and allows only what DSH does', async ({
  dsh,
  model,
  page,
}) => {
  await startSquad(dsh, model)
  const chat = await dsh.newChat(await dsh.project('notes'))
  await dsh.rpc('session.rename', { sessionId: chat, title: 'Reading list' })
  const steps = Array.from({ length: 45 }, (_, index) => call('glob', { pattern: `chapter-${index}` }))
  const helper = (description, run_in_background) =>
    call('subagent', { description, prompt: `Please ${description}`, run_in_background })
  model.script(({ incoming }) => say(/Please|helper/.test(incoming) ? `Heard: ${incoming.slice(0, 20)}` : 'OK.'))
  model.cue(chat, () => steps)
  model.cue(chat, () => [helper('count pages', false), helper('keep watch', true)])
  await dsh.prompt(chat, 'The very first words')
  await eventually('both subagents', () => new Set(model.requests.map(({ sessionId }) => sessionId)).size === 3)

  const panel = await openPanel(page, dsh.url)
  await panel.show('Chats')
  await panel.choose(panel.button('Choose a chat'), 'Another chat')
  await page.getByRole('searchbox').fill('notes')
  await panel.expectAccessible()
  await page.getByRole('dialog').getByRole('button', { name: 'Reading list' }).click()
  const pane = paneOf(panel, 'Reading list')
  const log = pane.getByRole('log')

  await test.step('earlier messages load, and the place is kept', async () => {
    await expect(log.getByText('keep watch', { exact: true })).toBeInViewport()
    await expect(log).not.toContainText('The very first words')
    await panel.button('Show earlier messages').scrollIntoViewIfNeeded()
    await expect(panel.button('Go to the latest message')).toBeVisible()
    await panel.button('Show earlier messages').click()
    await expect(log).toContainText('The very first words')
    await log.getByText('The very first words').scrollIntoViewIfNeeded()
    await log.evaluate((element) => new Promise((resolve) => requestAnimationFrame(() => resolve(element.scrollTop))))
    await panel.show('Board')
    model.cue(chat, () => httpError(400, 'No such model'), 'One more thing')
    await dsh.prompt(chat, 'One more thing')
    await panel.show('Chats')
    await expect(log).toContainText('No such model')
    await expect(log.getByText('The very first words')).toBeInViewport()
    await panel.button('Go to the latest message').click()
    await expect(log.getByText('One more thing')).toBeInViewport()
  })

  await test.step('subagents open from their parent’s menu', async () => {
    await panel.choose(panel.button('Pane menu for Reading list'), 'count pages')
    const finished = paneOf(panel, 'count pages')
    await expect(finished).toContainText('Subagent of Reading list')
    await expect(finished).toContainText('This chat takes no messages here.')
    await panel.choose(panel.button('Pane menu for Reading list'), 'keep watch')
    const watching = paneOf(panel, 'keep watch')
    await send(watching, 'Hello, helper')
    await expect(watching.getByRole('log')).toContainText('Heard: Hello, helper')
    await panel.button('Open the full chat', watching).click()
    await expect(page.locator('[data-slot="conversation"]')).toContainText('Heard: Hello, helper')
  })

  await test.step('the routes refuse what DSH would', async () => {
    const oneShot = model.requests.find(({ incoming }) => incoming.startsWith('Please count pages')).sessionId
    const refusals = [
      [{ session: oneShot, text: 'Again' }, 'forbidden'],
      [{ session: 'no-such-chat', text: 'Hello' }, 'not_found'],
      [{ session: chat, text: ' ' }, 'invalid_input'],
      [{ session: chat, text: 'x'.repeat(102_401) }, 'invalid_input'],
      [{ session: chat, text: 'Hello', time_zone: 'Nowhere' }, 'conflict'],
    ]
    for (const [input, code] of refusals) await expect(dsh.command('chat_send', input)).rejects.toMatchObject({ code })
    await expect(dsh.get('chats/no-such-chat')).rejects.toMatchObject({ code: 'not_found' })
  })
})
