import { ReadableStream } from 'node:stream/web'
import { setImmediate as nextTurn } from 'node:timers/promises'
import Papa from 'papaparse'

/** A file that is written a piece at a time, as the browser takes it, with a turn for other work after each. */
export function download(name: string, type: string, pieces: Iterable<string>): Response {
  async function* bytes() {
    for (const piece of pieces) {
      yield Buffer.from(piece)
      await nextTurn()
    }
  }
  const filename = encodeURIComponent(name.toWellFormed()).replace(/['()*]/g, '_')
  return new Response(ReadableStream.from(bytes()) as ConstructorParameters<typeof Response>[0], {
    headers: {
      'content-type': `${type}; charset=utf-8`,
      'content-disposition': `attachment; filename*=UTF-8''${filename}`,
    },
  })
}

/** Spreadsheets also look for a formula after spaces, and some take the full-width signs. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/

/** A CSV for spreadsheets, in which no cell can act as a formula. */
export function csvDownload(name: string, header: string, batches: Iterable<unknown[][]>): Response {
  function* pieces() {
    // Excel needs the byte order mark to read UTF-8.
    yield `\uFEFF${header}\r\n`
    for (const rows of batches) {
      if (rows.length > 0)
        yield `${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes: (cell) => /[;\t]/.test(cell) })}\r\n`
    }
  }
  return download(name, 'text/csv', pieces())
}
