import { globSync } from 'node:fs'
import { expect, test } from 'vitest'
import { summaryOf } from '../dossier.ts'
import { reviewQuery } from '../queries.ts'
import { openShop } from './shop.ts'

test('the diff of a task that was dragged holds the edits of both its workers', async () => {
  const shop = await openShop()
  await shop.create({ assignee: 'cy', review: 'person' })
  shop.write('cy', 'first')
  await shop.person('task_update', { id: 1, action: 'assign', assignee: 'di' })
  shop.write('di', 'second')
  await shop.report('di')
  expect(shop.changed(1)).toEqual(['first', 'second'])
})

test('the diff of rejected work leaves out what others changed while it was in review', async () => {
  const shop = await openShop()
  await shop.create({ assignee: 'cy', review: 'person' })
  shop.write('cy', 'first')
  await shop.report('cy')
  shop.write('di', 'other')
  await shop.answer('Add a second file.')
  shop.write('cy', 'second')
  await shop.report('cy')
  expect(shop.changed(1)).toEqual(['first', 'second'])
})

test("the diff of a mission holds its helpers' edits", async () => {
  const shop = await openShop()
  await shop.tool('plan', { action: 'mission', assignee: 'cy', objective: 'Build it', review: 'person' })
  await shop.tool('plan', { action: 'draft', tasks: [{ title: 'Build', do: 'delegate' }] }, 'cy')
  await shop.tool('plan', { action: 'authorise', revision: 2 }, 'cy')
  await shop.endTurn('cy')
  shop.write('cy-helper-2', 'module')
  await shop.report('cy-helper-2')
  await shop.tool('plan', { action: 'verify', accept: [2] }, 'cy')
  await shop.report('cy')
  expect(shop.changed(1)).toEqual(['module'])
})

test('a reviewer is not told that nothing changed when Squad could not look', async () => {
  const shop = await openShop()
  await shop.create({ assignee: 'cy' })
  shop.write('cy', 'first')
  await shop.person('task_update', { id: 1, action: 'edit', review: 'eve' })
  await shop.report('cy')
  expect(shop.brief(2)).toContain('no diff')
})

test.each([
  ['is closed', (shop) => shop.person('close', { name: 'eve' })],
  ['is taken off it', (shop) => shop.tool('task_update', { id: 2, action: 'assign', assignee: 'cy' })],
])('a review passes to the person when its reviewer %s', async (_case, lose) => {
  const shop = await openShop()
  await shop.person('close', { name: 'di' })
  await shop.create({ assignee: 'cy', review: 'eve' })
  await shop.report('cy')
  expect(shop.asks()).toEqual([])
  await lose(shop)
  expect(shop.asks()).toMatchObject([{ kind: 'review', task_id: 1 }])
  expect(shop.task(2).status).toBe('cancelled')
})

test('checks that passed on rejected work verify nothing about what replaces it', async () => {
  const shop = await openShop()
  const checks = [{ command: 'exit 0', covers: [1] }]
  await shop.create({ assignee: 'cy', criteria: ['It works'], checks, review: 'person' })
  await shop.report('cy')
  const criteria = async () => (await reviewQuery.run(shop.world.view, { id: 1 })).criteria
  expect(await criteria()).toMatchObject([{ verified: true }])
  await shop.answer('Start again.')
  shop.write('cy', 'second')
  await shop.person('task_update', { id: 1, action: 'complete' })
  expect(await criteria()).toMatchObject([{ verified: false }])
})

test('watching evidence copies no file that it does not rest on', async () => {
  const shop = await openShop()
  await shop.create({ assignee: 'cy', write_scopes: ['答案'], checks: [{ command: 'exit 0' }] })
  await shop.report('cy')
  const stored = () => globSync('snapshots/*/objects/??/*', { cwd: shop.world.folder }).length
  async function edit(file) {
    shop.write('cy', file)
    // One tick queues the sweep, and a later one runs it.
    await shop.rest()
    await shop.pass(60_000).then(shop.rest)
    return summaryOf(shop.world.view, 1).standing
  }
  const before = stored()
  expect(await edit('server.log')).toBe('passed')
  expect(stored()).toBe(before)
  expect(await edit('答案')).toBe('stale')
})
