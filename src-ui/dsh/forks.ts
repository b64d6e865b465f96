// What differs between the pages of DSH's versions. Each looks for the later form, and never at a version number.

export interface SessionList<Row = object> {
  /** Later versions keep the choice out of the list, and count who holds each session instead. */
  current?: string
  byId: Record<string, Row & { id: string; retainedBy?: { mainView?: number } }>
}

/** Later versions can show other panels than the chat in the middle column. */
interface Layout {
  selectPanel?(id: string | null): void
}

export interface Navigation {
  sessions: { open?(id: string): void }
  get(name: 'uiWorkspace'): { openSession?(id: string): void } | undefined
  get(name: 'layout'): Layout | undefined
}

/**
 * The URL that DSH's own paths start from. Later pages have a `<base>`, so that a proxy can serve DSH under a path.
 * Earlier ones are served for any unknown path, so there the page's own path says nothing.
 */
export const pageRoot = (): string => new URL(document.querySelector('base') ? '.' : '/', document.baseURI).href

/** The column of the page that holds a slot, if this version has it. */
export const column = (slot: string) => document.querySelector(`[data-slot="${slot}"]`)?.parentElement

/** Desktop serves its page from a scheme of its own. */
export const isDesktop = (): boolean => location.protocol === 'dsh-app:'

export function currentChatIn({ current, byId }: SessionList): string | undefined {
  return current ?? Object.values(byId).find(({ retainedBy }) => retainedBy?.mainView)?.id
}

export function showChat(ctx: Navigation, sessionId: string): void {
  const workspace = ctx.get('uiWorkspace')
  if (workspace?.openSession) return workspace.openSession(sessionId)
  ctx.sessions.open?.(sessionId)
  ctx.get('layout')?.selectPanel?.(null)
}
