import { useCallback } from 'react'
import { useStore, type StoreApi } from 'zustand'
import type { Stream } from '../api/stream.ts'
import type { Subject } from '../chat/describe-call.ts'
import { useDsh } from '../dsh/context.ts'
import { Frame, type PanelSize } from '../dsh/Frame.tsx'
import { useText } from '../ui/text.ts'
import { Lazy } from './Lazy.tsx'
import type { PanelBundle } from './load-panel.ts'
import { text } from './locales.ts'
import { ENTRY_ID } from './SidebarEntry.tsx'

/** Where a link from outside the panel leads: to something that a chat names, or to a squad's asks. */
export type Destination = { chat: string; subject: Subject } | { asksOf: string }

export interface Seat {
  /** Null while the panel is closed. */
  size: PanelSize | null
  destination?: Destination
}

interface PanelSeatProps {
  seat: StoreApi<Seat>
  stream: Stream
  load: () => Promise<PanelBundle>
}

export function PanelSeat({ seat, stream, load }: PanelSeatProps) {
  const t = useText(text)
  const dsh = useDsh()
  const { size, destination } = useStore(seat)
  const resize = useCallback(
    (next: PanelSize | null) => {
      seat.setState({ size: next, destination: undefined })
      if (!next) document.getElementById(ENTRY_ID)?.focus()
    },
    [seat],
  )
  const dock = useCallback(() => resize('dock'), [resize])
  if (!size) return null
  return (
    <Frame size={size} label={t.squad} onNavigate={dock}>
      <Lazy load={load} onClose={() => resize(null)}>
        {({ Panel }) => <Panel dsh={dsh} stream={stream} size={size} resize={resize} destination={destination} />}
      </Lazy>
    </Frame>
  )
}
