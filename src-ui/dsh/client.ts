import type { Context } from '@deepseek-ai/cordis'
import type { ComponentType } from 'react'
import { parentOf, type ChatSources } from './chats.ts'
import { currentChatIn, showChat, type Navigation } from './forks.ts'
import type { Observable, Source } from './observable.ts'

export type Language = 'en' | 'zh'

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
  /** For `useChatList`. Only the panel lists chats, so that code stays out of the script that every page loads. */
  chatSources: ChatSources
  openChat: (sessionId: string) => void
}

interface SlotProps {
  'sidebar.footer.action': { wide: boolean }
  'sidebar.panellist': { size: number }
  'sidebar.panellist.trailing': object
  main: object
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

type Undo = () => void

interface SlotOptions {
  key?: string
  order?: number
  label?: () => string
}

/** The services as Squad uses them. DSH's own typings need a package that is not published for this version. */
export type ClientContext = Pick<Context, 'effect'> &
  Navigation &
  ChatSources & {
    slots: {
      inject(name: string, register: () => Undo[]): Undo
      register<Props>(options: SlotOptions & { name: string; id?: string }, component: ComponentType<Props>): Undo
    }
    locale: Source<{ active: string }>
    sessions: { refreshSubagents?(parent: string): Promise<void> }
  }

export const PLUGIN_ID = 'dsh-squad'

export const inject = ['slots', 'locale', 'sessions']

export function connectDsh(ctx: ClientContext): Dsh {
  const { locale, sessions } = ctx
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
    chatSources: ctx,
    openChat(sessionId) {
      const parent = parentOf(sessions.list.getSnapshot().byId[sessionId])
      // DSH reaches a subagent through its parent's list of them.
      if (parent && sessions.refreshSubagents) void sessions.refreshSubagents(parent).then(() => open(sessionId))
      else open(sessionId)
    },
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

/** Fills a slot for as long as the page declares it, and keeps `alongside` in effect for that time. */
export function fillSlot<Name extends keyof SlotProps>(
  ctx: ClientContext,
  name: Name,
  component: ComponentType<SlotProps[Name]>,
  options: SlotOptions = {},
  alongside = (): Undo[] => [],
): Undo {
  const identity = options.key ? {} : { id: PLUGIN_ID }
  return ctx.slots.inject(name, () => [
    ctx.slots.register({ name, ...identity, ...options }, component),
    ...alongside(),
  ])
}
