import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { MOST_PRICES, TOKEN_KINDS, type Price, type PriceBook } from '../contract/spend.ts'
import { isSameName } from '../engine/text.ts'
import type { Db } from '../store/db.ts'
import { remembered } from '../store/remembered.ts'
import { COST_UNITS } from './totals.ts'

const EMPTY: PriceBook = { currency: 'USD', time_zone: 'UTC', prices: [] }
const ANY_MODEL = '*'

export type Tokens = Record<(typeof TOKEN_KINDS)[number], number>

const clocks = new Map<string, Intl.DateTimeFormat>()

/** Throws if the zone is unknown. */
function clockIn(timeZone: string): Intl.DateTimeFormat {
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' })
  clocks.set(timeZone, clock)
  return clock
}

function isTimeZone(name: string): boolean {
  try {
    return Boolean(clockIn(name))
  } catch {
    return false
  }
}

const rate = z.number().min(0).max(1e9)
const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time such as 08:30')

const PriceInput = z
  .strictObject({
    provider: input.line(200),
    model: input.line(200),
    from: timeOfDay.optional(),
    to: timeOfDay.optional(),
    input: rate,
    output: rate,
    cache_read: rate.optional(),
    cache_write: rate.optional(),
  })
  .refine(
    ({ from, to }) => (from === undefined ? to === undefined : to !== undefined && to !== from),
    'needs two different times in "from" and "to", or neither',
  )

function covers({ from, to }: Price, time: string): boolean {
  if (from === undefined || to === undefined) return true
  return from < to ? from <= time && time < to : from <= time || time < to
}

function clash(a: Price, b: Price): boolean {
  if (!isSameName(a.provider, b.provider) || !isSameName(a.model, b.model)) return false
  return a.from && b.from ? covers(a, b.from) || covers(b, a.from) : a.from === b.from
}

export const PriceBookInput = z.strictObject({
  prices: input.listOf(PriceInput, MOST_PRICES).superRefine((prices, context) => {
    const twin = prices.find((price, index) => prices.slice(0, index).some((other) => clash(price, other)))
    if (twin) context.addIssue(`has two prices for ${twin.provider}/${twin.model} at the same time of day`)
  }),
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, 'must be a code such as USD or CNY')
    .optional(),
  time_zone: input.line(64).refine(isTimeZone, 'must be a time zone such as UTC or Asia/Shanghai').optional(),
})

const storedBook = remembered(['spend_prices'], (db, id: number) => {
  const stored = db.value<string>('SELECT book FROM spend_prices WHERE id = ?', id)
  return stored ? (JSON.parse(stored) as PriceBook) : EMPTY
})

export const readPriceBook = (db: Db): PriceBook => storedBook(db, 1)

/** Null if the book lacks the model, or a kind of token that the request used. */
export function costOf(book: PriceBook, request: Tokens & { provider: string; model: string; at: number }) {
  const applies = (price: Price) => !price.from || covers(price, clockIn(book.time_zone).format(request.at))
  const precision = ({ model, from }: Price) => (model === ANY_MODEL ? 0 : 2) + (from ? 1 : 0)
  const [price] = book.prices
    .filter(({ provider }) => isSameName(provider, request.provider))
    .filter((candidate) => candidate.model === ANY_MODEL || isSameName(candidate.model, request.model))
    .filter(applies)
    .toSorted((a, b) => precision(b) - precision(a))
  if (!price || TOKEN_KINDS.some((kind) => request[kind] > 0 && price[kind] === undefined)) return null
  return Math.round(TOKEN_KINDS.reduce((sum, kind) => sum + request[kind] * (price[kind] ?? 0), 0) * (COST_UNITS / 1e6))
}
