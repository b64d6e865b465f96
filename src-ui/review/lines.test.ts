import { expect, test } from 'vitest'
import { linesOf } from './lines.ts'

const rows = (...patch) => linesOf(patch.join('\n')).map(({ kind, before, after, code }) => [kind, before, after, code])

test('lines are numbered on both sides, even those that look like a header', () => {
  expect(
    rows('@@ -7,2 +9,2 @@ function', ' same\r', '--- comment', '+++ other', '\\ No newline at end of file'),
  ).toEqual([
    ['hunk', null, null, '@@ -7,2 +9,2 @@'],
    ['same', 7, 9, 'same'],
    ['removed', 8, null, '-- comment'],
    ['added', null, 10, '++ other'],
    ['hunk', null, null, '\\ No newline at end of file'],
  ])
})

test('a new file starts at line 1, and an empty patch has no lines', () => {
  expect(rows('@@ -0,0 +1 @@', '+first').at(-1)).toEqual(['added', null, 1, 'first'])
  expect(rows('')).toEqual([])
})
