import type { SquadFile } from '../../src-host/contract/transfer.ts'

/** Small enough that DSH takes each part without a pause. */
const PART = { rows: 250, characters: 500_000 }

/** The file's rows, in order, a few at a time. There is always at least one part. */
export function partsOf({ tables }: SquadFile): SquadFile['tables'][] {
  const parts: [string, SquadFile['tables'][string][number]][][] = [[]]
  let characters = 0
  for (const [table, rows] of Object.entries(tables)) {
    for (const row of rows) {
      if (parts.at(-1)?.length === PART.rows || characters > PART.characters) {
        parts.push([])
        characters = 0
      }
      parts.at(-1)?.push([table, row])
      characters += JSON.stringify(row).length
    }
  }
  return parts.map((part) =>
    Object.fromEntries(
      [...Map.groupBy(part, ([table]) => table)].map(([table, rows]) => [table, rows.map(([, row]) => row)]),
    ),
  )
}
