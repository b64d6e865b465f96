import { resolve } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Claims } from './claims.ts'
import { normalizeScopes, scopeRoots } from './scopes.ts'

const project = resolve('/shop')
const roots = (scopes, folder = project) => scopeRoots(folder, normalizeScopes(folder, scopes))

function rootsOverlap(held, wanted) {
  const claims = new Claims()
  claims.add('holder', held)
  return claims.overlapping(wanted).toArray().length > 0
}

test.each([
  [['src/a.ts'], ['src/b.ts'], false],
  [['src/api/**'], ['src/api-docs/**'], false],
  [['src/**'], ['src/a.ts'], true],
  [['./src/'], ['src\\ui\\*.tsx'], true],
  [['README.md'], ['readme.md'], true],
  [['src/{a,b}.ts'], ['src/b.ts'], true],
  [['**/*.md'], ['docs/guide.md'], true],
  [[], ['docs/guide.md'], true],
  [[resolve('/shop/src')], ['src/a.ts'], true],
])('%j and %j overlap: %s', (some, others, expected) => {
  expect(rootsOverlap(roots(some), roots(others))).toBe(expected)
  expect(rootsOverlap(roots(others), roots(some))).toBe(expected)
})

test('a project inside another shares its files', () => {
  expect(rootsOverlap(roots(['web/**']), roots([], resolve('/shop/web')))).toBe(true)
  expect(rootsOverlap(roots(['api/**']), roots([], resolve('/shop/web')))).toBe(false)
})

test('the holders found are those with a path that contains a wanted one, or lies in it', () => {
  const scope = fc.array(fc.constantFrom('a', 'ab', 'b'), { maxLength: 3 }).map((names) => names.join('/'))
  const paths = fc.array(scope, { minLength: 1, maxLength: 3 }).map((scopes) => scopeRoots(resolve('/'), scopes))
  const property = fc.property(fc.array(paths, { maxLength: 5 }), paths, (holders, wanted) => {
    const claims = new Claims()
    for (const held of holders) claims.add(held, held)
    const clashes = (one) => wanted.some((other) => one.startsWith(other) || other.startsWith(one))
    const found = new Set(claims.overlapping(wanted))
    expect(holders.map((held) => found.has(held))).toEqual(holders.map((held) => held.some(clashes)))
  })
  fc.assert(property, { seed: 8 })
})

test.each(['../other', resolve('/etc'), '~/notes', '!src'])('the scope %s is refused', (scope) => {
  expect(() => normalizeScopes(project, [scope])).toThrow('is not a path inside')
})
