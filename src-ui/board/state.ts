import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Card } from '../../src-host/contract/task.ts'
import type { Lane } from './lanes.ts'

export type Grouping = 'worker' | 'status'

export const useBoardView = create<{ grouping: Grouping }>()(
  persist(() => ({ grouping: 'worker' as Grouping }), { name: 'dsh-squad:board' }),
)

/** A place on the board: in a lane, before a card or, for null, at its end. */
export interface Spot {
  lane: Lane
  before: Card | null
}

export interface Drag {
  card: Card
  from: Spot
  /** Null while the pointer is outside every lane. */
  to: Spot | null
  byKeyboard: boolean
}

export const useDrag = create<{ drag: Drag | null }>(() => ({ drag: null }))

export const isSameSpot = (a: Spot | null, b: Spot | null): boolean =>
  a?.lane.id === b?.lane.id && a?.before?.id === b?.before?.id
