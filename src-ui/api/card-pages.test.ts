import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { cardsOf, placeCards } from './card-pages.ts'

const filter = { statuses: ['todo'], assignee: 'ada', search: '' }
const card = (id, fields = {}) => ({ id, position: id, status: 'todo', assignee: 'ada', ...fields })
const page = (items, next_cursor = null) => ({ items, next_cursor })
const ids = (pages) => cardsOf(pages).map(({ id }) => id)

test('a patched lane is the lane that the host would list', async () => {
  const anyCard = fc.record({
    id: fc.integer({ min: 1, max: 20 }),
    position: fc.integer({ min: 0, max: 50 }),
    status: fc.constantFrom('todo', 'done'),
    assignee: fc.constantFrom('ada', 'ben', null),
  })
  const cards = fc.uniqueArray(anyCard, { selector: ({ id }) => id })
  const laneOf = (board) =>
    board
      .filter(({ status, assignee }) => status === 'todo' && assignee === 'ada')
      .toSorted((a, b) => a.position - b.position || a.id - b.id)
  await fc.assert(
    fc.property(cards, cards, (board, changed) => {
      const pages = [page(laneOf(board).slice(0, 1), 'more'), page(laneOf(board).slice(1))]
      expect(cardsOf(placeCards(pages, filter, changed))).toEqual(laneOf(cardsOf([page(board), page(changed)])))
    }),
    { seed: 1 },
  )
})

test('a card that belongs after the loaded pages waits for its own page', () => {
  const pages = [page([card(1), card(3)], '3')]
  expect(ids(placeCards(pages, filter, [card(2), card(4)]))).toEqual([1, 2, 3])
})

test('a searched lane takes in only cards known to match', () => {
  const searched = { ...filter, search: 'cart' }
  expect(ids(placeCards([page([card(1)])], searched, [card(2)]))).toEqual([1])
  expect(ids(placeCards([page([card(1)])], searched, [card(2)], 'cart'))).toEqual([1, 2])
})
