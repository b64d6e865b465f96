import type { Context } from '@deepseek-ai/cordis'
import type { ComponentType } from 'react'

export type Language = 'en' | 'zh'

export interface Observable<Value> {
  subscribe: (listener: () => void) => () => void
  get: () => Value
}

/** What Squad needs from DSH's page. */
export interface Dsh {
  language: Observable<Language>
  /** The id of the session on screen. */
  currentChat: Observable<string | undefined>
  openChat: (sessionId: string) => void
}

interface SlotProps {
  'sidebar.footer.action': { wide: boolean }
  'shell.overlay': object
}

/** The services as Squad uses them. DSH's own typings need a package that is not published for this version. */
export interface ClientContext extends Pick<Context, 'effect'> {
  slots: {
    inject(name: string, register: () => () => void): void
    register<Props>(options: { name: string; id: string }, component: ComponentType<Props>): () => void
  }
  locale: { subscribe(listener: () => void): () => void; getSnapshot(): { active: string } }
  sessions: {
    list: { subscribe(listener: () => void): () => void; getSnapshot(): { current?: string } }
    open(id: string): void
  }
  get(name: 'uiWorkspace'): { openSession?(id: string): void } | undefined
}

export const inject = ['slots', 'locale', 'sessions']

export function connectDsh(ctx: ClientContext): Dsh {
  const { locale, sessions } = ctx
  return {
    language: {
      subscribe: (listener) => locale.subscribe(listener),
      get: () => (locale.getSnapshot().active.startsWith('zh') ? 'zh' : 'en'),
    },
    currentChat: {
      subscribe: (listener) => sessions.list.subscribe(listener),
      get: () => sessions.list.getSnapshot().current,
    },
    openChat(sessionId) {
      // Later versions of DSH moved navigation to this service.
      const workspace = ctx.get('uiWorkspace')
      if (workspace?.openSession) workspace.openSession(sessionId)
      else sessions.open(sessionId)
    },
  }
}

export function fillSlot<Name extends keyof SlotProps>(
  ctx: ClientContext,
  name: Name,
  component: ComponentType<SlotProps[Name]>,
): void {
  ctx.slots.inject(name, () => ctx.slots.register({ name, id: 'dsh-squad' }, component))
}
