import { expect, test } from 'vitest'
import { record } from '../../engine/writes.ts'
import { openDesk } from '../../tests/desk.ts'

test('the timeline pages through every filter, and takes event types that it has never seen', async () => {
  const { engine, run, get, all, create } = await openDesk()
  await create(Array.from({ length: 30 }, (_, index) => ({ title: `Task ${index + 1}` })))
  engine.transact(1, (tx) => {
    record(tx, 'task.started', { task_id: 7, worker: 'ada' })
    record(tx, 'worker.prompted', { worker: 'ada' })
    record(tx, 'kettle.boiled_over')
  })
  await run('task_comment', { id: 7, text: 'Careful.' })
  const types = async (filter) => (await all('activity', { ...filter, limit: 7 })).map(({ type }) => type)

  expect(await types({})).toEqual([
    'task.commented',
    'kettle.boiled_over',
    'task.started',
    ...Array(30).fill('task.created'),
    'squad.started',
  ])
  expect(await types({ who: 'ada' })).toEqual(['task.started'])
  expect(await types({ who: 'person', topic: 'squad' })).toEqual(['squad.started'])
  expect(await types({ task: '#7', who: 'person' })).toEqual(['task.commented', 'task.created'])
  expect(await types({ topic: 'nothing' })).toEqual([])
  expect((await get('activity')).topics).toEqual(['kettle', 'squad', 'task'])
})

test('the summary counts a task once, and not at all if it has moved on since', async () => {
  const { run, get, create } = await openDesk()
  await create([{ title: 'a' }, { title: 'b' }])
  for (const status of ['done', 'backlog', 'done']) await run('task_bulk', { ids: [1, 2], status })
  await run('task_bulk', { ids: [2], status: 'backlog' })
  expect(await get('activity/summary', { since: 0 })).toMatchObject({
    done: { count: 1, tasks: [{ id: 1, title: 'a' }] },
    created: { count: 2 },
  })
  expect((await get('activity/summary', { since: Date.now() })).done.count).toBe(0)
})
