import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { normalizeScopes, rootsOverlap, scopeRoots } from './scopes.ts'

const project = resolve('/shop')
const roots = (scopes, folder = project) => scopeRoots(folder, normalizeScopes(folder, scopes))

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
})

test('a project inside another shares its files', () => {
  expect(rootsOverlap(roots(['web/**']), roots([], resolve('/shop/web')))).toBe(true)
  expect(rootsOverlap(roots(['api/**']), roots([], resolve('/shop/web')))).toBe(false)
})

test.each(['../other', resolve('/etc'), '~/notes', '!src'])('the scope %s is refused', (scope) => {
  expect(() => normalizeScopes(project, [scope])).toThrow('is not a path inside')
})
