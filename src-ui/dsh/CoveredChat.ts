import { useEffect } from 'react'
import type { Dsh } from './client.ts'
import { column } from './forks.ts'

/** The selected row of DSH's sidebar, and New Session, which reuses a blank chat. */
const LEADS_TO_CURRENT_CHAT = '[role="treeitem"][aria-selected="true"], [class*="newSession"]'

/** The slots of the columns beside the sidebar. The last took the place of `details` just before main panels came. */
const CONTENT_SLOTS = ['conversation', 'details', 'rightbar']

interface CoveredChatProps {
  dsh: Dsh
  /** Called when the person goes to a chat. */
  onNavigate: () => void
}

/** Stands down the chat under the workbench. Only the panel opens the workbench, so this loads with the panel. */
export function CoveredChat({ dsh: { currentChat }, onNavigate }: CoveredChatProps) {
  useEffect(() => {
    // A covered composer would still take focus and keystrokes.
    const columns = CONTENT_SLOTS.map(column)
    for (const element of columns) element?.toggleAttribute('inert', true)

    let chat = currentChat.get()
    const unsubscribe = currentChat.subscribe(() => {
      if (chat !== undefined && chat !== currentChat.get()) onNavigate()
      chat = currentChat.get()
    })
    // Choosing the chat that is already current changes no state, so only the click tells.
    const onSidebarClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest(LEADS_TO_CURRENT_CHAT)) onNavigate()
    }
    const sidebar = column('sidebar')
    sidebar?.addEventListener('click', onSidebarClick)

    return () => {
      for (const element of columns) element?.removeAttribute('inert')
      unsubscribe()
      sidebar?.removeEventListener('click', onSidebarClick)
    }
  }, [currentChat, onNavigate])
  return null
}
