import { expect, test } from 'vitest'
import { describeCall } from './describe-call.ts'

const describe = (tool, args, result) => describeCall(tool, JSON.stringify(args), result)

test('a number in a title is not taken for a task', () => {
  const tasks = [{ title: 'Fix "bug" #99' }, { key: 'docs', title: 'Docs' }]
  expect(describe('squad_task_create', { tasks }, 'Created #4 "Fix \\"bug\\" #99", #5 docs.\n#4 waits').links).toEqual([
    { task: 4, title: 'Fix "bug" #99' },
    { task: 5, title: 'Docs' },
  ])
})

test('a long list is cut short and counted', () => {
  const tasks = Array.from({ length: 900 }, () => ({ title: 'x' }))
  const result = 'Created #1 a, #2 b, #3 c, #4 d, #5 e and 895 more, numbered in order up to #900.'
  expect(describe('squad_task_create', { tasks }, result)).toMatchObject({ links: { length: 4 }, more: 896 })
})

test('a call that has not succeeded links to nothing', () => {
  expect(describe('squad_spawn', { name: 'ada' }, undefined)).toEqual({ links: [], more: 0, gist: 'ada' })
  expect(describe('squad_spawn', { name: 'ada' }, 'ada is starting.')).toEqual({
    links: [{ worker: 'ada' }],
    more: 0,
    gist: '',
  })
})

test('a summary is shown without its markdown', () => {
  const summary =
    '## Done\n\n- **shop-api**: fixed `a * b` in [the cart](https://example.com/1)\n- #4 touches src/**/*.ts'
  expect(describe('squad_finish', { summary }, 'Closed.').gist).toBe(
    'Done shop-api: fixed a * b in the cart #4 touches src/**/*.ts',
  )
})

test.each([undefined, '{"tasks": [{"ti', 'null', '7', '{"tasks": [null], "name": {}, "summary": 3}'])(
  'arguments of %s make an empty card',
  (json) => expect(describeCall('squad_task_create', json, undefined)).toEqual({ links: [], more: 0, gist: '' }),
)
