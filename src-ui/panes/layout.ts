import { create } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import { showView } from '../shell/navigation.ts'

export const PANES_VIEW = 'chats'
export const PANE_COUNTS = [1, 2, 4] as const

/** What a pane shows. A squad's members are kept by role, because their sessions can be replaced. */
export type Binding = { orchestrator: true } | { worker: string } | { session: string }

export interface Layout {
  count: number
  /** One for each of the four places, shown or not. */
  bindings: (Binding | null)[]
}

/** By squad. */
export const useLayouts = create<Record<string, Layout>>()(persist(() => ({}), { name: 'dsh-squad:panes' }))

/** By session, so that a draft is never sent to a chat that it was not written for. */
export const useDrafts = create<Record<string, string>>()(
  persist(() => ({}), { name: 'dsh-squad:drafts', storage: createJSONStorage(() => sessionStorage) }),
)

/** A chat that was asked for from elsewhere, until the view has found it a place. */
export const useWanted = create<{ binding: Binding | null }>(() => ({ binding: null }))

export function showInPane(binding: Binding): void {
  useWanted.setState({ binding })
  showView(PANES_VIEW)
}

/** Puts a chat in a place. If it was in another, the two change places, so that no chat is in two. */
export function place(layout: Layout, index: number, binding: Binding | null, isSame: (other: Binding) => boolean) {
  const displaced = layout.bindings[index] ?? null
  const bindings = layout.bindings.map((other, at) =>
    at === index ? binding : other && isSame(other) ? displaced : other,
  )
  return { ...layout, bindings }
}
