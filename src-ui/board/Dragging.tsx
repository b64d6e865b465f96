import {
  AutoScroller,
  KeyboardSensor,
  PointerActivationConstraints,
  PointerSensor,
  type DragDropManager,
} from '@dnd-kit/dom'
import { DragDropProvider } from '@dnd-kit/react'
import { useEffect, useRef, useState } from 'react'
import type { Card } from '../../src-host/contract/task.ts'
import { holdLayout } from '../api/live.ts'
import { useSquadName } from '../api/queries.ts'
import { useCompact } from '../shell/navigation.ts'
import { Announcement } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { DRAG_HELP_ID } from './Card.tsx'
import { laneCards } from './drag-parts.ts'
import { DragParts } from './DragParts.tsx'
import { anchorAfter, type Lane } from './lanes.ts'
import { LiftedCard } from './LiftedCard.tsx'
import { text } from './locales.ts'
import { useLaneName, useMove } from './moves.ts'
import { indexOfSpot, spotAfterKey, spotAtHeight } from './spots.ts'
import { isSameSpot, useDrag, type Drag, type Spot } from './state.ts'

const { Delay, Distance } = PointerActivationConstraints

const SENSORS = [
  // A click opens the card and a swipe scrolls, so a drag needs some travel or a long press.
  PointerSensor.configure({
    activationConstraints: ({ pointerType }) =>
      pointerType === 'touch' ? [new Delay({ value: 250, tolerance: 5 })] : [new Distance({ value: 5 })],
  }),
  // Enter is left to open the card, and Tab to give up.
  KeyboardSensor.configure({
    keyboardCodes: {
      ...KeyboardSensor.defaults.keyboardCodes,
      start: ['Space'],
      end: ['Space', 'Enter'],
      cancel: ['Escape', 'Tab'],
    },
  }),
]

// dnd-kit's announcements know of lanes but not of places in them, so the board makes its own. Its plugins for the
// cursor and for text selection restyle every element of DSH's page, at the start of a drag and again at its end.
const PLUGINS = [AutoScroller]

/** Lets the board's cards be dragged between `lanes`. Live updates wait until the drop. */
export function Dragging({ lanes }: { lanes: Lane[] }) {
  const t = useText(text)
  const squad = useSquadName()
  const stacked = useCompact()
  const move = useMove()
  const laneName = useLaneName()
  const [announcement, announce] = useState('')
  const active = useRef<AbortController | undefined>(undefined)
  useEffect(() => () => active.current?.abort(), [])

  function aimAt(choose: (drag: Drag) => Spot | null): void {
    const { drag } = useDrag.getState()
    if (!drag) return
    const to = choose(drag)
    if (isSameSpot(to, drag.to)) return
    useDrag.setState({ drag: { ...drag, to } })
    if (to && drag.byKeyboard) announce(t.over(laneName(to.lane), indexOfSpot(to, drag, laneCards()) + 1))
  }

  function followPointer({ dragOperation: { target, position } }: DragDropManager, y = position.current.y): void {
    const lane = lanes.find(({ id }) => id === target?.id)
    aimAt((drag) => {
      if (drag.byKeyboard) return drag.to
      return lane && target?.element ? spotAtHeight(lane, target.element, y, drag, laneCards()) : null
    })
  }

  function start(manager: DragDropManager): void {
    const { source, activatorEvent } = manager.dragOperation
    const { card, lane } = (source?.data ?? {}) as { card: Card; lane: Lane }
    const from = { lane, before: anchorAfter(card, lane, laneCards().get(lane.id) ?? []) }
    active.current = new AbortController()
    const { signal } = active.current
    signal.addEventListener('abort', holdLayout(squad))
    signal.addEventListener('abort', () => useDrag.setState({ drag: null }))
    // A lane scrolls under a pointer that rests at its edge.
    document.addEventListener('scroll', () => followPointer(manager), { capture: true, signal })
    useDrag.setState({ drag: { card, from, to: from, byKeyboard: activatorEvent instanceof KeyboardEvent } })
    announce(t.pickedUp(card.id))
  }

  function end(canceled: boolean): void {
    const { drag } = useDrag.getState()
    const to = drag && !canceled && !isSameSpot(drag.to, drag.from) ? drag.to : null
    if (drag && to) void move(drag.card, to.lane, to.before)
    announce(to ? t.dropped(laneName(to.lane)) : t.putBack)
    active.current?.abort()
  }

  return (
    <DragDropProvider
      sensors={SENSORS}
      plugins={PLUGINS}
      onDragStart={(_event, manager) => start(manager)}
      onDragOver={(_event, manager) => followPointer(manager)}
      onDragMove={(event, manager) => {
        const { by, to } = event
        if (!useDrag.getState().drag?.byKeyboard) return followPointer(manager, to?.y)
        event.preventDefault()
        if (by) aimAt((drag) => spotAfterKey(by, lanes, drag, laneCards(), stacked))
      }}
      onDragEnd={({ canceled }) => end(canceled)}
    >
      <DragParts />
      <LiftedCard />
      <p id={DRAG_HELP_ID} hidden>
        {t.dragHelp}
      </p>
      <Announcement>{announcement}</Announcement>
    </DragDropProvider>
  )
}
