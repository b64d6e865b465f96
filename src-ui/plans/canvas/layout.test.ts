import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { graphOf } from '../../../src-host/contract/plan-graph.ts'
import { CARD, layOut } from './layout.ts'

const plans = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 60, size: 'max' })
  .map((picks) =>
    picks.map((links, index) => ({
      key: `t${index}`,
      blocked_by: index === 0 ? [] : [...new Set(links.map((link) => `t${link % index}`))],
      after: [],
    })),
  )

test('no cards overlap, every link runs left to right, and the critical path crosses every wave', async () => {
  const holds = (tasks) => {
    const { waves, criticalPath, cycles } = graphOf(tasks.toReversed())
    const links = tasks.flatMap(({ key, blocked_by }) => blocked_by.map((from) => ({ from, to: key })))
    const { cards } = layOut(waves, links)
    const spots = [...cards.values()]
    const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < CARD.width && Math.abs(a.y - b.y) < CARD.height
    expect([cycles, spots.length, criticalPath.length]).toEqual([[], tasks.length, waves.length])
    expect(spots.some((a) => spots.some((b) => overlap(a, b)))).toBe(false)
    expect(links.every(({ from, to }) => cards.get(from).x + CARD.width < cards.get(to).x)).toBe(true)
  }
  await fc.assert(fc.property(plans, holds), { seed: 7, numRuns: 25 })
})

test('chains that are listed crosswise are drawn side by side', () => {
  const chains = ['a', 'b', 'c']
  const links = chains.flatMap((chain) => [1, 2].map((step) => ({ from: chain + step, to: chain + (step + 1) })))
  const waves = [
    ['a1', 'b1', 'c1'],
    ['c2', 'a2', 'b2'],
    ['b3', 'a3', 'c3'],
  ]
  const { cards } = layOut(waves, links)
  expect(links.filter(({ from, to }) => cards.get(from).y !== cards.get(to).y)).toEqual([])
})

test('two hundred parallel tasks make a block, not one endless column', () => {
  const [{ width, height }] = layOut([Array.from({ length: 200 }, (_, index) => `t${index}`)], []).bands
  expect(Math.max(width / height, height / width)).toBeLessThan(2)
})

test('tasks on a cycle are named, and still placed', () => {
  const { waves, cycles } = graphOf([
    { key: 'constructor', blocked_by: ['b'], after: [] },
    { key: 'b', blocked_by: [], after: ['constructor'] },
  ])
  expect(cycles).toEqual([['constructor', 'b']])
  expect(layOut(waves, [{ from: 'b', to: 'constructor' }]).cards.size).toBe(2)
})
