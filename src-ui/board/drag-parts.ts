/** The cards and lanes on screen. Dragging arrives after the board's first frame, and finds them here. */
import { useEffect, useId, type RefObject } from 'react'
import { create } from 'zustand'
import type { Card } from '../../src-host/contract/task.ts'
import type { Lane } from './lanes.ts'
import type { LaneCards } from './spots.ts'

export interface CardPart {
  lane: Lane
  card: Card
  element: RefObject<HTMLElement>
  handle: RefObject<HTMLElement>
}

export interface LanePart {
  lane: Lane
  cards: Card[]
  element: HTMLElement | null
}

export const useDragParts = create<Record<string, CardPart | LanePart>>(() => ({}))

/** `part` must be memoised. */
export function useDragPart(part: CardPart | LanePart): void {
  const key = useId()
  useEffect(() => useDragParts.setState({ [key]: part }), [key, part])
  useEffect(() => () => useDragParts.setState(({ [key]: _gone, ...others }) => others, true), [key])
}

export const laneCards = (): LaneCards =>
  new Map(
    Object.values(useDragParts.getState()).flatMap((part) => ('cards' in part ? [[part.lane.id, part.cards]] : [])),
  )
