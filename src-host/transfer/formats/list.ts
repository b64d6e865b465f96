import MarkdownIt from 'markdown-it'
import { unreadable, type Entry } from './entry.ts'

const MOST_LINES = 20_000
const MARKER = /^\s*(?:[-*+]|\d+[.)])[ \t]*/
const BOX = /^\[([ xX]?)\](?!\()\s*/
/** Bullets as word processors and Chinese input write them, and a checkbox with no bullet or no space. */
const TYPED_BULLET = /^([ \t]*)(?:[•◦▪‣·●][ \t]*|\d+、[ \t]*|[-*]?(?=\[[ xX]?\] ))/gm

// Only the block structure is read: a title stays as it was typed.
const markdown = new MarkdownIt('commonmark', { html: false }).disable('inline')

/** Each top-level item is a task, and whatever is nested in it the description. Headings and prose are passed over. */
export function readMarkdown(typed: string): Entry[] {
  const lines = linesOf(typed.replace(TYPED_BULLET, '$1- ').replaceAll('- ☐', '- [ ]'))
  const source = dedent(lines)
  const items = markdown
    .parse(source.join('\n'), {})
    .filter(({ type, level }) => type === 'list_item_open' && level === 1)
  return items.map(({ map }) => {
    const [start = 0, end] = map ?? []
    const text = (source[start] ?? '').replace(MARKER, '')
    return {
      place: `Line ${start + 1}`,
      title: text.replace(BOX, ''),
      description: dedent(source.slice(start + 1, end))
        .join('\n')
        .trim(),
      isFinished: BOX.exec(text)?.[1]?.toLowerCase() === 'x',
    }
  })
}

export function readLines(text: string): Entry[] {
  return linesOf(text).flatMap((line, index) =>
    line.trim() === '' ? [] : [{ place: `Line ${index + 1}`, title: line }],
  )
}

function linesOf(text: string): string[] {
  const lines = text.split('\n', MOST_LINES + 1)
  if (lines.length > MOST_LINES) throw unreadable(`A list has at most ${MOST_LINES} lines. Import it in parts.`)
  return lines
}

function dedent(lines: string[]): string[] {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0)
  const shared = Math.min(...indents)
  return lines.map((line) => line.slice(shared))
}
