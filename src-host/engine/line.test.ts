import { expect, test } from 'vitest'
import { Line } from './line.ts'

test('a flood of short commands keeps its order, gives DSH turns, and gets past a refusal', async () => {
  const line = new Line(() => undefined)
  const log = []
  const command = (id) => () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
    log.push(id)
    if (id === 5) throw new Error('Refused')
    return Promise.resolve(id)
  }
  const ids = [1, 2, 3, 4, 5, 6, 7, 8]
  setImmediate(() => log.push('DSH'))
  const outcomes = await Promise.allSettled(ids.map((id) => line.join([].values(), command(id))))

  expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual(ids.with(4, 'Refused'))
  expect(log.filter((entry) => entry !== 'DSH')).toEqual(ids)
  expect(log.indexOf('DSH')).toBeLessThanOrEqual(3)
  expect(line.waiting).toBeUndefined()
})
