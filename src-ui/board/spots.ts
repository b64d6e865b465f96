import type { Card } from '../../src-host/contract/task.ts'
import { anchorsFor, isPinned, refusalOf, type Lane } from './lanes.ts'
import type { Drag, Spot } from './state.ts'

/** The loaded cards of each lane on the board, by lane id. */
export type LaneCards = Map<string, Card[]>

function anchorsIn(lane: Lane, { card }: Drag, cards: LaneCards): Card[] {
  return anchorsFor(card, lane, cards.get(lane.id) ?? [])
}

function spotAtIndex(lane: Lane, index: number, drag: Drag, cards: LaneCards): Spot {
  return isPinned(drag.card, lane)
    ? drag.from
    : { lane, before: anchorsIn(lane, drag, cards)[Math.max(index, 0)] ?? null }
}

/** How many of its lane's other queued cards come before a spot. */
export function indexOfSpot({ lane, before }: Spot, drag: Drag, cards: LaneCards): number {
  const anchors = anchorsIn(lane, drag, cards)
  return before ? anchors.findIndex(({ id }) => id === before.id) : anchors.length
}

/** The spot at a height in a lane: after the last card drawn above it. */
export function spotAtHeight(lane: Lane, element: Element, y: number, drag: Drag, cards: LaneCards): Spot {
  const above = [...element.querySelectorAll<HTMLElement>('[data-card]')].filter((card) => {
    const { top, height } = card.getBoundingClientRect()
    return top + height / 2 < y
  })
  const ids = new Set(above.map((card) => Number(card.dataset.card)))
  return spotAtIndex(lane, anchorsIn(lane, drag, cards).findLastIndex(({ id }) => ids.has(id)) + 1, drag, cards)
}

/** One arrow key: `x` steps to the next lane that can take the card, and `y` past one card. */
export function spotAfterKey(
  by: { x: number; y: number },
  lanes: Lane[],
  drag: Drag,
  cards: LaneCards,
  stacked: boolean,
): Spot {
  const current = drag.to ?? drag.from
  const index = indexOfSpot(current, drag, cards)
  const open = lanes.filter((lane) => !refusalOf(drag.card, lane))
  const neighbour = (step: number) => open[open.findIndex(({ id }) => id === current.lane.id) + step]
  const [across, down] = [Math.sign(by.x), Math.sign(by.y)]
  if (across) {
    const lane = neighbour(across)
    return lane ? spotAtIndex(lane, index, drag, cards) : current
  }
  const next = spotAtIndex(current.lane, index + down, drag, cards)
  // Where lanes are stacked, the end of one leads into the next.
  const lane = stacked && next.before?.id === current.before?.id ? neighbour(down) : undefined
  return lane ? spotAtIndex(lane, down > 0 ? 0 : Infinity, drag, cards) : next
}
