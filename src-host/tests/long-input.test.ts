import { expect, test } from 'vitest'
import { openDesk } from './desk.ts'

const many = (count) => Array.from({ length: count }, (_, index) => ({ key: `k${index}`, title: `Task ${index}` }))

test('a short call waits for a long one that came before it', async () => {
  const { create, run, get } = await openDesk()
  await Promise.all([create(many(1000)), run('task_update', { id: 'k999', action: 'edit', title: 'Renamed' })])
  expect(await get('tasks/:id', { id: 'k999' })).toMatchObject({ title: 'Renamed' })
})

test('a long call that is refused changes nothing, and holds up no later one', async () => {
  const { create, all } = await openDesk()
  const outcomes = await Promise.allSettled([
    create([...many(999), { title: '' }]),
    create([...many(999), { title: 'Last', blocked_by: ['nothing'] }]),
    create([{ title: 'Short' }]),
  ])
  expect(outcomes).toMatchObject([
    { reason: { code: 'invalid_input', message: expect.stringContaining('tasks[999].title') } },
    { reason: { code: 'not_found' } },
    { status: 'fulfilled' },
  ])
  expect(await all('board')).toMatchObject([{ id: 1, title: 'Short' }])
})

test('a search finds the last of many tasks as soon as they are added', async () => {
  const { create, all } = await openDesk()
  await create(many(1000))
  expect(await all('board', { q: 'k999' })).toMatchObject([{ id: 1000 }])
})
