import { setImmediate as nextTurn } from 'node:timers/promises'
import { z } from 'zod'
import type { PriceBook } from '../contract/spend.ts'
import { defineCommand, defineGlobalQuery } from '../engine/define.ts'
import type { Effect, Tx } from '../engine/types.ts'
import { enqueue, record } from '../engine/writes.ts'
import { revise, type Entry } from './ledger.ts'
import { PriceBookInput, readPriceBook } from './price-book.ts'
import { tripAllReached } from './trips.ts'

const ENTRIES_AT_ONCE = 100

interface Repricing {
  /** Newest first, so that today's limits are right soonest. */
  below: number
  all: boolean
}

const queueRepricing = (tx: Tx, job: Repricing) => enqueue(tx, reprice, job, { lane: `reprice:${tx.squad.id}` })

export const reprice: Effect<Repricing> = {
  kind: 'reprice',
  async run(_view, { payload: { below, all } }) {
    await nextTurn()
    return (tx) => {
      const book = readPriceBook(tx.db)
      const sql = 'SELECT * FROM spend_requests WHERE squad_id = ? AND id < ? ORDER BY id DESC LIMIT ?'
      const entries = tx.db.all<Entry>(sql, tx.squad.id, below, ENTRIES_AT_ONCE)
      for (const entry of entries) if (all || entry.cost === null) revise(tx.db, book, entry)
      const last = entries[ENTRIES_AT_ONCE - 1]
      if (last) return queueRepricing(tx, { below: last.id, all })
      record(tx, 'spend.repriced')
      tripAllReached(tx)
    }
  },
}

export const pricesSet = defineCommand({
  name: 'prices_set',
  description:
    'Replace the price book, which all squads share. Past requests with no cost get one; with `reprice`, or in a new currency, all are priced again.',
  callers: ['person'],
  input: PriceBookInput.extend({ reprice: z.boolean().optional() }),
  run(tx, { prices, currency, time_zone, reprice: all = false }) {
    const old = readPriceBook(tx.db)
    const book: PriceBook = { prices, currency: currency ?? old.currency, time_zone: time_zone ?? old.time_zone }
    tx.db.run('REPLACE INTO spend_prices VALUES (1, ?)', JSON.stringify(book))
    const job = { below: Number.MAX_SAFE_INTEGER, all: all || book.currency !== old.currency }
    for (const id of tx.db.column<number>('SELECT id FROM squads')) queueRepricing({ ...tx, ...tx.core.view(id) }, job)
    record(tx, 'spend.prices_set')
    return book
  },
})

export const pricesQuery = defineGlobalQuery({
  path: 'prices',
  description: 'The price book: `{currency, time_zone, prices}`.',
  input: z.strictObject({}),
  run: ({ db }) => readPriceBook(db),
})
