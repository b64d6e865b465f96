import { create } from 'zustand'
import type { Card } from '../../src-host/contract/task.ts'

interface Selection {
  cards: ReadonlyMap<number, Card>
  /** The card last picked, from which Shift extends. */
  anchor?: number
}

export const useSelection = create<Selection>(() => ({ cards: new Map() }))

export const clearSelection = (): void => void useSelection.setState({ cards: new Map(), anchor: undefined })

export function select(picked: Card[]): void {
  useSelection.setState(({ cards }) => ({
    cards: new Map([...cards, ...picked.map((card) => [card.id, card] as const)]),
  }))
}

/** Adds or removes a card. With `list`, adds every card of it from the last one picked to this one. */
export function toggleSelected(card: Card, list: Card[] = []): void {
  const { cards, anchor } = useSelection.getState()
  const ends = [anchor, card.id].map((id) => list.findIndex((other) => other.id === id))
  if (!ends.includes(-1)) return select(list.slice(Math.min(...ends), Math.max(...ends) + 1))
  const next = new Map(cards)
  if (!next.delete(card.id)) next.set(card.id, card)
  useSelection.setState({ cards: next, anchor: card.id })
}
