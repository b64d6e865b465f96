import { expect, onTestFinished, test, vi } from 'vitest'
import { ownTurn, sharedTurn } from './event-loop.ts'

/** Stands in for DSH, whose next turns each take 10 ms by the clock. */
function keepBusy(longTurns) {
  const host = { turns: 0, now: performance.now() }
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => host.now)
  let next = setImmediate(function turn() {
    if (++host.turns <= longTurns) host.now += 10
    next = setImmediate(turn)
  })
  onTestFinished(() => {
    clearImmediate(next)
    clock.mockRestore()
  })
  return host
}

test('long work waits for a turn that is not long already', async () => {
  const host = keepBusy(4)
  await ownTurn()
  expect(host.turns).toBe(5)
})

test('short work shares turns, in order, and none takes more once it is over', async () => {
  const host = keepBusy(0)
  const work = (id) => ((host.now += 3), { id, turn: host.turns })
  const ids = [1, 2, 3, 4, 5, 6, 7]
  const done = await Promise.all(ids.map((id) => sharedTurn().then(() => work(id))))
  const turns = Object.values(Object.groupBy(done, ({ turn }) => turn)).map((turn) => turn.map(({ id }) => id))
  expect(turns).toEqual([[1, 2, 3], [4, 5, 6], [7]])
})

test('work that keeps coming back goes behind those who are waiting', async () => {
  const host = keepBusy(0)
  const done = []
  async function stream() {
    for (let piece = 0; piece < 3; piece++) await sharedTurn().then(() => ((host.now += 9), done.push('piece')))
  }
  await Promise.all([stream(), sharedTurn().then(() => done.push('other'))])
  expect(done).toEqual(['piece', 'other', 'piece', 'piece'])
})

test('long work goes on in order, even if every turn is long', async () => {
  keepBusy(Infinity)
  const done = []
  await Promise.all([1, 2, 3].map((id) => ownTurn().then(() => done.push(id))))
  expect(done).toEqual([1, 2, 3])
})
