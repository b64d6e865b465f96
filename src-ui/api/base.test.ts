import { afterEach, expect, test, vi } from 'vitest'
import { routeUrl } from './base.ts'

afterEach(() => vi.unstubAllGlobals())

test.each([
  ['with no base, at any path', 'http://localhost:3080/old/link?a=1', false, 'http://localhost:3080/'],
  ['with a base', 'http://localhost:3080/', true, 'http://localhost:3080/'],
  ["with a base, under a proxy's path", 'https://example.com/tools/dsh/', true, 'https://example.com/tools/dsh/'],
  ['in Desktop', 'dsh-app://app/index.html', false, 'dsh-app://app/'],
])('a page %s finds the routes', (_, baseURI, hasBase, root) => {
  vi.stubGlobal('document', { baseURI, querySelector: (tag) => (hasBase && tag === 'base' ? {} : null) })
  expect(routeUrl('board?squad=crew')).toBe(`${root}plugin/squad/board?squad=crew`)
})
