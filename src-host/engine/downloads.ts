import { setImmediate as nextTurn } from 'node:timers/promises'
import { stringify } from 'csv-stringify/sync'

/** A file that is written a piece at a time, as the browser takes it, with a turn for other work after each. */
export function download(name: string, type: string, pieces: Iterable<string>): Response {
  async function* bytes() {
    for (const piece of pieces) {
      yield Buffer.from(piece)
      await nextTurn()
    }
  }
  const filename = encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, '_')
  return new Response(ReadableStream.from(bytes()) as BodyInit, {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename*=UTF-8''${filename}`,
    },
  })
}

/** A CSV for spreadsheets, in which no cell can act as a formula. */
export function csvDownload(name: string, header: string, batches: Iterable<unknown[][]>): Response {
  function* pieces() {
    // Excel needs the byte order mark to read UTF-8.
    yield `\uFEFF${header}\r\n`
    for (const rows of batches)
      yield stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ })
  }
  return download(name, 'text/csv', pieces())
}
