import { useCallback, useLayoutEffect } from 'react'
import { useStore } from 'zustand'
import type { Stream } from '../api/stream.ts'
import { useDsh } from '../dsh/context.ts'
import { Frame } from '../dsh/Frame.tsx'
import { belongsInMain, type PanelSize, type Seat } from '../dsh/seat.ts'
import type { Destination } from '../shell/destinations.ts'
import { useText } from '../ui/text.ts'
import { Lazy } from './Lazy.tsx'
import type { PanelBundle } from './load-panel.ts'
import { text } from './locales.ts'
import { focusEntry } from './SidebarEntry.tsx'

interface PanelSeatProps {
  /** Whether this is DSH's main slot, and not its overlay. */
  inMain?: boolean
  seat: Seat<Destination>
  stream: Stream
  load: () => Promise<PanelBundle>
}

export function PanelSeat({ inMain = false, seat, stream, load }: PanelSeatProps) {
  const t = useText(text)
  const dsh = useDsh()
  const state = useStore(seat.state)
  const { size, destination, restored } = state
  // Being drawn is the one sign of being chosen that every version gives.
  useLayoutEffect(() => (inMain ? seat.enterMain() : undefined), [inMain, seat])
  const resize = useCallback(
    (next: PanelSize | null) => {
      seat.resize(next)
      if (!next) focusEntry()
    },
    [seat],
  )
  const dock = useCallback(() => resize('dock'), [resize])
  if (!size || inMain !== belongsInMain(state)) return null
  return (
    <Frame size={size} inMain={inMain} label={t.squad} takesFocus={!restored}>
      <Lazy load={load} onClose={() => resize(null)}>
        {({ Panel, CoveredChat }) => (
          <>
            <Panel dsh={dsh} stream={stream} size={size} resize={resize} destination={destination} />
            {size === 'workbench' && !inMain && <CoveredChat dsh={dsh} onNavigate={dock} />}
          </>
        )}
      </Lazy>
    </Frame>
  )
}
