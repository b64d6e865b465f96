import { SquareKanban } from 'lucide-react'
import { useStore, type StoreApi } from 'zustand'
import type { Stream } from '../api/stream.ts'
import { useDsh } from '../dsh/context.ts'
import { Badge } from '../ui/Badge.tsx'
import { useText } from '../ui/text.ts'
import css from './entry.module.css'
import { text } from './locales.ts'
import type { Seat } from './PanelSeat.tsx'

export const ENTRY_ID = 'squad-entry'

interface SidebarEntryProps {
  wide: boolean
  seat: StoreApi<Seat>
  stream: Stream
  /** Starts loading the panel, which then happens on the way to a click. */
  preload: () => void
}

export function SidebarEntry({ wide, seat, stream, preload }: SidebarEntryProps) {
  const t = useText(text)
  const { closeDrawer } = useDsh()
  const open = useStore(seat, ({ size }) => size !== null)
  const asks = useStore(stream.state, ({ openAsks }) => openAsks)
  const label = asks ? t.waiting(asks) : t.squad
  function toggle(): void {
    // The script is then on its way while DSH makes room for the dock.
    preload()
    closeDrawer()
    seat.setState({ size: open ? null : 'dock', destination: undefined })
  }
  return (
    <button
      id={ENTRY_ID}
      className={css.entry}
      data-rail={wide ? undefined : ''}
      aria-label={label}
      aria-expanded={open}
      title={wide ? undefined : label}
      onPointerEnter={preload}
      onClick={toggle}
    >
      <SquareKanban size={wide ? 16 : 18} strokeWidth={1.8} />
      {wide && t.squad}
      <span className={css.count}>
        <Badge count={asks} />
      </span>
    </button>
  )
}
