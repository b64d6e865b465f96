import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { useDsh } from './context.ts'
import { CONTENT_SLOTS } from './forks.ts'
import css from './Frame.module.css'

export type PanelSize = 'dock' | 'workbench'

interface FrameProps {
  size: PanelSize
  label: string
  /** Called when the person goes to a chat that the workbench covers. */
  onNavigate: () => void
  children: ReactNode
}

/** The selected row of DSH's sidebar, and New Session, which reuses a blank chat. */
const LEADS_TO_CURRENT_CHAT = '[role="treeitem"][aria-selected="true"], [class*="newSession"]'

const column = (slot: string) => document.querySelector(`[data-slot="${slot}"]`)?.parentElement

/** Seats the panel in DSH's layout: as a dock beside the chat, or as a workbench over it. */
export function Frame({ size, label, onNavigate, children }: FrameProps) {
  const covers = size === 'workbench'
  const sidebarWidth = useSidebarWidth()
  const element = useRef<HTMLElement>(null)
  useCoveredChat(covers, onNavigate)
  useEffect(() => element.current?.focus({ preventScroll: true }), [])
  return (
    <section
      ref={element}
      tabIndex={-1}
      aria-label={label}
      className={css.frame}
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

function useCoveredChat(covered: boolean, onNavigate: () => void): void {
  const { currentChat, onPanelChange } = useDsh()
  useEffect(() => {
    if (!covered) return undefined
    // A covered composer would still take focus and keystrokes.
    const columns = CONTENT_SLOTS.map(column)
    for (const element of columns) element?.toggleAttribute('inert', true)

    let chat = currentChat.get()
    const unsubscribe = currentChat.subscribe(() => {
      if (chat !== undefined && chat !== currentChat.get()) onNavigate()
      chat = currentChat.get()
    })
    const stopWatchingPanels = onPanelChange(onNavigate)
    // Choosing the chat that is already current changes no state, so only the click tells.
    const onSidebarClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest(LEADS_TO_CURRENT_CHAT)) onNavigate()
    }
    const sidebar = column('sidebar')
    sidebar?.addEventListener('click', onSidebarClick)

    return () => {
      for (const element of columns) element?.removeAttribute('inert')
      unsubscribe()
      stopWatchingPanels()
      sidebar?.removeEventListener('click', onSidebarClick)
    }
  }, [covered, currentChat, onPanelChange, onNavigate])
}
