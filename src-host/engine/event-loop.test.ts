import { expect, onTestFinished, test, vi } from 'vitest'
import { ownTurn } from './event-loop.ts'

/** Stands in for DSH, whose next turns each take 10 ms by the clock. */
function keepBusy(longTurns) {
  vi.useFakeTimers({ toFake: ['performance'] })
  const host = { turns: 0 }
  let next = setImmediate(function turn() {
    if (++host.turns <= longTurns) vi.advanceTimersByTime(10)
    next = setImmediate(turn)
  })
  onTestFinished(() => {
    clearImmediate(next)
    vi.useRealTimers()
  })
  return host
}

test('long work waits for a turn that is not long already', async () => {
  const host = keepBusy(4)
  await ownTurn()
  expect(host.turns).toBe(5)
})

test('long work goes on in order, even if every turn is long', async () => {
  keepBusy(Infinity)
  const done = []
  await Promise.all([1, 2, 3].map((id) => ownTurn().then(() => done.push(id))))
  expect(done).toEqual([1, 2, 3])
})
