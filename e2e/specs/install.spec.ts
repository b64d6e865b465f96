import { cp, readFile, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { expect, test } from '../harness/fixtures.ts'
import { dshPlugin, packFolder } from '../harness/install.ts'
import { keepDatabase } from '../harness/keep-database.ts'
import { REPO, TEMPLATE_HOME } from '../harness/paths.ts'
import { tour } from '../harness/tour.ts'

const readJson = async (path) => JSON.parse(await readFile(path, 'utf8'))
const resolveIn = (home, file) => createRequire(join(home, 'profiles/web/package.json')).resolve(`dsh-squad/${file}`)

/** The installed Squad under a higher version number. */
async function packNextVersion(dsh) {
  const folder = await dsh.project('next-version')
  await cp(dirname(resolveIn(dsh.home, 'package.json')), folder, { recursive: true })
  const { scripts: _, ...manifest } = await readJson(join(folder, 'package.json'))
  await writeFile(join(folder, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }))
  return packFolder(folder)
}

test('the package carries its icon, titles and licence, and needs no other package', async () => {
  const manifestFile = resolveIn(TEMPLATE_HOME, 'package.json')
  const manifest = await readJson(manifestFile)
  const shipped = (file) => readFile(join(dirname(manifestFile), file), 'utf8')
  expect(await shipped(manifest.icon)).toMatch(/^<svg/)
  expect(await shipped('LICENSE')).toContain('MIT')
  for (const language of ['en', 'zh']) {
    const { meta } = await readJson(resolveIn(TEMPLATE_HOME, `locale/${language}.json`))
    expect(meta).toEqual({ title: 'Squad', description: expect.stringMatching(/\S/) })
  }
  expect(Object.keys(manifest).filter((field) => /dependencies$/i.test(field))).toEqual(['devDependencies'])
  expect(await shipped('lib/index.js')).not.toMatch(/^import .* from "(?!node:)\W/m)
  // A git install runs `npm install` on this lockfile.
  expect(await readFile(join(REPO, 'package-lock.json'), 'utf8')).not.toContain('@deepseek-ai/')
})

test('after every feature is used, an upgrade keeps the data and removal leaves every chat open', async ({
  dsh,
  model,
}) => {
  test.slow()
  const squad = await tour(dsh, model)
  const sessions = [...new Set(model.requests.map(({ sessionId }) => sessionId))]
  const ROUTES = ['board', 'asks', 'notes', 'messages', 'personas', 'teams', 'plans', 'prices', 'tasks/price/comments']
  const everything = () => Promise.all(ROUTES.map((route) => squad.get(route)))
  const before = await everything()
  await dsh.stop()
  if (process.env.SQUAD_KEEP_DATABASE) keepDatabase(dsh.home)

  await test.step('upgrade', async () => {
    await dshPlugin(dsh.home, 'add', await packNextVersion(dsh))
    expect(await readJson(join(dsh.home, 'profiles/web/node_modules/dsh-squad/package.json'))).toMatchObject({
      version: '99.0.0',
    })
    await dsh.start()
    await expect.poll(everything).toEqual(before)
    await squad.answer(await squad.untilAsk({ question: 'Which colour?' }), 'Teal')
    await squad.until('colour', 'done')
    await dsh.stop()
  })

  await test.step('removal', async () => {
    await dshPlugin(dsh.home, 'remove', 'dsh-squad')
    await dsh.start()
    await expect(dsh.get('health')).rejects.toThrow()
    const { items } = await dsh.rpc('session.list')
    const subagents = items.filter(({ origin }) => origin === 'subagent').map(({ sessionId }) => sessionId)
    // The orchestrator, ann, bob before and after his renewal, a plan's worker, a mission's helper and a subagent.
    expect([subagents.length, sessions.length]).toEqual([1, 7])
    for (const session of sessions) {
      expect(await dsh.history(session, 'assistant/message'), session).not.toEqual([])
      if (subagents.includes(session)) continue
      await dsh.prompt(session, 'Are you still there?')
      await expect.poll(() => model.requestsOf(session).at(-1).incoming).toContain('Are you still there?')
      expect(model.requestsOf(session).at(-1).tools.join()).not.toContain('squad_')
    }
  })
})
