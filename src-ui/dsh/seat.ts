import type { ComponentType } from 'react'
import { createStore, type StoreApi } from 'zustand/vanilla'
import { fillSlot, PLUGIN_ID, type ClientContext } from './client.ts'

export type PanelSize = 'dock' | 'workbench'

export interface SeatState<Destination> {
  /** Null while the panel is closed. */
  size: PanelSize | null
  destination?: Destination
  /** The dock is back because the person went elsewhere, so the focus belongs there. */
  restored?: boolean
  /** Whether the page has main panels. The workbench is then one of them, and only the dock is in the overlay. */
  hasMain?: boolean
  /** Whether the sidebar lists Squad among those panels, which replaces the button in its footer. */
  hasRow?: boolean
  /** Whether that row has a place for a count. */
  hasRowEnd?: boolean
}

/** Where the panel is on the page. */
export interface Seat<Destination> {
  state: StoreApi<SeatState<Destination>>
  resize: (size: PanelSize | null) => void
  show: (destination: Destination) => void
  /** For when DSH turns to Squad's main panel. Returns what to call when it turns away. */
  enterMain: () => () => void
}

export const belongsInMain = ({ size, hasMain }: SeatState<unknown>): boolean => size === 'workbench' && !!hasMain

export function createSeat<Destination>(ctx: ClientContext): Seat<Destination> {
  const state = createStore<SeatState<Destination>>(() => ({ size: null }))
  const select = (id: string | null) => ctx.get('layout')?.selectPanel?.(id)
  const place = (size: PanelSize | null, restored = false) => state.setState({ size, restored, destination: undefined })
  return {
    state,
    resize(next) {
      const before = state.getState()
      // DSH owns the choice of main panel, so the size follows in `enterMain`.
      if (before.hasMain && next === 'workbench') return select(PLUGIN_ID)
      place(next)
      if (belongsInMain(before)) select(null)
    },
    show: (destination) => state.setState(({ size }) => ({ size: size ?? 'dock', restored: false, destination })),
    enterMain() {
      const before = state.getState().size
      place('workbench')
      return () => {
        if (state.getState().size === 'workbench') place(before && 'dock', true)
      }
    },
  }
}

interface MainPanel {
  label: () => string
  Page: ComponentType
  Icon: ComponentType<{ size: number }>
  Count: ComponentType
}

/** Puts Squad among the main panels of a DSH that has them. On any other, these slots are never declared. */
export function addMainPanel<Destination>(
  ctx: ClientContext,
  { state }: Seat<Destination>,
  { label, Page, Icon, Count }: MainPanel,
): void {
  function note(flag: 'hasMain' | 'hasRow' | 'hasRowEnd'): () => void {
    state.setState({ [flag]: true })
    return () => state.setState({ [flag]: false })
  }
  // The row comes and goes with the page, since DSH throws at a click on a row that has none.
  fillSlot(ctx, 'main', Page, { key: PLUGIN_ID }, () => [
    note('hasMain'),
    fillSlot(ctx, 'sidebar.panellist', Icon, { order: 30, label }, () => [note('hasRow')]),
    fillSlot(ctx, 'sidebar.panellist.trailing', Count, {}, () => [note('hasRowEnd')]),
  ])
}
