import type { DragDropManager } from '@dnd-kit/dom'
import { DOMRectangle } from '@dnd-kit/dom/utilities'
import { useDragDropManager } from '@dnd-kit/react'
import { useComputed } from '@dnd-kit/react/hooks'
import { useLayoutEffect, useState } from 'react'
import { createPortal } from 'react-dom'
import css from './board.module.css'
import { CardPreview } from './Card.tsx'
import { useDrag, type Drag } from './state.ts'

/**
 * The dragged card as it follows the pointer. dnd-kit's own overlay adds a style sheet as the first drag starts, which
 * lays out all of DSH's page again.
 */
export function LiftedCard() {
  const manager = useDragDropManager()
  const drag = useDrag((state) => state.drag)
  const source = manager?.dragOperation.source?.element
  return drag && source && <Following drag={drag} source={source} manager={manager} />
}

function Following({ drag, source, manager }: { drag: Drag; source: Element; manager: DragDropManager }) {
  const [origin] = useState(() => new DOMRectangle(source))
  const { x, y } = useComputed(() => manager.dragOperation.position.delta, [manager], true).value
  // dnd-kit finds the lane under a drag by its shape, and takes no arrow key without one.
  useLayoutEffect(
    () => void Object.assign(manager.dragOperation, { shape: origin.translate(x, y) }),
    [manager, origin, x, y],
  )
  // A card moved by keyboard is drawn in its slot instead.
  if (drag.byKeyboard) return null
  const { top, left, width } = origin
  return createPortal(
    <div data-squad className={css.lifted} style={{ top, left, width, translate: `${x}px ${y}px` }}>
      <CardPreview card={drag.card} state="lifted" />
    </div>,
    document.body,
  )
}
