import assert from 'node:assert/strict'
import { test } from 'node:test'
import { search } from './search.mjs'

test('search ignores case', () => {
  assert.equal(search([{ name: 'Green Tea' }], 'TEA').length, 1)
})
