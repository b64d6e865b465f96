import assert from 'node:assert/strict'
import { test } from 'node:test'
import { formatPrice } from './price.mjs'

test('a price has a currency sign and two decimals', () => {
  assert.match(formatPrice(1250), /^\p{Sc}12\.50$/u)
})
