import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { column } from './forks.ts'
import css from './Frame.module.css'
import type { PanelSize } from './seat.ts'

interface FrameProps {
  size: PanelSize
  inMain: boolean
  label: string
  takesFocus: boolean
  children: ReactNode
}

/** Seats the panel in DSH's layout: as a dock beside the chat, or as a workbench over it or in its place. */
export function Frame({ size, inMain, label, takesFocus, children }: FrameProps) {
  const covers = size === 'workbench' && !inMain
  const sidebarWidth = useSidebarWidth()
  const element = useRef<HTMLElement>(null)
  useEffect(() => {
    if (takesFocus) element.current?.focus({ preventScroll: true })
  }, [takesFocus])
  return (
    <section
      ref={element}
      tabIndex={-1}
      aria-label={label}
      className={inMain ? css.page : css.overlay}
      data-squad-size={size}
      // On macOS, Desktop would drag its window by a header that lies under the panel.
      data-window-drag-exclude
      style={covers ? { left: sidebarWidth } : undefined}
    >
      {children}
    </section>
  )
}

function useSidebarWidth(): number {
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const sidebar = column('sidebar')
    if (!sidebar) return undefined
    const observer = new ResizeObserver(() => setWidth(sidebar.offsetWidth))
    observer.observe(sidebar)
    return () => observer.disconnect()
  }, [])
  return width
}
