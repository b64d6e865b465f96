import { expect, test } from 'vitest'
import { isQuotaError } from '../host.ts'
import { isFromPerson } from '../messages.ts'

test("a guest's message in a shared chat is not the person's", () => {
  expect(isFromPerson({ source: { kind: 'user', rpcId: 'r1' } })).toBe(true)
  expect(isFromPerson({ source: { kind: 'user', rpcId: 'r2', principal: { kind: 'guest' } } })).toBe(false)
})

test("a signed-in account's empty balance counts as a quota error, whatever the status", () => {
  expect(isQuotaError({ code: 'ACCOUNT_QUOTA', status: 429, message: 'No balance.' })).toBe(true)
  expect(isQuotaError({ code: 'RATE_LIMIT', status: 429, message: 'Slow down.' })).toBe(false)
})
