import { describe, expect, test } from 'vitest'
import { refusalOf } from '../web.ts'

const LOCAL = { host: '127.0.0.1:3080' }
const refusal = (headers, { peer, connection = {}, trustedHosts = [] } = {}) =>
  refusalOf({ headers }, peer, () => ({ connection, trustedHosts }))

describe('on a DSH with no login', () => {
  test.each([
    LOCAL,
    { host: 'localhost:3080', origin: 'http://localhost:3080', 'sec-fetch-site': 'same-origin' },
    { host: '[::1]:3080' },
    { host: 'desk.example:8080' },
    { host: 'lab.example:3080' },
  ])('%j is let in', (headers) => {
    expect(refusal(headers, { trustedHosts: ['Desk.example', 'lab.example:3080'] })).toBeUndefined()
  })

  test.each([
    {},
    { host: 'other.example' },
    { host: '127.0.0.1.other.example' },
    { host: 'lab.example:3081' },
    { ...LOCAL, origin: 'http://other.example' },
    { ...LOCAL, origin: 'http://127.0.0.1:3081' },
    { ...LOCAL, origin: 'null' },
    { ...LOCAL, 'sec-fetch-site': 'cross-site' },
  ])('%j is refused', (headers) => {
    expect(refusal(headers, { trustedHosts: ['lab.example:3080'] })).toBe(403)
  })
})

describe('on a DSH with a login', () => {
  test('only the owner is let in, where DSH names the caller', () => {
    expect(refusal({}, { peer: { principal: { kind: 'owner' } } })).toBeUndefined()
    expect(refusal(LOCAL, { peer: { principal: { kind: 'guest' } } })).toBe(403)
    expect(refusal(LOCAL, { peer: {} })).toBe(403)
  })

  test("DSH's own check decides, where it offers one", () => {
    expect(refusal(LOCAL, { connection: { requestRejection: () => 401 } })).toBe(401)
    expect(refusal({}, { connection: { requestRejection: () => undefined } })).toBeUndefined()
  })

  test('a check that is unknown or throws refuses', () => {
    expect(refusal(LOCAL, { connection: { admit() {} } })).toBe(403)
    expect(refusal(LOCAL, { connection: { requestRejection: () => JSON.parse('') } })).toBe(403)
  })
})
