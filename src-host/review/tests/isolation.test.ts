import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openShop } from './shop.ts'

const it = test.skipIf(process.platform === 'win32')

async function openIsolated(rules) {
  const shop = await openShop()
  await shop.person('project', { project: shop.project, isolate: true, ...rules })
  return shop
}

async function deliver(shop, file) {
  await shop.create({ assignee: 'cy', title: `Write ${file}` })
  shop.write('cy', file)
  await shop.report('cy')
}

it("a reader is sent to files that have the person's latest commit", async () => {
  const shop = await openIsolated()
  await deliver(shop, 'accepted')
  shop.git('merge', '--quiet', 'squad-crew/accepted')
  shop.commit('later', 'mine')
  await shop.create({ assignee: 'eve' })
  const [, folder] = /all accepted work in (.*)\.$/m.exec(shop.lastRead('eve'))
  expect(['accepted', 'later'].filter((file) => !existsSync(join(folder, file)))).toEqual([])
})

it('a writer is told which committed changes its checkout lacks', async () => {
  const shop = await openIsolated()
  await deliver(shop, 'accepted')
  shop.commit('later', 'mine')
  await shop.create({ assignee: 'cy' })
  expect(shop.lastRead('cy')).toMatch(/lacks .*: later\./)
})

it('a set-up that fails is run again, even on dependencies that it once installed', async () => {
  const setup = 'rm -f installed; ! grep -qs broken package.json && touch installed'
  const shop = await openIsolated({ setup })
  await shop.create({ assignee: 'cy' })
  shop.write('cy', 'package.json', 'broken')
  await shop.person('task_update', { id: 1, action: 'park' })
  await shop.person('task_update', { id: 1, action: 'reopen' })
  expect(shop.lastRead('cy')).toContain('set-up command failed')
  await shop.person('task_update', { id: 1, action: 'cancel' })

  await shop.create({ assignee: 'cy', checks: [{ command: 'test -e installed' }] })
  await shop.report('cy')
  expect(shop.task(2).status).toBe('done')
})

it('work that is accepted unchecked is merged as it is now, not as it was last checked', async () => {
  const shop = await openIsolated()
  await shop.create({ assignee: 'cy', checks: [{ command: 'grep -q right answer' }] })
  shop.write('cy', 'answer', 'wrong')
  await shop.report('cy')
  shop.write('cy', 'answer', 'right')
  const [present, away] = ['.git', 'away'].map((name) => join(shop.project, name))
  renameSync(present, away)
  await shop.report('cy')
  while (shop.asks().length === 0) await shop.pass(5_000).then(shop.rest)
  renameSync(away, present)

  await shop.answer('override')
  expect(shop.git('show', 'squad-crew/accepted:answer')).toBe('right')
})
