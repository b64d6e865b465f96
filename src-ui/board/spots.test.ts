import { expect, test } from 'vitest'
import { workerLanes } from './lanes.ts'
import { spotAfterKey } from './spots.ts'

const KEYS = { up: { x: 0, y: -10 }, down: { x: 0, y: 10 }, left: { x: -10, y: 0 }, right: { x: 10, y: 0 } }
const lanes = workerLanes([
  { name: 'ada', project: '/shop' },
  { name: 'ben', project: '/docs' },
  { name: 'cy', project: '/shop' },
])
const [, ada, , cy] = lanes
const card = (id, assignee, status = 'todo') => ({ id, assignee, status, project: '/shop' })
const adas = [card(1, 'ada', 'running'), card(2, 'ada'), card(3, 'ada')]
const cards = new Map([
  [ada.id, adas],
  [cy.id, [card(4, 'cy')]],
])

function press(index, keys, stacked = false) {
  const from = { lane: ada, before: adas[index + 1] ?? null }
  const to = keys.reduce(
    (spot, key) => spotAfterKey(KEYS[key], lanes, { card: adas[index], from, to: spot }, cards, stacked),
    from,
  )
  return [to.lane.worker?.name ?? null, to.before?.id ?? null]
}

test('arrow keys skip lanes that refuse the card, and stop at the edge', () => {
  expect(press(1, ['right'])).toEqual(['cy', 4])
  expect(press(1, ['right', 'right', 'down', 'down'])).toEqual(['cy', null])
  expect(press(1, ['left', 'left'])).toEqual([null, null])
})

test('the task a worker is on stays first in its lane', () => {
  expect(press(2, ['up', 'up'])).toEqual(['ada', 2])
  expect(press(0, ['down'])).toEqual(['ada', 2])
})

test('in the dock, up and down run on into the next lane', () => {
  expect(press(2, ['down'], true)).toEqual(['cy', 4])
  expect(press(2, ['down', 'up'], true)).toEqual(['ada', null])
})
