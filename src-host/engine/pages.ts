import { z } from 'zod'
import type { Page } from '../contract/memory.ts'

// Lists that run from the newest row to the oldest.

export const PAGE_SIZE = 50

/** Parses to the id that the page's rows are below. */
export const idCursor = z
  .string()
  .regex(/^\d{1,15}$/, 'must be the next_cursor of the page before')
  .transform(Number)
  .optional()

/** `rows` holds one more than a page if there are more. */
export function toPage<Item extends { id: number }>(rows: Item[]): Page<Item> {
  const items = rows.slice(0, PAGE_SIZE)
  return { items, next_cursor: rows.length > PAGE_SIZE ? String(items.at(-1)?.id) : null }
}
