import { afterEach, beforeEach, expect, test } from 'vitest'
import { updateSquad } from '../../engine/writes.ts'
import { takeDigest } from '../../orchestrator/digest.ts'
import { notify } from '../../orchestrator/notices.ts'
import { openCrew } from '../../tests/crew.ts'
import { World } from '../../tests/world.ts'
import { messages } from '../index.ts'

let world

beforeEach(async () => {
  world = new World()
  world.extras = [messages]
  world.boot()
  await world.run('start', {})
  await world.run('spawn', { name: 'ada', project: world.folder })
})
afterEach(() => world.close())

const send = (to, text) => world.run('message', { to, text })
const states = () => world.rows('SELECT state FROM messages').map(({ state }) => state)

test('a mailbox holds twenty messages, each once, until its worker is closed', async () => {
  for (let count = 0; count < 20; count++) expect(await send('ada', `Message ${count}`)).toBe(true)
  expect(await send('ada', 'Message 0')).toBe(true)
  expect(await send('ada', 'One more')).toBe(false)
  await world.run('close', { name: 'ada' })
  await world.run('spawn', { name: 'ada', project: world.folder })
  world.engine.ticker.tick()
  expect(states()).toEqual(Array(20).fill('closed'))
})

test('a crowded digest leaves out news, and no message', async () => {
  expect(await send('orchestrator', 'There is none yet')).toBe(false)
  world.engine.transact(1, (tx) => {
    updateSquad(tx, { orchestrator_session: 'chat', paused_by: 'person' })
    for (let count = 0; count < 150; count++) notify(tx, { text: `News ${count}` })
  })
  for (const letter of 'abcdef') await send('orchestrator', letter.repeat(2_000))
  const digests = ['first', 'second'].map((carrier) => world.engine.transact(1, (tx) => takeDigest(tx, carrier)))
  expect(digests[0]).toContain('50 more are not shown')
  expect(
    digests
      .join('\n')
      .match(/^(.)\1{1999}$/gm)
      .map(([letter]) => letter),
  ).toEqual([...'abcdef'])
})

test('a worker is warned that its own report drops a message to the orchestrator about that task', async () => {
  const crew = await openCrew()
  await crew.tool('assign', { name: 'ann', task: 'Port it' })
  const result = await crew.tool('message', { to: 'orchestrator', text: 'The API is odd', task: 1 }, 'ann')
  expect(result).toMatch(/dropped if #1 ends.*in your report/)
})
