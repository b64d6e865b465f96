import { expect, test } from 'vitest'
import '../../features.ts'
import { isWithinScope } from '../preflight/mission-casting.ts'
import { misfitOf } from '../preflight/output-schema.ts'

test.each([
  ['src/api/a.ts', 'src', true],
  ['src/*.ts', 'src/**', true],
  ['src', 'src/**', true],
  ['src/a.md', 'src/*.md', true],
  ['src-old/a.ts', 'src', false],
  ['**', 'src/**', false],
  ['src/*', 'src/*.md', false],
  ['src/{a,..}/x', 'src', false],
])("%s is within a mission's scope %s: %s", (inner, outer, expected) => {
  expect(isWithinScope(inner, outer)).toBe(expected)
})

test('a summary fits a schema bare or in a code fence, and a misfit is named', () => {
  const schema = JSON.stringify({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    properties: { files: { type: 'integer' } },
  })
  expect(misfitOf(schema, '{"files": 3}')).toBeUndefined()
  expect(misfitOf(schema, '\uFEFF```json\r\n{"files": 3}\r\n```\r\n')).toBeUndefined()
  expect(misfitOf(schema, '{"files": "3"}')).toBe('/files must be integer')
})

test('a pattern that would never finish is cut off', () => {
  const schema = JSON.stringify({ type: 'string', pattern: '^(a+)+$' })
  expect(misfitOf(schema, JSON.stringify(`${'a'.repeat(60)}!`))).toContain('took too long')
})
