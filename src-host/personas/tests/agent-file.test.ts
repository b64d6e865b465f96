import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Persona } from '../../contract/personas.ts'
import { keepsTool } from '../../contract/tool-policy.ts'
import { readAgentFile } from '../agent-file.ts'
import { BUILT_IN } from '../built-in.ts'
import { toMarkdown } from '../markdown.ts'

const AVAILABLE = ['read', 'grep', 'write', 'edit', 'bash', 'workflow']
const read = (text) => readAgentFile({ name: 'agents/from-file.md', text }, AVAILABLE)
const withFields = (fields) => read(`---\n${fields}\n---\nBody.`)

test('an exported persona reads back the same', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a :#-"\'{}[]*&\t\n中🙂', '\n---\n') })
  const personas = fc.record({ prompt: text, report: text, tools: fc.constantFrom(null, [], ['read', 'mcp__a__*']) })
  await fc.assert(
    fc.property(personas, (fields) => {
      const persona = Persona.parse({ ...fields, name: '007: no', prompt: `A${fields.prompt}z` })
      expect(read(toMarkdown(persona))).toEqual({ persona, ignored: [] })
    }),
    { seed: 4, numRuns: 300 },
  )
  for (const persona of BUILT_IN) expect(read(toMarkdown(persona)).persona).toEqual(persona)
})

test('a description that is not YAML loses none of the fields after it', () => {
  const description =
    'Use when: tests fail. Examples:\\n<example>\nContext: red\nuser: "Fix: it"\nuser: "Again"\n</example>'
  expect(
    withFields(`name: fixer\ndescription: ${description}\ncolor: "#f00"\ntools:\n  - Read\n  - Grep\nmodel: inherit`),
  ).toEqual({
    persona: expect.objectContaining({
      name: 'fixer',
      description: 'Use when: tests fail.',
      tools: ['read', 'grep'],
      access: 'read-only',
      model: null,
    }),
    ignored: ['color'],
  })
})

test.each([
  ['tools: Read, MultiEdit, Edit', ['read', 'edit'], 'write'],
  ['tools: ["Read", "Grep"]', ['read', 'grep'], 'read-only'],
  ['tools: Read Grep', ['read', 'grep'], 'read-only'],
  ['tools: Read,Grep # no more', ['read', 'grep'], 'read-only'],
  ['tools:\n  read: true\n  bash: false', ['read'], 'read-only'],
  ['tools: Read, Bash(git diff:*, git log:*)', ['read', 'Bash(git diff:*, git log:*)'], 'read-only'],
  ['allowed-tools: Read, mcp__docs', ['read', 'mcp__docs__*'], 'read-only'],
  ['tools: []', [], 'read-only'],
  ['tools: *', null, 'write'],
  ['tools:', null, 'write'],
  ['permissionMode: plan', null, 'read-only'],
  ['disallowedTools: Write, Edit, Bash', ['read', 'grep'], 'read-only'],
  ['disallowedTools: Write, Edit, Bash(rm:*)', ['read', 'grep'], 'read-only'],
  ['disallowedTools: Write, Edit', ['read', 'grep', 'bash'], 'write'],
])('%j gives the tools %j and asks for %s access', (fields, tools, access) => {
  expect(withFields(fields).persona).toMatchObject({ tools, access })
})

test('a file saved on Windows, or with no front matter, is read', () => {
  const file = '---\nname: a\ntools: Read\n---\n\n  One.\n\n---\nTwo.\n'
  expect(read(`\uFEFF\r\n${file.replaceAll('\n', '\r\n')}`)).toEqual(read(file))
  expect(read(file).persona.prompt).toBe('  One.\n\n---\nTwo.')
  expect(read('Just text.\n\n---\n\nMore.').persona).toMatchObject({
    name: 'from-file',
    prompt: 'Just text.\n\n---\n\nMore.',
  })
})

test.each([
  ['---\nname: a\nBody.', /never closed/],
  ['---\nname: a\n---\n', /no instructions/],
  ['# Title\n---\ntools: Read\n---\nBody.', /starts on line 2/],
  ['---\naccess: admin\n---\nBody.', /access must be one of/],
  ['---\nname: [a, b]\n---\nBody.', /"name" must be text/],
  ['C\0a\0f\0', /not UTF-8/],
])('%j is refused with its cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause)
})

test('no tool list gives a reader a tool that is not on the allow-list, or a writer one that leaves the sandbox', () => {
  for (const tool of ['bash', 'write', 'subagent_codex', 'workflow', 'mcp__db__drop'])
    expect(keepsTool('read-only', ['*', tool], tool)).toBe(false)
  for (const tool of ['run_code', 'cordis_run', 'cua', 'cua_run_code', 'change_host'])
    expect(keepsTool('write', ['*', tool], tool)).toBe(false)
})

test.each([
  '\x1b[32mtools\x1b[0m: Read, Grep',
  '\x1b[1;34mtools: Read, Grep\x1b[0m',
  'tools：Read, Grep',
  'tools:Read, Grep',
  '\u200Btools:\u00A0Read, Grep',
])('the tool list is kept when its line is %j', (line) => {
  for (const description of ['Reads', 'Use when: reading'])
    expect(withFields(`description: ${description}\n${line}`).persona).toMatchObject({
      description,
      tools: ['read', 'grep'],
      access: 'read-only',
    })
})

test('colour codes go from a file that a terminal printed, and stay in a prompt that speaks of them', () => {
  const file = '---\ntools: Read\n---\nBody.'
  expect(read(file.replace(/^.+$/gm, '\x1b[32m$&\x1b[0m'))).toEqual(read(file))
  expect(read(`${file} Print \x1b[31m.`).persona.prompt).toBe('Body. Print \x1b[31m.')
})

test('forbidding every tool leaves none', () => {
  expect(withFields('disallowedTools: "*"').persona).toMatchObject({ tools: [], access: 'read-only' })
})
