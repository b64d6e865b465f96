import { z } from 'zod'
import { defineQuery } from '../engine/define.ts'
import { csvDownload } from '../engine/downloads.ts'
import type { View } from '../engine/types.ts'
import type { Entry } from './ledger.ts'
import { readPriceBook } from './price-book.ts'
import { COST_UNITS } from './totals.ts'

const ROWS_AT_ONCE = 500
const UNKNOWN = 'unknown'
const HEADER =
  'time,day,squad,worker,subagent,task,title,provider,model,purpose,input_tokens,output_tokens,cache_read_tokens,cache_write_tokens,cost,currency'

type Row = Entry & { title: string | null }

function cellsOf(row: Row, squad: string, currency: string): unknown[] {
  const isKnown = row.state === 'metered' || row.state === 'refused'
  return [
    new Date(row.at).toISOString(),
    row.day,
    squad,
    row.worker ?? 'orchestrator',
    row.subagent ? 'yes' : 'no',
    row.task_id,
    row.title,
    row.provider,
    row.model,
    row.purpose,
    ...[row.input, row.output, row.cache_read, row.cache_write].map((tokens) => (isKnown ? tokens : UNKNOWN)),
    isKnown && row.cost !== null ? (row.cost / COST_UNITS).toFixed(9) : UNKNOWN,
    currency,
  ]
}

function* batchesOf({ db, squad }: View): Generator<unknown[][]> {
  const { currency } = readPriceBook(db)
  const sql = `SELECT r.*, t.title FROM spend_requests r LEFT JOIN tasks t ON t.squad_id = r.squad_id AND t.id = r.task_id
    WHERE r.squad_id = ? AND r.id > ? ORDER BY r.id LIMIT ?`
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows: Row[] = db.all(sql, squad.id, after, ROWS_AT_ONCE)
    yield rows.map((row) => cellsOf(row, squad.name, currency))
    after = rows[ROWS_AT_ONCE - 1]?.id
  }
}

export const exportQuery = defineQuery({
  path: 'spend/export',
  description: 'The ledger as CSV, one row for each model request.',
  input: z.strictObject({}),
  run: (view) => csvDownload('spend.csv', HEADER, batchesOf(view)),
})
