/** dnd-kit, set up once the board is on screen. Its React bindings would do that before, and while the script loads. */
import {
  AutoScroller,
  DragDropManager,
  Draggable,
  Droppable,
  KeyboardSensor,
  PointerActivationConstraints,
  PointerSensor,
} from '@dnd-kit/dom'
import { createContext, useContext, useEffect, useRef, useState, type RefObject } from 'react'
import { flushSync } from 'react-dom'
import type { Card } from '../../src-host/contract/task.ts'
import { afterPaint } from '../ui/paint.ts'
import type { Lane } from './lanes.ts'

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

export const ManagerContext = createContext<DragDropManager | undefined>(undefined)

/** Undefined until the next frame has been painted. */
export function useNewManager(): DragDropManager | undefined {
  const [manager, setManager] = useState<DragDropManager>()
  useEffect(() => {
    let mounted = true
    const create = () => setManager(new DragDropManager({ sensors: SENSORS, plugins: PLUGINS }))
    // In one go, so that no press finds only some cards ready.
    void afterPaint().then(() => mounted && flushSync(create))
    return () => void (mounted = false)
  }, [])
  useEffect(() => manager?.destroy, [manager])
  return manager
}

/** Lets a card be picked up by its handle. */
export function useDraggable(card: Card, lane: Lane, element: RefObject<Element>, handle: RefObject<Element>): void {
  const manager = useContext(ManagerContext)
  const id = `${lane.id}:${card.id}`
  const draggable = useRef<Draggable>()
  useEffect(() => {
    if (!manager || !element.current || !handle.current) return undefined
    draggable.current = new Draggable(
      { id, element: element.current, handle: handle.current, register: false },
      manager,
    )
    return draggable.current.register()
  }, [manager, id, element, handle])
  // A card that changes between the press and the first move is still picked up.
  useEffect(() => {
    if (draggable.current) draggable.current.data = { card, lane }
  }, [manager, card, lane])
}

export function useDroppable({ id }: Lane, element: Element | null): void {
  const manager = useContext(ManagerContext)
  useEffect(() => {
    if (manager && element) return new Droppable({ id, element, register: false }, manager).register()
  }, [manager, id, element])
}
