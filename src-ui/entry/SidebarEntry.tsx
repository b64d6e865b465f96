import { SquareKanban } from 'lucide-react'
import { useStore } from 'zustand'
import type { Stream } from '../api/stream.ts'
import type { Seat } from '../dsh/seat.ts'
import type { Destination } from '../shell/destinations.ts'
import { Badge } from '../ui/Badge.tsx'
import { useText } from '../ui/text.ts'
import css from './entry.module.css'
import { text } from './locales.ts'

const ENTRY_ID = 'squad-entry'

export const focusEntry = () => document.getElementById(ENTRY_ID)?.closest('button')?.focus()

const useOpenAsks = (stream: Stream) => useStore(stream.state, ({ openAsks }) => openAsks)

interface EntryProps {
  seat: Seat<Destination>
  stream: Stream
}

interface FooterButtonProps extends EntryProps {
  wide: boolean
  /** Starts loading the panel, which then happens on the way to a click. */
  preload: () => void
}

export function FooterButton({ wide, seat, stream, preload }: FooterButtonProps) {
  const t = useText(text)
  const { size, hasRow } = useStore(seat.state)
  const asks = useOpenAsks(stream)
  const label = asks ? t.waiting(asks) : t.squad
  function toggle(): void {
    // The script is then on its way while DSH makes room for the dock.
    preload()
    seat.resize(size ? null : 'dock')
  }
  if (hasRow) return null
  return (
    <button
      id={ENTRY_ID}
      className={css.entry}
      data-rail={wide ? undefined : ''}
      aria-label={label}
      aria-expanded={size !== null}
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

/** For the row that DSH draws. It carries the count where the row has no place for one. */
export function RowIcon({ size, seat, stream }: EntryProps & { size: number }) {
  const { hasRowEnd } = useStore(seat.state)
  return (
    <span id={ENTRY_ID} className={css.icon}>
      <SquareKanban size={size} strokeWidth={1.8} />
      {!hasRowEnd && <RowCount stream={stream} />}
    </span>
  )
}

export function RowCount({ stream }: { stream: Stream }) {
  const t = useText(text)
  const asks = useOpenAsks(stream)
  if (!asks) return null
  return (
    <span role="img" aria-label={t.open(asks)} className={css.rowCount}>
      <Badge count={asks} />
    </span>
  )
}
