import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Pacer } from './pacer.ts'

/** Messages that stay on their way until the test ends them. */
function offerMessages(count) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const ends = []
  const start = () => new Promise((end) => ends.push(end))
  const offerRest = () =>
    Array.from(
      { length: count - ends.length },
      () => pacer.hasRoom(count) && pacer.start(count, { lane: 'any', created_at: 0 }, start),
    )
  const pacer = new Pacer(() => queueMicrotask(offerRest))
  offerRest()
  return ends
}

test('a few messages go one by one, and one that hangs holds up the next only briefly', async () => {
  const ends = offerMessages(3)
  expect(ends).toHaveLength(1)
  ends[0]()
  await nextTurn()
  expect(ends).toHaveLength(2)
  await vi.advanceTimersByTimeAsync(65)
  expect(ends).toHaveLength(3)
})

test.for([
  { turnMs: 0, gapMs: 0 },
  { turnMs: 200, gapMs: 40 },
  { turnMs: 1_500, gapMs: 65 },
  { turnMs: 30_000, gapMs: 0 },
])('after a turn of $turnMs ms, the next message of that lane keeps $gapMs ms clear', async ({ turnMs, gapMs }) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })
  onTestFinished(() => vi.useRealTimers())
  const pacer = new Pacer(() => {})
  const send = () => (pacer.start(1, { lane: 'ann', created_at: Date.now() }, async () => {}), nextTurn())
  await send()
  await vi.advanceTimersByTimeAsync(turnMs)
  await send()
  const sentAt = Date.now()
  while (!pacer.hasRoom(1)) await vi.advanceTimersByTimeAsync(1)
  expect(Date.now() - sentAt).toBe(gapMs)
})

test('many messages go in batches, a dozen at a time, and those that hang hold up the rest only briefly', async () => {
  const ends = offerMessages(30)
  const afterLulls = async () => {
    for (let turn = 0; turn < 50; turn++) await nextTurn()
    return ends.length
  }
  expect(ends).toHaveLength(6)
  expect(await afterLulls()).toBe(12)
  ends[0]()
  expect(await afterLulls()).toBe(13)
  await vi.advanceTimersByTimeAsync(500)
  expect(await afterLulls()).toBe(25)
})
