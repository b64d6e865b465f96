import MarkdownIt from 'markdown-it'
import type { Steps } from '../../engine/steps.ts'
import { MOST_ROWS, refuseIfTooLong, type Entry } from './entry.ts'

const MARKER = /^\s*(?:[-*+]|\d+[.)])[ \t]*/
const BOX = /^\[([ xX]?)\](?!\()\s*/
/** Bullets as word processors and Chinese input write them, and a checkbox with no bullet or no space. */
const TYPED_BULLET = /^([ \t]*)(?:[•◦▪‣·●][ \t]*|\d+、[ \t]*|[-*]?(?=\[[ xX]?\] ))/

const LINES_AT_ONCE = 500

// Only the block structure is read: a title stays as it was typed.
const markdown = new MarkdownIt('commonmark', { html: false }).disable('inline')

/** A top-level item or paragraph, as the lines that it spans. */
interface Block {
  start: number
  end: number
  isProse: boolean
}

function blocksIn(source: string[], from: number, length: number): Block[] {
  return markdown.parse(source.slice(from, from + length).join('\n'), {}).flatMap(({ type, level, map }) => {
    const isWanted = (type === 'list_item_open' && level === 1) || (type === 'paragraph_open' && level === 0)
    return isWanted && map ? { start: from + map[0], end: from + map[1], isProse: level === 0 } : []
  })
}

function entryOf(source: string[], { start, end, isProse }: Block): Entry {
  if (isProse) return { place: `Line ${start + 1}`, title: source[start] ?? '', isProse }
  const text = (source[start] ?? '').replace(MARKER, '')
  return {
    place: `Line ${start + 1}`,
    title: text.replace(BOX, ''),
    description: dedent(source.slice(start + 1, end))
      .join('\n')
      .trim(),
    isFinished: BOX.exec(text)?.[1]?.toLowerCase() === 'x',
  }
}

/** Each top-level item is a task, and whatever is nested in it the description. Headings are passed over. */
export function* readMarkdown(typed: string): Steps<Entry[]> {
  const source = dedent(linesOf(typed).map((line) => line.replace(TYPED_BULLET, '$1- ').replace('- ☐', '- [ ]')))
  const entries: Entry[] = []
  for (let from = 0, length = LINES_AT_ONCE; ;) {
    yield
    const blocks = blocksIn(source, from, length)
    // The last block may go on past the stretch, so the next begins with it.
    const next = from + length >= source.length ? undefined : (blocks.pop()?.start ?? from)
    entries.push(...blocks.map((block) => entryOf(source, block)))
    if (next === undefined) return entries
    length = next === from ? length * 4 : LINES_AT_ONCE
    from = next
  }
}

export function readLines(text: string): Entry[] {
  return linesOf(text).flatMap((line, index) =>
    line.trim() === '' ? [] : [{ place: `Line ${index + 1}`, title: line }],
  )
}

const linesOf = (text: string) => refuseIfTooLong(text.split('\n', MOST_ROWS + 1))

function dedent(lines: string[]): string[] {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0)
  const shared = Math.min(...indents)
  return lines.map((line) => line.slice(shared))
}
