import { parsePatch } from 'diff/lib/patch/parse.js'

export interface Line {
  kind: 'hunk' | 'added' | 'removed' | 'same'
  before: number | null
  after: number | null
  code: string
}

export function linesOf(patch: string): Line[] {
  const hunks = parsePatch(patch).flatMap((file) => file.hunks)
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    let [before, after] = [oldStart, newStart]
    const heading = `@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`
    const note = (code: string): Line => ({ kind: 'hunk', before: null, after: null, code })
    const rows = lines.map((line): Line => {
      const code = line.slice(1).replace(/\r$/, '')
      if (line[0] === '+') return { kind: 'added', before: null, after: after++, code }
      if (line[0] === '-') return { kind: 'removed', before: before++, after: null, code }
      return line[0] === '\\' ? note(line) : { kind: 'same', before: before++, after: after++, code }
    })
    return [note(heading), ...rows]
  })
}
