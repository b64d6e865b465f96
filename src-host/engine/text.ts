/** At most `length` characters, ending in an ellipsis if any were cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`
}

export function oneLine(text: string, length: number): string {
  return clip(
    text
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  )
}

/** Marks every line as somebody's words, so that none can pass for an instruction from Squad or the person. */
export function quote(text: string): string {
  return text.replace(/^/gm, '> ')
}

/** The person's own words stand as they are; anybody else's are quoted. */
export function attributed(actor: string, text: string): string {
  return actor === 'person' ? text : quote(text)
}

/** "a, b and 3 more" */
export function listed(items: readonly string[], most = 12, total = items.length): string {
  const shown = items.slice(0, most)
  return total > shown.length ? `${shown.join(', ')} and ${total - shown.length} more` : shown.join(', ')
}

export function taskList(ids: readonly number[], total = ids.length): string {
  return listed(
    ids.map((id) => `#${id}`),
    12,
    total,
  )
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n')
}

export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n')
}

/** The leading items whose UTF-8 size together fits `bytes`; always at least one. */
export function fitting<Item>(items: readonly Item[], bytes: number, text: (item: Item) => string = String): Item[] {
  let used = 0
  const overflow = items.findIndex((item) => (used += Buffer.byteLength(text(item)) + 1) > bytes)
  return overflow < 0 ? [...items] : items.slice(0, Math.max(overflow, 1))
}

/** How a sentence names an actor. */
export function who(actor: string): string {
  if (actor === 'squad') return 'Squad'
  return actor === 'person' || actor === 'orchestrator' ? `the ${actor}` : `worker ${actor}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Letter case does not matter. */
export const isSameName = (one: string, other: string | null | undefined) => one.toLowerCase() === other?.toLowerCase()
