import MarkdownIt from 'markdown-it'
import { MOST_ROWS, refuseIfTooLong, type Entry } from './entry.ts'

const MARKER = /^\s*(?:[-*+]|\d+[.)])[ \t]*/
const BOX = /^\[([ xX]?)\](?!\()\s*/
/** Bullets as word processors and Chinese input write them, and a checkbox with no bullet or no space. */
const TYPED_BULLET = /^([ \t]*)(?:[•◦▪‣·●][ \t]*|\d+、[ \t]*|[-*]?(?=\[[ xX]?\] ))/

// Only the block structure is read: a title stays as it was typed.
const markdown = new MarkdownIt('commonmark', { html: false }).disable('inline')

/** Each top-level item is a task, and whatever is nested in it the description. Headings are passed over. */
export function readMarkdown(typed: string): Entry[] {
  const source = dedent(linesOf(typed).map((line) => line.replace(TYPED_BULLET, '$1- ').replace('- ☐', '- [ ]')))
  const blocks = markdown
    .parse(source.join('\n'), {})
    .filter(
      ({ type, level }) => (type === 'list_item_open' && level === 1) || (type === 'paragraph_open' && level === 0),
    )
  return blocks.map(({ map, level }) => {
    const [start = 0, end] = map ?? []
    if (level === 0) return { place: `Line ${start + 1}`, title: source[start] ?? '', isProse: true }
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

const linesOf = (text: string) => refuseIfTooLong(text.split('\n', MOST_ROWS + 1))

function dedent(lines: string[]): string[] {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0)
  const shared = Math.min(...indents)
  return lines.map((line) => line.slice(shared))
}
