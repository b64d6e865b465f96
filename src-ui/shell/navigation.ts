import type { ReactElement } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { SquadView } from '../../src-host/contract/squad.ts'
import { useDsh } from '../dsh/context.ts'
import type { PanelSize } from '../dsh/seat.ts'
import { requiredContext } from '../ui/required-context.ts'

interface Navigation {
  squad: string | null
  view: string
  /** Whether a wide workbench shows Ask me beside the view. */
  inboxOpen: boolean
  /** The task in the drawer. */
  task: number | null
  dialog: ReactElement | null
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ squad: null, view: 'board', inboxOpen: true, task: null, dialog: null }), {
    name: 'dsh-squad:navigation',
    partialize: ({ squad, view, inboxOpen }) => ({ squad, view, inboxOpen }),
  }),
)

export const chosenSquad = (squads: SquadView[], name: string | null): SquadView | undefined =>
  squads.find((squad) => squad.name === name) ?? squads[0]

/** The squad that a chat orchestrates. */
export const squadOfChat = (squads: SquadView[], chat: string | undefined): SquadView | undefined =>
  squads.find((squad) => squad.orchestrator_session_id === chat)

export function showSquad(squad: string): void {
  if (squad !== useNavigation.getState().squad) useNavigation.setState({ squad, task: null, dialog: null })
}

export const showView = (view: string): void => void useNavigation.setState({ view, task: null })

/** Opens a task's drawer over the current view, or closes it for null. */
export const showTask = (task: number | null): void => void useNavigation.setState({ task })

/** Shows a `FormDialog` until `closeDialog`. It outlives the menu or card that opened it. */
export const showDialog = (dialog: ReactElement): void => void useNavigation.setState({ dialog })

export const closeDialog = (): void => void useNavigation.setState({ dialog: null })

export interface PanelLayout {
  size: PanelSize
  /** Null closes the panel. */
  resize: (size: PanelSize | null) => void
  /** Whether there is room for only one column. */
  compact: boolean
  /** Whether there is room for Ask me beside the view. */
  wide: boolean
}

export const [LayoutProvider, useLayout] = requiredContext<PanelLayout>('layout')

export const useCompact = (): boolean => useLayout().compact

/** Goes to a chat, and makes room for it by shrinking the workbench to the dock. */
export function useOpenChat(): (sessionId: string) => void {
  const { openChat } = useDsh()
  const { resize } = useLayout()
  return (sessionId) => {
    resize('dock')
    openChat(sessionId)
  }
}
