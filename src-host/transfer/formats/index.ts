import { isUtf8 } from 'node:buffer'
import { detect } from 'chardet'
import type { ImportFormat } from '../../contract/transfer.ts'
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

export function readEntries(saved: string): { format: ImportFormat; entries: Entry[] } {
  if (saved.includes('\0')) throw unreadable('This is not plain text. Save a spreadsheet as "CSV UTF-8" first.')
  if (saved.includes('\uFFFD\uFFFD')) {
    throw unreadable(
      'Part of the text was lost to a wrong encoding (it shows as \uFFFD). Save the original as "CSV UTF-8".',
    )
  }
  // Old DOS tools end a file with Ctrl+Z.
  const text = saved.replaceAll('\uFEFF', '').replaceAll('\u001A', '').replace(/\r\n?/g, '\n')
  if (isJson(text)) return { format: 'json', entries: readIssues(text) }
  const header = findHeader(text)
  if (header) return { format: 'csv', entries: readTable(text, header) }
  refuseUntitledTable(text)
  const items = readMarkdown(text)
  if (items.length > 0) return { format: 'markdown', entries: items }
  const column = findLoneHeader(text)
  return column ? { format: 'csv', entries: readTable(text, column) } : { format: 'list', entries: readLines(text) }
}
