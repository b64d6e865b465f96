import * as fc from 'fast-check'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { getTask } from '../../board/tasks.ts'
import { execute, parseInput } from '../../engine/execute.ts'
import { getWorker } from '../../roster/workers.ts'
import { World } from '../../tests/world.ts'
import { notesQuery } from '../editing.ts'
import { memory } from '../index.ts'
import { recallNotes } from '../recall.ts'

let world

beforeEach(async () => {
  world = new World()
  world.extras = [memory]
  world.boot()
  await world.run('start', {})
  for (const name of ['ada', 'ben']) await world.run('spawn', { name, project: world.folder })
})
afterEach(() => world.close())

async function run(name, input, worker) {
  const command = world.engine.parts('commands').find((candidate) => candidate.name === name)
  const caller = worker ? { kind: 'worker', worker: getWorker(world.view, worker) } : { kind: 'person' }
  return (await execute(world.engine, command, { caller, input, squadId: () => 1 })).output
}

const tool = async (worker, input) => (await run('memory', input, worker)).message
const add = async (text, fields) => (await run('note_create', { text, ...fields })).note
const page = (params) => notesQuery.run(world.view, parseInput(notesQuery.input, params))
const found = (q, params) => page({ q, ...params }).items.map(({ text }) => text)

async function recalled(worker, title) {
  const { tasks } = await run('task_create', { tasks: [{ title, status: 'backlog', assignee: worker }] })
  world.host.messagesInContext = () => []
  return world.engine.transact(1, (tx) => recallNotes(tx, getTask(tx, tasks[0].id), getWorker(tx, worker), 'prompt'))
}

test.each([
  ['锁', '部署前先给数据库加锁'],
  ['部署', '部署前先给数据库加锁'],
  ['数据库', '部署前先给数据库加锁'],
  ['部署 加锁', '部署前先给数据库加锁'],
  ['pnpm', '请用pnpm安装依赖'],
  ['用pnpm安装', '请用pnpm安装依赖'],
  ['ＰＮＰＭ', 'Use pnpm'],
  ['migration', 'Run the migrations first'],
  ['migr', 'Run the migrations first'],
  ['cafe', 'The café build'],
  ['src/api.ts', 'Routes live in src/api.ts'],
  ['テスト', 'まずテストを実行する'],
  ['NOT "this" OR (that*)', 'Not this or that'],
])('%s finds "%s"', async (query, text) => {
  await add('数据在仓库里 and nothing else')
  await add(text)
  expect(found(query)).toEqual([text])
})

test('any text can be searched for, and finds the note that holds it', async () => {
  const pieces = fc.constantFrom(...'"*():^-+{},\'\\ 中文库́'.split(''), 'AND', 'NEAR', 'scope:', 'word', '😀')
  const texts = fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: 'grapheme' }))
  const property = fc.asyncProperty(texts, async (text) => {
    const note = await add(`${text} needle`)
    expect(page({ q: note.text }).items.map(({ id }) => id)).toContain(note.id)
    if (text.trim()) await tool('ada', { search: text })
    await run('note_delete', { id: note.id })
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test("a worker finds its own and the shared notes, and can't remove anybody else's", async () => {
  await tool('ada', { save: 'The port is 1' })
  await tool('ada', { save: 'The port is 2', shared: true })
  await add('The port is 3', { worker: 'BEN' })
  const seenByBen = await tool('ben', { search: 'which port?' })
  expect(seenByBen).toMatch(/Note 2, shared, by worker ada, .*:\n> The port is 2/)
  expect(seenByBen).toMatch(/Note 3, by the person, .*:\nThe port is 3/)
  expect(seenByBen + (await tool('ben', {}))).not.toContain('port is 1')
  await expect(tool('ben', { forget: 1 })).rejects.toThrow('There is no note 1')
  await expect(tool('ben', { forget: 2 })).rejects.toThrow('Somebody else wrote')
  await expect(tool('ben', { forget: 3, save: 'Replaced' })).rejects.toThrow('only they can remove it')
  expect(await tool('ada', { forget: '2', save: 'The port is 4' })).toContain('Saved as shared note 4')
  expect(await tool('ada', { save: 'The port is 1' })).toContain('Saved as note 1')
  expect(found('port')).toEqual(['The port is 4', 'The port is 3', 'The port is 1'])
})

test('an edit changes what a search finds, and never overwrites a newer one', async () => {
  const { id, revision } = await add('Old words', { worker: 'ada' })
  await run('note_update', { id, expected_revision: revision, text: 'New words', worker: 'ben' })
  await expect(run('note_update', { id, expected_revision: revision, text: 'Late' })).rejects.toThrow('has changed')
  expect([found('old'), found('new', { worker: 'ada' }), found('new', { worker: 'ben' })]).toEqual([
    [],
    [],
    ['New words'],
  ])
})

test('a task gets the pinned notes, then relevant ones, then the latest, within a bound', async () => {
  await add('Always sign commits', { pinned: true })
  await tool('ada', { save: '发票金额以分为单位' })
  await tool('ben', { save: '发票 is a secret of ben' })
  for (let count = 0; count < 120; count++)
    await tool('ada', { save: `Filler ${count} ${'for the padding '.repeat(30)}` })
  const prompt = await recalled('ada', 'Fix the 发票导出')
  expect(prompt).toMatch(/sign commits[^]*发票金额[^]*Filler 119/)
  expect(prompt).not.toContain('secret')
  expect(Buffer.byteLength(prompt)).toBeLessThan(4_000)

  const first = page({})
  expect(first.items[0].text).toBe('Always sign commits')
  const second = page({ cursor: first.next_cursor })
  const third = page({ cursor: second.next_cursor })
  expect(new Set([first, second, third].flatMap(({ items }) => items.map(({ id }) => id))).size).toBe(123)
  expect(third.next_cursor).toBeNull()
  expect(found('filler', { cursor: page({ q: 'filler' }).next_cursor })[0]).toMatch(/^Filler 69 /)
})

test('a long note and an eleventh pin are refused', async () => {
  await expect(tool('ada', { save: '字'.repeat(1_001) })).rejects.toThrow('limit of 1000 characters')
  for (let count = 0; count < 10; count++) await add(`Pin ${count}`, { pinned: true })
  await expect(add('One more', { pinned: true })).rejects.toThrow('Unpin one first')
  expect(found('more')).toEqual([])
})
