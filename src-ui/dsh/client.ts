import type { Context } from '@deepseek-ai/cordis'
import type { ComponentType } from 'react'
import { currentChatIn, onPanelChange, showChat, type Navigation, type SessionList } from './forks.ts'

export type Language = 'en' | 'zh'

export interface Observable<Value> {
  subscribe: (listener: () => void) => () => void
  get: () => Value
}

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

/** A tool call in a chat. Its `state` is undefined once it has succeeded. */
export interface ToolUse {
  tool: string
  arguments: string | undefined
  result: string | undefined
  state: 'running' | 'failed' | undefined
}

/** What Squad needs from DSH's page. */
export interface Dsh {
  language: Observable<Language>
  /** The id of the session on screen. */
  currentChat: Observable<string | undefined>
  chats: Observable<ChatListing[]>
  openChat: (sessionId: string) => void
  onPanelChange: (listener: () => void) => () => void
}

interface SlotProps {
  'sidebar.footer.action': { wide: boolean }
  'shell.overlay': object
  'settings.section': object
  'tool.call.toolview': { sessionId: string; block: ToolBlock }
}

/** A running call has its arguments, unless they are still being written. A settled one has `call` and `content`. */
interface ToolBlock {
  argsRaw?: string
  call?: { argsRaw?: string } | null
  content?: { text?: string }[]
  isError?: boolean
}

interface SlotOptions {
  key?: string
  order?: number
  label?: () => string
}

interface SessionRow {
  id: string
  displayTitle: string
  cwd?: string
  parentId?: string
  origin?: string
  running: boolean
  blank: boolean
  pendingInteraction?: unknown
  updatedAt: number
  projectionValues?: { subagent?: { label?: string } | null }
}

/** The services as Squad uses them. DSH's own typings need a package that is not published for this version. */
export type ClientContext = Pick<Context, 'effect'> &
  Navigation & {
    slots: {
      inject(name: string, register: () => () => void): void
      register<Props>(options: SlotOptions & { name: string; id?: string }, component: ComponentType<Props>): () => void
    }
    locale: { subscribe(listener: () => void): () => void; getSnapshot(): { active: string } }
    sessions: {
      list: {
        subscribe(listener: () => void): () => void
        getSnapshot(): SessionList<SessionRow>
      }
      refreshSubagents?(parent: string): Promise<void>
    }
    get(name: 'workspaces'): { list?: { getSnapshot(): { archivedSessionIds?: string[] } } } | undefined
  }

export const inject = ['slots', 'locale', 'sessions']

export function connectDsh(ctx: ClientContext): Dsh {
  const { locale, sessions } = ctx
  const listings = new WeakMap<object, ChatListing[]>()
  const open = (sessionId: string) => showChat(ctx, sessionId)
  return {
    language: {
      subscribe: (listener) => locale.subscribe(listener),
      get: () => (locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en'),
    },
    currentChat: {
      subscribe: (listener) => sessions.list.subscribe(listener),
      get: () => currentChatIn(sessions.list.getSnapshot()),
    },
    chats: {
      subscribe: (listener) => sessions.list.subscribe(listener),
      get() {
        const { byId } = sessions.list.getSnapshot()
        const archived = new Set(ctx.get('workspaces')?.list?.getSnapshot().archivedSessionIds)
        const listed = listings.get(byId) ?? Object.values(byId).map((row) => toListing(row, archived))
        listings.set(byId, listed)
        return listed
      },
    },
    openChat(sessionId) {
      const parent = parentOf(sessions.list.getSnapshot().byId[sessionId])
      // DSH reaches a subagent through its parent's list of them.
      if (parent && sessions.refreshSubagents) void sessions.refreshSubagents(parent).then(() => open(sessionId))
      else open(sessionId)
    },
    onPanelChange: (listener) => onPanelChange(ctx, listener),
  }
}

const parentOf = (row: SessionRow | undefined) => (row?.origin === 'subagent' ? row.parentId : undefined)

function toListing(row: SessionRow, archived: Set<string>): ChatListing {
  const { id, running, updatedAt } = row
  const parent = parentOf(row)
  return {
    id,
    title: row.projectionValues?.subagent?.label ?? row.displayTitle,
    folder: row.cwd,
    parent,
    inSidebar: !parent && !row.blank && !archived.has(id),
    running,
    waiting: row.pendingInteraction !== undefined,
    updatedAt,
  }
}

export function toolUseOf(tool: string, { argsRaw, call, content, isError }: ToolBlock): ToolUse {
  return {
    tool,
    arguments: call?.argsRaw ?? argsRaw,
    result: content?.map(({ text = '' }) => text).join(''),
    state: isError ? 'failed' : content ? undefined : 'running',
  }
}

export function fillSlot<Name extends keyof SlotProps>(
  ctx: ClientContext,
  name: Name,
  component: ComponentType<SlotProps[Name]>,
  options: SlotOptions = {},
): void {
  const identity = options.key ? {} : { id: 'dsh-squad' }
  ctx.slots.inject(name, () => ctx.slots.register({ name, ...identity, ...options }, component))
}
