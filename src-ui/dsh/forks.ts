// What differs between the pages of DSH's versions. Each looks for the later form, and never at a version number.

import type { Source } from './observable.ts'

export interface SessionList<Row = object> {
  /** Later versions keep the choice out of the list, and count who holds each session instead. */
  current?: string
  byId: Record<string, Row & { id: string; retainedBy?: { mainView?: number } }>
}

/** Later versions can show other panels than the chat in the middle column. */
interface Layout {
  selectPanel?(id: null): void
  panelInfo?: Source<{ activePanelId: string | null }>
  toggleSidebar?(): void
}

export interface Navigation {
  sessions: { open?(id: string): void }
  get(name: 'uiWorkspace'): { openSession?(id: string): void } | undefined
  get(name: 'layout'): Layout | undefined
}

/** The slots of the columns beside the sidebar, by their first names and their later ones. */
export const CONTENT_SLOTS = ['conversation', 'details', 'main', 'rightbar']

/**
 * The URL that DSH's own paths start from. Later pages have a `<base>`, so that a proxy can serve DSH under a path.
 * Earlier ones are served for any unknown path, so there the page's own path says nothing.
 */
export const pageRoot = (): string => new URL(document.querySelector('base') ? '.' : '/', document.baseURI).href

export function currentChatIn({ current, byId }: SessionList): string | undefined {
  return current ?? Object.values(byId).find(({ retainedBy }) => retainedBy?.mainView)?.id
}

export function showChat(ctx: Navigation, sessionId: string): void {
  const workspace = ctx.get('uiWorkspace')
  if (workspace?.openSession) return workspace.openSession(sessionId)
  ctx.sessions.open?.(sessionId)
  ctx.get('layout')?.selectPanel?.(null)
}

/** In a narrow window, later versions show the sidebar as a modal drawer, which would hide the panel. */
export function closeDrawer(ctx: Navigation): void {
  if (document.querySelector('[data-sidebar-drawer]:not([data-sidebar-collapsed])'))
    ctx.get('layout')?.toggleSidebar?.()
}

/** Calls the listener when the middle column turns to another panel. Returns how to stop. */
export function onPanelChange(ctx: Navigation, listener: () => void): () => void {
  const info = ctx.get('layout')?.panelInfo
  if (!info) return () => {}
  let shown = info.getSnapshot().activePanelId
  return info.subscribe(() => {
    const before = shown
    shown = info.getSnapshot().activePanelId
    if (shown !== before) listener()
  })
}
