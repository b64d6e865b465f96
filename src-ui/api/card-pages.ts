import type { BoardPage, Card, TaskStatus } from '../../src-host/contract/task.ts'

export interface CardFilter {
  statuses: readonly TaskStatus[]
  /** A worker's name, or null for unassigned cards. Absent for anyone's. */
  assignee?: string | null
  /** The board route's further parameters, as a query string. Only the host can tell what matches them. */
  search: string
}

/** The loaded pages of a filter after `changed` cards have been added, moved, updated or taken out. */
export function placeCards(pages: BoardPage[], filter: CardFilter, changed: Card[], matchedSearch = ''): BoardPage[] {
  const changedIds = new Set(changed.map((card) => card.id))
  const loaded = pages.flatMap((page) => page.items)
  const loadedIds = new Set(loaded.map((card) => card.id))
  const lastLoadedPosition = pages.at(-1)?.next_cursor ? (loaded.at(-1)?.position ?? -Infinity) : Infinity

  const arrivals = changed.filter(
    (card) =>
      filter.statuses.includes(card.status) &&
      (filter.assignee === undefined || filter.assignee === card.assignee) &&
      (!card.archived || new URLSearchParams(filter.search).has('archived')) &&
      (!filter.search || filter.search === matchedSearch || loadedIds.has(card.id)) &&
      card.position <= lastLoadedPosition,
  )
  if (arrivals.length === 0 && changedIds.isDisjointFrom(loadedIds)) return pages

  const cards = [...loaded.filter((card) => !changedIds.has(card.id)), ...arrivals]
  cards.sort((a, b) => a.position - b.position || a.id - b.id)
  return pages.map((page, index) => ({
    ...page,
    items: cards.splice(0, index === pages.length - 1 ? cards.length : page.items.length),
  }))
}

/** A card that moves between the reads of two pages can be on both. */
export function cardsOf(pages: BoardPage[]): Card[] {
  return [...new Map(pages.flatMap((page) => page.items).map((card) => [card.id, card])).values()]
}
