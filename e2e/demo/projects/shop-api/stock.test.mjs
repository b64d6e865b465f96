import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inStock } from './stock.mjs'

test('the last unit can be sold', () => {
  assert.equal(inStock({ stock: 1 }, 1), true)
})
