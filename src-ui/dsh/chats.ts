import type { SessionList } from './forks.ts'
import type { Observable, Source } from './observable.ts'

/** A session in DSH's list. */
export interface ChatListing {
  id: string
  title: string
  folder: string | undefined
  /** Set for a subagent. */
  parent: string | undefined
  inSidebar: boolean
  running: boolean
  /** Whether it is asking the person something. */
  waiting: boolean
  updatedAt: number
}

interface SessionRow {
  id: string
  displayTitle: string
  cwd?: string
  parentId?: string
  origin?: string
  running: boolean
  blank: boolean
  /** Later versions keep these in `uiSession` instead. */
  pendingInteraction?: unknown
  updatedAt: number
  projectionValues?: { subagent?: { label?: string } | null }
}

export interface ChatSources {
  sessions: { list: Source<SessionList<SessionRow>> }
  get(name: 'workspaces'): { list?: Source<{ archivedSessionIds?: string[] }> } | undefined
  get(name: 'uiSession'): { pendingInteractions?: Source<ReadonlyMap<string, unknown>> } | undefined
}

export const parentOf = (row: SessionRow | undefined) => (row?.origin === 'subagent' ? row.parentId : undefined)

/** DSH's sessions, with which are archived and which wait for the person. */
export function observeChats(ctx: ChatSources): Observable<ChatListing[]> {
  // Looked up at each use, since the optional services may start after Squad.
  const sources = () =>
    [ctx.sessions.list, ctx.get('workspaces')?.list, ctx.get('uiSession')?.pendingInteractions] as const
  let inputs: unknown[] = []
  let listings: ChatListing[] = []
  return {
    subscribe(listener) {
      const stops = sources().map((source) => source?.subscribe(listener))
      return () => stops.forEach((stop) => stop?.())
    },
    get() {
      const [sessions, workspaces, interactions] = sources()
      const { byId } = sessions.getSnapshot()
      const archivedIds = workspaces?.getSnapshot().archivedSessionIds
      const pending = interactions?.getSnapshot()
      const latest = [byId, archivedIds, pending]
      if (latest.some((input, at) => input !== inputs[at])) {
        const archived = new Set(archivedIds)
        inputs = latest
        listings = Object.values(byId).map((row) => toListing(row, archived.has(row.id), pending?.get(row.id)))
      }
      return listings
    },
  }
}

function toListing(row: SessionRow, archived: boolean, interaction: unknown): ChatListing {
  const { id, running, updatedAt } = row
  const parent = parentOf(row)
  return {
    id,
    title: row.projectionValues?.subagent?.label ?? row.displayTitle,
    folder: row.cwd,
    parent,
    inSidebar: !parent && row.origin !== 'side' && !row.blank && !archived,
    running,
    waiting: (interaction ?? row.pendingInteraction) !== undefined,
    updatedAt,
  }
}
