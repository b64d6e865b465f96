import { readFile } from 'node:fs/promises'
import { call, expect, hang, report, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { TestSquad } from '../harness/squad.ts'

async function save(panel, item) {
  const download = panel.page.waitForEvent('download')
  await panel.choose(panel.root.getByTitle(/Switch squad|other squads/), 'Import and export', item)
  return { name: (await download).suggestedFilename(), buffer: await readFile(await (await download).path()) }
}

const upload = (dialog, file) => dialog.locator('[type="file"]').setInputFiles({ mimeType: 'text/plain', ...file })

test('tasks are previewed, land in the backlog and start nothing; the CSV holds no formula', async ({
  dsh,
  model,
  page,
}) => {
  const squad = await startSquad(dsh, model, { workers: ['ada'] })
  const panel = await openPanel(page, dsh.url)
  const dialog = page.getByRole('dialog', { name: 'Import tasks' })
  const open = () => panel.choose(panel.root.getByTitle(/Switch squad/), 'Import and export', 'Import tasks')

  await open()
  await dialog.getByRole('textbox').fill('Title,Priority\nOne, two,Low')
  await expect(dialog.getByRole('alert')).toContainText('Row 2 has 3 cells')
  await expect(panel.button('Import', dialog)).toBeDisabled()
  await dialog.getByRole('textbox').fill('# Week\n- [ ] =HYPERLINK("x")\n- [x] Already done\n- [ ] <b>写文档</b>')
  await expect(dialog.getByRole('listitem')).toHaveText(['=HYPERLINK("x")', '<b>写文档</b>'])
  await expect(dialog).toContainText('1 left out as finished: Already done')
  await panel.expectAccessible()
  expect((await squad.board()).items).toEqual([])
  await panel.button('Import 2 tasks', dialog).click()
  await expect(panel.card(2)).toContainText('Backlog')

  await open()
  const saved = 'Planning;;\r\n;;\r\nSUMMARY;Priority;Assignee\r\nRéparer le café, déjà payé (5 \x80);High;ADA\r\n'
  await upload(dialog, { name: 'excel.csv', buffer: Buffer.from(saved, 'latin1') })
  await expect(dialog.getByRole('combobox', { name: 'Encoding' })).toHaveText('windows-1252')
  await panel.button('Import 1 task', dialog).click()
  await expect(panel.card(3, 'ada')).toContainText('Réparer le café, déjà payé (5 €)')
  expect((await squad.board()).counts.backlog).toBe(3)
  expect(model.requests).toEqual([])

  const { name, buffer } = await save(panel, 'Export the board as CSV')
  expect(name).toBe('crew.csv')
  expect(String(buffer)).toMatch(/^\uFEFFID,Key,Title.*\r\n1,,"'=HYPERLINK\(""x""\)"/)
})

test('a working squad imports back whole, runs nothing until allowed, and shares no session', async ({
  dsh,
  model,
  page,
}) => {
  let resumed = false
  model.script(({ worker, task }) => {
    if (!worker) return undefined
    if (task.id === 1 || resumed) return report('All good.')
    return worker === 'ada' ? hang() : call('squad_ask', { question: 'Which colour?' })
  })
  const squad = await startSquad(dsh, model, {
    workers: ['ada', { name: 'ben', access: 'read-only', persona: 'Terse.' }],
  })
  await squad.create(
    { key: 'done', assignee: 'ada', checks: [{ command: 'true' }], labels: ['api'], priority: 'urgent' },
    { key: 'running', assignee: 'ada', blocked_by: ['done'], description: '写得很长。' },
    { key: 'asking', assignee: 'ben' },
    { key: 'next', blocked_by: ['running'] },
  )
  await squad.create(...Array.from({ length: 500 }, (_, index) => ({ title: `Chore ${index}`, status: 'backlog' })))
  await squad.command('schedule', { action: 'task', when: 'every 1h', text: 'Triage' })
  await squad.command('note_create', { text: '发布前先跑测试' })
  await squad.command('task_comment', { id: 4, text: 'Carefully.' })
  await squad.command('limits_set', { squad: { requests: 77 } })
  await squad.command('delegation_set', { depth: 3 })
  await squad.untilAsk({ kind: 'question' })
  await expect.poll(() => model.requestsOf('ada').length).toBe(2)

  const panel = await openPanel(page, dsh.url)
  const file = await save(panel, 'Export the squad as JSON')
  const dialog = page.getByRole('dialog', { name: 'Import a squad' })
  const moved = await dsh.project('moved')
  await panel.choose(panel.root.getByTitle(/Switch squad/), 'Import and export', 'Import a squad')
  await upload(dialog, { name: 'cut.json', buffer: file.buffer.subarray(0, 500) })
  await expect(dialog.getByRole('alert')).toContainText('cut short')
  await upload(dialog, file)
  await expect(dialog).toContainText('crew: 504 tasks and 2 workers')
  await dialog.getByLabel('Folder of crew').fill(moved)
  await panel.expectAccessible()
  await panel.button('Import', dialog).click()
  await expect(panel.root.getByRole('heading', { name: /crew-2/ })).toBeVisible()

  const copy = new TestSquad(dsh, model, { name: 'crew-2', folder: moved, chat: '' })
  const [original, copied] = [JSON.parse(file.buffer), await copy.get('export/squad.json')]
  for (const [table, rows] of Object.entries(original.tables)) {
    // The copy has also recorded its import, and asked about its folder.
    expect(copied.tables[table], table).toHaveLength(rows.length + ({ events: 2, asks: 1 }[table] ?? 0))
  }
  for (const table of ['task_texts', 'task_labels', 'dependencies', 'spend_totals', 'spend_limits']) {
    expect(copied.tables[table], table).toEqual(original.tables[table])
  }
  expect(copied.squad).toEqual({ ...original.squad, name: 'crew-2' })
  expect(await copy.task(1)).toMatchObject({ status: 'done', result: 'All good.', evidence: 'passed', project: moved })
  await copy.until(2, 'backlog', 'stopped')
  expect((await copy.get('notes', { q: '测试' })).items).toHaveLength(1)
  expect((await copy.get('schedules')).items).toMatchObject([{ state: 'paused' }])
  expect(await copy.roster()).toMatchObject([
    { status: 'needs_consent' },
    { status: 'needs_consent', persona: 'Terse.' },
  ])
  for (const session of [squad.chat, ...(await squad.roster()).map(({ session_id }) => session_id)]) {
    expect(JSON.stringify(copied)).not.toContain(session)
  }
  expect(model.requests.filter(({ worker }) => worker)).toHaveLength(3)

  resumed = true
  await copy.answer(await copy.untilAsk({ kind: 'project_consent' }), 'allow')
  await copy.command('task_update', { id: 2, action: 'reopen' })
  await copy.command('resume')
  await copy.until('next', 'done')
  expect((await squad.task(2)).status).toBe('running')
})
