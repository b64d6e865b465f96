import { readFile } from 'node:fs/promises'
import { expect, gate, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'

const AGENT_FILE = `---
name: mender
description: Use this agent when a build breaks. Examples:\\n\\n<example>Context: red CI
user: "Fix it"
</example>
tools: Read, Edit, Bash, Teleport
model: opus
color: red
---

You mend builds.
`

test('the person shapes a persona, gives it to a worker and keeps the team, all in the panel', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  const held = gate()
  model.script(async ({ worker, task }) => {
    if (task?.title === 'Long job') await held
    return worker ? report('Done.') : say('OK.')
  })
  const nextRequest = async (assignee) => {
    const [id] = await squad.create({ title: 'Work', assignee })
    await squad.until(id, 'done')
    return model.requestsOf(assignee).at(-1)
  }
  const panel = await openPanel(page, dsh.url, 'dock')
  const form = page.getByRole('dialog').locator('form')
  const item = (name) => panel.root.getByRole('listitem', { name, exact: true })
  const pick = async (field, option) => {
    await form.getByRole('combobox', { name: field }).click()
    await page.getByRole('option', { name: option }).click()
  }
  const submit = async (label) => {
    await panel.expectAccessible()
    await panel.button(label, form).click()
    await expect(form).toBeHidden()
  }

  await test.step('a persona is set from the lane, in the dock', async () => {
    await panel.choose(panel.button('Actions for ada'), 'Persona', 'auditor')
    await expect(panel.lane('ada')).toContainText('Read-only · auditor')
    const { system, tools } = await nextRequest('ada')
    expect(system).toContain('You are an auditor.')
    expect(tools).not.toContain('bash')
  })

  await test.step('a copy is edited, previewed, and in the next request', async () => {
    await panel.button('Expand').click()
    await panel.root.getByRole('tab', { name: 'Roster' }).click()
    await panel.button('Personas').click()
    await panel.button('Copy', item('reviewer')).click()
    await form.getByLabel('Name').fill('critic')
    await submit('Save')

    await panel.button('Workers').click()
    await panel.button('Add worker').click()
    await form.getByLabel('Name').fill('ben')
    await pick('Persona', 'critic')
    await expect(form.getByRole('combobox', { name: 'Access' })).toHaveText('Read-only')
    await submit('Add worker')

    await panel.button('Personas').click()
    await panel.button('Edit', item('critic')).click()
    await form.getByLabel('Instructions').fill('Judge <b>{{harshly}}</b>.\n\t要严格。')
    await pick('Tools', 'Only these')
    await form.getByRole('checkbox', { name: 'web_search' }).uncheck()
    await submit('Save')
    const { system, tools } = await nextRequest('ben')
    expect(system).toContain('Judge <b>{{harshly}}</b>.\n\t要严格。')
    expect([tools.includes('grep'), tools.includes('web_search')]).toEqual([true, false])

    await panel.button('Workers').click()
    await panel.choose(panel.button('Actions for ben'), 'Preview')
    expect(await form.locator('pre').textContent()).toBe(system)
    await submit('Close')
  })

  await test.step('an import lists what it leaves out, and is read-only until the person says otherwise', async () => {
    await panel.button('Personas').click()
    await panel.root.locator('input[type=file]').setInputFiles([
      { name: 'mender.md', mimeType: 'text/markdown', buffer: Buffer.from(AGENT_FILE) },
      { name: 'wide.md', mimeType: 'text/markdown', buffer: Buffer.from(AGENT_FILE, 'utf16le') },
    ])
    await expect(form.getByRole('listitem', { name: 'mender.md' })).toContainText(
      /Read-only.*Teleport.*edit, bash.*opus.*color/,
    )
    await expect(form.getByRole('listitem', { name: 'wide.md' })).toContainText('not UTF-8')
    await form.getByRole('checkbox').check()
    await expect(form).toContainText('Can change files')
    await submit('Import')

    const downloading = page.waitForEvent('download')
    await panel.choose(panel.button('Actions for mender'), 'Export')
    const download = await downloading
    expect(download.suggestedFilename()).toBe('mender.md')
    expect(await readFile(await download.path(), 'utf8')).toMatch(/access: write\n[^]*\nYou mend builds\.\n$/)
  })

  await test.step('the roster shows work under way, which keeps planner mode off', async () => {
    await panel.button('Workers').click()
    await panel.choose(panel.button('Actions for ada'), 'Edit worker')
    await pick('Persona', 'mender')
    await submit('Save')
    await squad.create({ key: 'long', title: 'Long job', assignee: 'ada' })
    await expect(item('ada')).toContainText(/mender.*working.*Long job.*deepseek.*Spend.*tokens.*Context.*tokens/)
    await panel.expectAccessible()
    const planner = panel.root.getByRole('checkbox', { name: 'Planner mode' })
    await planner.click()
    await expect(page.getByText(/writers hold tasks/)).toBeVisible()
    held.open()
    await squad.until('long', 'done')
    await planner.click()
    await expect(item('ada')).toContainText('Read-only · mender')
  })

  await test.step('a saved team starts with one click', async () => {
    await panel.button('Teams').click()
    await panel.button('Save as team').click()
    await submit('Save')
    await squad.command('close', { name: 'ben' })
    await panel.button('Start', item('crew')).click()
    await expect(item('ben')).toContainText('critic')
  })
})
