import { expect, test } from 'vitest'
import { costOf, PriceBookInput } from '../price-book.ts'

const price = (fields) => ({ provider: 'acme', model: 'big', input: 1, output: 1, ...fields })
const million = { provider: 'acme', model: 'big', input: 1e6, output: 0, cache_read: 0, cache_write: 0 }

function cost(prices, time, request = {}, time_zone = 'UTC') {
  const units = costOf({ prices, time_zone }, { ...million, at: Date.parse(`2027-01-04T${time}Z`), ...request })
  return units === null ? null : units / 1e9
}

test('the most exact price wins, and hours may span midnight', () => {
  const prices = [price({ model: '*', input: 9 }), price({ input: 2 }), price({ from: '16:30', to: '00:30' })]
  expect(['16:29', '16:30', '00:00', '00:29', '00:30'].map((time) => cost(prices, time))).toEqual([2, 1, 1, 1, 2])
  expect(cost(prices, '17:00', { model: 'small' })).toBe(9)
  expect(cost(prices, '08:30', {}, 'Asia/Shanghai')).toBe(1)
})

test('a missing price is unknown, and a price of zero is zero', () => {
  expect(cost([price()], '12:00', { provider: 'other' })).toBeNull()
  expect(cost([price({ from: '01:00', to: '02:00' })], '12:00')).toBeNull()
  expect(cost([price()], '12:00', { cache_read: 1 })).toBeNull()
  expect(cost([price({ input: 0 })], '12:00')).toBe(0)
})

test.each([
  ['the same model twice', { prices: [price(), price({ model: 'BIG' })] }],
  ['overlapping hours', { prices: [price({ from: '22:00', to: '02:00' }), price({ from: '01:00', to: '03:00' })] }],
  ['a start with no end', { prices: [price({ from: '22:00' })] }],
  ['an impossible time', { prices: [price({ from: '22:00', to: '25:00' })] }],
  ['a negative price', { prices: [price({ input: -1 })] }],
  ['an unknown zone', { prices: [], time_zone: 'Mars/Olympus' }],
  ['a currency that is no code', { prices: [], currency: '$' }],
])('a book with %s is refused', (_fault, book) => {
  expect(PriceBookInput.safeParse(book).success).toBe(false)
})
