import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, expect, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel, Panel } from '../harness/panel.ts'

async function openSettings(page, url) {
  await page.goto(url)
  await page.getByRole('button', { name: /^(Settings|设置)$/ }).click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Squad|小队)$/ })
    .click()
  return page.getByRole('dialog')
}

test.describe('settings', () => {
  test.use({ dshOptions: { config: { concurrency: 5 } } })

  test('a saved default applies at once, in every tab, and outlasts a restart', async ({
    dsh,
    model,
    page,
    context,
  }) => {
    const newSquad = async (name) => (await dsh.command('start', { name })).squad.concurrency
    const settings = await openSettings(page, dsh.url)
    const other = await openSettings(await context.newPage(), dsh.url)
    const concurrency = settings.getByLabel('Tasks running at once')
    const save = settings.getByRole('button', { name: 'Save' })
    await expect(concurrency).toHaveValue('5')

    await concurrency.fill('3')
    await save.click()
    await expect(other.getByLabel('Tasks running at once')).toHaveValue('3')
    expect(await newSquad('first')).toBe(3)
    await new Panel(page).expectAccessible()

    await test.step('work under way follows a new value', async () => {
      model.script(({ worker }) =>
        worker ? call('squad_ask', { question: 'Which?', to: 'orchestrator' }) : say('Hm.'),
      )
      model.cue((await startSquad(dsh, model, { workers: ['ada'] })).chat, () => ({ holdUntil: new Promise(() => {}) }))
      await dsh.command('task_create', { tasks: [{ title: 'Ask' }] }, 'crew')
      const audience = async () => (await dsh.get('asks', { squad: 'crew' })).items[0]?.to
      await expect.poll(audience).toBe('orchestrator')
      await settings.getByLabel('Time for the orchestrator to answer').fill('0.01')
      await save.click()
      await expect.poll(audience).toBe('person')
    })

    await test.step('a bad value changes nothing', async () => {
      for (const bad of [{ concurrency: 0 }, { concurrency: 1.5 }, { tick_ms: 10 }]) {
        await expect(dsh.command('settings_save', { model_retries: 7, ...bad })).rejects.toMatchObject({ status: 400 })
      }
      expect((await dsh.get('settings')).items).toContainEqual(
        expect.objectContaining({ name: 'model_retries', value: 2 }),
      )
    })

    await dsh.restart('SIGKILL')
    expect(await newSquad('second')).toBe(3)
    await settings.getByRole('button', { name: 'Reset to 5' }).click()
    await save.click()
    await expect(settings).toContainText('Saved.')
    await dsh.reloadPlugin({ concurrency: 6 })
    expect(await newSquad('third')).toBe(6)
  })
})

test.describe('health', () => {
  test.use({
    dshOptions: {
      config: { stuck_ms: 'soon' },
      patches: ['session-title', 'session-title-llm'].map((id) => ({ id, disabled: true })),
    },
  })

  test('health names builds and what is missing, in Chinese too, and its diagnostic is safe to share', async ({
    dsh,
    model,
    page,
    context,
    browser,
  }) => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write'])
    const squad = await startSquad(dsh, model, { name: 'secret-plan' })
    await squad.create({ title: 'A secret task', status: 'backlog' })
    const { version, build } = await dsh.get('health')
    const panel = await openPanel(page, dsh.url)
    const health = page.getByRole('dialog', { name: 'Health' })
    async function copyDiagnostic() {
      await panel.button('Copy diagnostic', health).click()
      await expect(health).toContainText('Copied.')
      return page.evaluate(() => navigator.clipboard.readText())
    }

    await panel.choose(panel.button('secret-plan'), 'Health')
    await expect(health.getByText(`${version}, build ${build}`)).toHaveCount(2)
    await expect(health.getByRole('alert')).toHaveText([
      "Squad's config is invalid, so the defaults apply: stuck_ms must be of type number.",
      'This DSH has no "sessionTitle" service, so workers\' chats have no titles.',
    ])
    await panel.expectAccessible()
    const diagnostic = await copyDiagnostic()
    expect(JSON.parse(diagnostic)).toMatchObject({
      host: { build },
      panel: { build },
      problems: [{ code: 'bad_config' }, { subject: 'sessionTitle' }],
      squads: [{ tasks: { backlog: 1 } }],
    })
    expect(diagnostic).not.toMatch(/secret/)

    const chinese = await browser.newContext({ locale: 'zh-CN', colorScheme: 'dark' })
    const settings = await openSettings(await chinese.newPage(), dsh.url)
    await expect(settings.getByRole('alert')).toHaveText([
      /^小队的配置有误.*stuck_ms/,
      /^此 DSH 缺少“sessionTitle”服务，因此/,
    ])
    await new Panel(settings.page()).expectAccessible()
    await chinese.close()

    await test.step('with a damaged database', async () => {
      await dsh.stop()
      await writeFile(join(dsh.home, 'squad/squad.db'), 'Not a database at all.'.repeat(100))
      await dsh.start()
      await openPanel(page, dsh.url)
      await panel.button('Health').click()
      await expect(health).toContainText(dsh.home)
      const afterwards = await copyDiagnostic()
      expect(afterwards).toContain('damaged_database')
      expect(afterwards).not.toContain(dsh.home)
    })
  })
})
