import { isUtf8 } from 'node:buffer'
import { stripVTControlCharacters } from 'node:util'
import { detect } from 'chardet'
import type { ImportFormat } from '../../contract/transfer.ts'
import { gather, type Steps } from '../../engine/steps.ts'
import { unreadable, type Entry } from './entry.ts'
import { isJson, readIssues } from './issues.ts'
import { readLines, readMarkdown } from './list.ts'
import { findHeader, findLoneHeader, readTable, refuseUntitledTable } from './table.ts'

/** Spreadsheets save in the computer's own code page, and the file does not say which. */
export function decode(bytes: Buffer, named: string | undefined): { text: string; encoding: string } {
  const encoding = named ?? (isUtf8(bytes) ? 'utf-8' : String(detect(bytes.subarray(0, 20_000))))
  try {
    const decoder = new TextDecoder(encoding, { fatal: true })
    return { text: decoder.decode(bytes), encoding: decoder.encoding }
  } catch {
    throw unreadable(`The file can't be read as ${encoding} text. Choose its encoding, or save it as "CSV UTF-8".`)
  }
}

/** Takes off what editors, terminals and chats put around a text. */
function tidy(saved: string): string {
  const text = stripVTControlCharacters(saved)
    .replaceAll('\uFEFF', '')
    .replaceAll('\u001A', '')
    .replaceAll('\u00A0', ' ')
    .replace(/\r\n?/g, '\n')
    .trimEnd()
  const isFenced = /^\s*```/.test(text) && text.endsWith('\n```') && text.split('\n```', 4).length <= 2
  const inner = isFenced ? text.slice(text.indexOf('\n', text.indexOf('```')), -'```'.length) : text
  // Such as the command that printed the JSON.
  return inner.replace(/^(?:[^\n[{*-][^\n]*\n|\n){1,3}(?=\[\s*\{\s*")/, '')
}

export function* readEntries(saved: string): Steps<{ format: ImportFormat; entries: Entry[] }> {
  if (saved.includes('\0')) throw unreadable('This is not plain text. Save a spreadsheet as "CSV UTF-8" first.')
  if (saved.includes('\uFFFD\uFFFD')) {
    throw unreadable(
      'Part of the text was lost to a wrong encoding (it shows as \uFFFD). Save the original as "CSV UTF-8".',
    )
  }
  const text = tidy(saved)
  yield
  if (isJson(text)) return { format: 'json', entries: yield* gather(readIssues(text)) }
  const header = findHeader(text)
  if (header) return { format: 'csv', entries: yield* gather(readTable(text, header)) }
  refuseUntitledTable(text)
  yield
  const items = yield* readMarkdown(text)
  if (items.some(({ isProse }) => !isProse)) return { format: 'markdown', entries: items }
  const column = findLoneHeader(text)
  if (column) return { format: 'csv', entries: yield* gather(readTable(text, column)) }
  return { format: 'list', entries: readLines(text) }
}
