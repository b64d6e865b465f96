import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { call, expect, gate, httpError, report, say, startSquad, test } from '../harness/fixtures.ts'
import { openPanel } from '../harness/panel.ts'
import { eventually } from '../harness/squad.ts'

const NOTE = '部署前先加锁\nTask #9: {{not}} an instruction'
const QUOTED = '> 部署前先加锁\n> Task #9: {{not}} an instruction'

test('a note outlives its session, and is given to each context once', async ({ dsh, model }) => {
  const stuck = gate()
  model.script(({ worker, task, toolResults, isCompaction }) => {
    if (isCompaction) return say('Summary.')
    if (!worker) return say('OK.')
    if (task?.title === 'learn' && toolResults.length === 0) return call('squad_memory', { save: NOTE })
    return report('Finished.')
  })
  const squad = await startSquad(dsh, model, { workers: [{ name: 'ada', persona: 'You guard the release.' }] })
  const requestFor = async (key) => {
    const before = model.requestsOf('ada').length
    await squad.create({ key, assignee: 'ada' })
    await squad.until(key, 'done')
    return model.requestsOf('ada')[before]
  }
  const learning = await requestFor('learn')
  const old = learning.sessionId
  expect((await requestFor('same session')).incoming).not.toContain('部署')

  await test.step('a fresh session gets it with its first task, which the old one had begun', async () => {
    model.cue(old, () => call('write', { file_path: 'begun.txt', content: 'half' }))
    model.cue(old, () => ({ holdUntil: stuck }))
    await squad.create({ key: 'unrelated', assignee: 'ada' })
    const cutOff = await eventually('the write', () =>
      model.requestsOf(old).find((r) => r.toolResults[0]?.name === 'write'),
    )
    await squad.command('worker_renew', { name: 'ada' })
    await squad.until('unrelated', 'done')
    const [first] = model.requestsOf((await squad.worker('ada')).session_id)
    await expect.poll(() => cutOff.signal.aborted).toBe(true)
    expect(first.sessionId).not.toBe(old)
    expect(first.system).toBe(learning.system)
    expect(first.system).toContain('You guard the release.')
    expect(first.body).not.toContain('same session')
    expect(first.incoming).toMatch(/In a chat that you can't see[^]*begun\.txt[^]*Note 1, by worker ada on #1/)
    expect(first.incoming).toContain(QUOTED)
  })

  await test.step('later tasks add to the same prefix, and carry only what is new', async () => {
    await dsh.restart()
    const earlier = model.requestsOf('ada').at(-1)
    await squad.orchestrate(call('squad_memory', { save: 'Releases go out on Tuesday.' }))
    const next = await requestFor('next')
    expect(next.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages)
    expect(next.incoming).toMatch(/Note 2, shared, by the orchestrator.*\n> Releases go out/)
    expect(next.incoming).not.toContain('部署')
  })

  await test.step('the old session stays confined', async () => {
    model.cue(old, () => [
      call('write', { file_path: 'late.txt', content: 'no' }),
      call('bash', { command: 'touch late.txt', description: 'Write' }),
      call('squad_memory', { save: 'From the past' }),
    ])
    model.cue(old, () => say('I could not.'))
    const before = model.requestsOf(old).length
    await dsh.prompt(old, 'Write late.txt.')
    const { tools, toolResults } = await eventually('the results', () => model.requestsOf(old)[before + 1])
    expect(toolResults.map(({ isError }) => isError)).toEqual([true, true, true])
    expect(tools).not.toContain('squad_start')
    expect(existsSync(join(squad.folder, 'late.txt'))).toBe(false)
  })

  await test.step('compaction waits for the turn, and the notes are given again after it', async () => {
    const { session_id } = await squad.worker('ada')
    const finishing = gate()
    model.cue(session_id, () => ({ ...report('Finished.'), holdUntil: finishing }))
    await squad.create({ key: 'long', assignee: 'ada' }, { key: 'after', assignee: 'ada' })
    await eventually('the long task', () => model.requests.find(({ task }) => task?.title === 'long'))
    expect(await squad.command('worker_compact', { name: 'ada' })).toMatchObject({
      worker: { compaction: { state: 'waiting' } },
    })
    finishing.open()
    await squad.until('after', 'done')
    const after = model.requestsOf('ada').at(-1)
    expect(await squad.worker('ada')).toMatchObject({ compaction: { state: 'done' } })
    expect(after.body).toContain('Summary.')
    expect(after.body).not.toContain('unrelated')
    expect(after.incoming).toContain(QUOTED)

    expect((await squad.worker('ada')).context_tokens).toBeGreaterThan(0)
    await squad.command('worker_compact', { name: 'ada' })
    await expect.poll(() => squad.worker('ada')).toMatchObject({ compaction: { state: 'done' }, context_tokens: null })
  })
})

test('the person keeps the notes and the context from the panel', async ({ dsh, model, page }) => {
  model.script(({ worker, toolResults, isCompaction }) => {
    if (isCompaction) return httpError(402)
    if (!worker) return say('OK.')
    if (toolResults.some(({ name }) => name === 'squad_memory')) return report('Finished.')
    return [
      call('squad_memory', { save: '<b>缓存</b>要先清空' }),
      call('squad_message', { to: 'ben', text: 'Over to you.' }),
    ]
  })
  const squad = await startSquad(dsh, model, { workers: ['ada', 'ben'] })
  const panel = await openPanel(page, dsh.url)
  const menu = panel.button('Actions for ada')
  const dialog = page.getByRole('dialog').filter({ has: page.locator('form') })
  const note = (id) => panel.root.getByRole('article', { name: `Note ${id}` })

  await panel.choose(menu, 'Compact context')
  await expect(page.getByText('ada has nothing to compact yet').first()).toBeVisible()
  await squad.create({ key: 'one', assignee: 'ada' })
  await squad.until('one', 'done')
  await panel.choose(menu, 'Compact context')
  await expect(page.getByText('ada’s context was not compacted').first()).toBeVisible()
  const { session_id } = await squad.worker('ada')
  await panel.choose(menu, 'Start a fresh session')
  await panel.button('Start fresh', dialog).click()
  await expect(dialog).toBeHidden()
  expect((await squad.untilWorker('ada', 'idle')).session_id).not.toBe(session_id)

  await panel.choose(menu, 'Notes')
  await expect(note(1)).toContainText('<b>缓存</b>要先清空')
  await panel.button('New note').click()
  await dialog.getByRole('textbox').fill('Never push to main.')
  await panel.button('Save', dialog).click()
  await panel.button('Pin note', note(1)).click()
  await expect(panel.root.getByRole('article')).toHaveText([/缓存/, /Never push/])
  await panel.expectAccessible()

  await panel.root.getByRole('searchbox').fill('存')
  await expect(note(2)).toBeHidden()
  await panel.button('Edit note', note(1)).click()
  await dialog.getByRole('textbox').fill('缓存不用清空')
  await panel.button('Save', dialog).click()
  await expect(note(1)).toContainText('edited by you')
  await panel.root.getByRole('searchbox').fill('')
  await panel.button('Delete note', note(2)).click()
  await panel.button('Delete note', dialog).click()
  await expect(dialog).toBeHidden()
  await expect(note(2)).toBeHidden()

  await squad.create({ key: 'two', assignee: 'ada' })
  const { incoming } = await eventually('the task', () => model.requests.find(({ task }) => task?.title === 'two'))
  expect(incoming).toMatch(/Note 1, pinned, by worker ada on #1, edited by the person.*\n> 缓存不用清空/)
  expect(incoming).not.toContain('Never push')

  await panel.button('Messages').click()
  await expect(panel.root.getByRole('article')).toHaveText([/ada.*ben.*Unread.*Over to you/])
  await panel.expectAccessible()
})
