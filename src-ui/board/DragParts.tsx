import { useDraggable, useDroppable } from '@dnd-kit/react'
import { memo, useMemo } from 'react'
import { useDragParts, type CardPart, type LanePart } from './drag-parts.ts'

const Source = memo(function Source({ card, lane, element, handle }: CardPart) {
  const data = useMemo(() => ({ card, lane }), [card, lane])
  useDraggable({ id: `${lane.id}:${card.id}`, data, element, handle })
  return null
})

const Target = memo(function Target({ lane, element }: Omit<LanePart, 'cards'>) {
  useDroppable({ id: lane.id, element })
  return null
})

/** Tells dnd-kit of each card and lane on screen. */
export function DragParts() {
  return Object.entries(useDragParts()).map(([key, part]) =>
    'card' in part ? <Source key={key} {...part} /> : <Target key={key} lane={part.lane} element={part.element} />,
  )
}
