import { stripVTControlCharacters } from 'node:util'
import { parseDocument, stringify } from 'yaml'
import { SquadError } from '../contract/errors.ts'
import { PERSONA_LIMITS } from '../contract/limits.ts'
import type { Persona } from '../contract/personas.ts'

export interface MarkdownFile {
  /** By name, in lower case and without dashes or underscores. */
  fields: Map<string, { name: string; value: unknown }>
  body: string
}

/** The fields that Squad, Claude Code and their like write. Any other "word:" line may be a description running on. */
const FIELD_LINE =
  /^(name|description|report|access|tools|(?:dis)?allowed[-_]?tools|model|preset|color|permission[-_]?mode|max[-_]?turns|skills|mcp[-_]?servers|hooks|memory|background|isolation|effort)[ \t]*:/i

export function toMarkdown({ prompt, ...fields }: Persona): string {
  const given = Object.entries(fields).filter(([, value]) => value !== null && value !== '')
  return `---\n${stringify(Object.fromEntries(given), { lineWidth: 0 })}---\n\n${prompt}\n`
}

/** Refuses UTF-16, which arrives full of NULs, and evens out the byte order mark and line ends. */
export function cleanText(text: string): string {
  if (text.includes('\0'))
    throw new SquadError('invalid_input', 'It is not UTF-8 text. Save it as UTF-8 and try again.')
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
}

const isFence = (line: string) => line.trimEnd() === '---'

/** Colour codes in the front matter mean that the file was copied from a terminal. In the prompt alone, they are its text. */
function linesOf(text: string): string[] {
  const plain = stripVTControlCharacters(text).split('\n')
  const heading = plain.slice(0, (plain.flatMap((line, index) => (isFence(line) ? [index] : []))[1] ?? -1) + 1)
  return text.startsWith(heading.join('\n')) ? text.split('\n') : plain
}

/** A field that went unread could be the tool list, so one with a full-width colon or an invisible mark still counts. */
function mendField(line: string): string {
  const mended = line.replace(/^[\u00A0\u200B-\u200F\u2060\uFEFF]*([\w-]+)[ \u00A0]*[:：]\s*/, '$1: ')
  return FIELD_LINE.test(mended) ? mended : line
}

export function readMarkdown(file: string): MarkdownFile {
  const lines = linesOf(cleanText(file))
  const isBlank = (line: string) => line.trim() === ''
  const bodyFrom = (start: number) => {
    const first = lines.findIndex((line, index) => index >= start && !isBlank(line))
    return first < 0 ? '' : lines.slice(first).join('\n').trimEnd()
  }
  const opening = lines.findIndex(isFence)
  if (opening < 0 || !lines.slice(0, opening).every(isBlank)) {
    // Reading such a file as a bare prompt would lose its tool list.
    if (opening >= 0 && FIELD_LINE.test(lines[opening + 1] ?? ''))
      throw new SquadError('invalid_input', `Its front matter starts on line ${opening + 1}. Remove the text above it.`)
    return { fields: new Map(), body: bodyFrom(0) }
  }
  const closing = lines.findIndex((line, index) => index > opening && isFence(line))
  if (closing < 0) throw new SquadError('invalid_input', 'Its front matter is never closed. End it with a line of ---.')
  const entries = Object.entries(readFrontMatter(lines.slice(opening + 1, closing).map(mendField)))
  return {
    fields: new Map(entries.map(([name, value]) => [name.toLowerCase().replace(/[-_]/g, ''), { name, value }])),
    body: bodyFrom(closing + 1),
  }
}

function readMapping(text: string): object | undefined {
  const document = parseDocument(text, { schema: 'failsafe' })
  try {
    const value: unknown = document.errors.length > 0 ? undefined : document.toJS()
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined
  } catch {
    // An alias that has no anchor, which is how `tools: *` reads.
    return undefined
  }
}

/** Claude Code writes descriptions with bare colons and unindented lines, so YAML that fails is read field by field. */
function readFrontMatter(lines: string[]): object {
  const text = lines.join('\n')
  if (text.length > PERSONA_LIMITS.frontMatterCharacters)
    throw new SquadError('too_large', `Its front matter is over ${PERSONA_LIMITS.frontMatterCharacters} characters.`)
  const whole = readMapping(text)
  if (whole) return whole
  const starts = lines.flatMap((line, index) => (FIELD_LINE.test(line) ? [index] : []))
  if (starts.length === 0 && lines.some((line) => /^\s*[^\s#]/.test(line)))
    throw new SquadError('invalid_input', 'Its front matter has no field such as "name:" at the start of a line.')
  const fields = starts.map((start, index) => {
    const field = lines.slice(start, starts[index + 1]).join('\n')
    const colon = field.indexOf(':')
    const [name, value] = [field.slice(0, colon).trim(), field.slice(colon + 1).trim()]
    return (name !== 'description' && readMapping(field.replaceAll('\n\t', '\n  '))) || { [name]: value }
  })
  return Object.assign({}, ...fields)
}
