import { useCallback, useEffect, useState } from 'react'
import { useStore, type StoreApi } from 'zustand'
import type { Stream } from '../api/stream.ts'
import { useDsh } from '../dsh/context.ts'
import { Frame, type PanelSize } from '../dsh/Frame.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { useText } from '../ui/text.ts'
import css from './entry.module.css'
import type { PanelComponent } from './load-panel.ts'
import { text } from './locales.ts'
import { ENTRY_ID } from './SidebarEntry.tsx'

export interface Seat {
  /** Null while the panel is closed. */
  size: PanelSize | null
}

interface PanelSeatProps {
  seat: StoreApi<Seat>
  stream: Stream
  load: () => Promise<PanelComponent>
}

export function PanelSeat({ seat, stream, load }: PanelSeatProps) {
  const t = useText(text)
  const dsh = useDsh()
  const { size } = useStore(seat)
  const resize = useCallback(
    (next: PanelSize | null) => {
      seat.setState({ size: next })
      if (!next) document.getElementById(ENTRY_ID)?.focus()
    },
    [seat],
  )
  const dock = useCallback(() => resize('dock'), [resize])
  if (!size) return null

  const failure = (error: Error, retry: () => void) => (
    <div role="alert" className={css.notice}>
      <strong>{t.failed}</strong>
      {error.message}
      <button onClick={retry}>{t.retry}</button>
      <button onClick={() => resize(null)}>{t.close}</button>
    </div>
  )
  return (
    <Frame size={size} label={t.squad} onNavigate={dock}>
      <Boundary fallback={failure}>
        <Loaded load={load}>{(Panel) => <Panel dsh={dsh} stream={stream} size={size} resize={resize} />}</Loaded>
      </Boundary>
    </Frame>
  )
}

function Loaded({
  load,
  children,
}: Pick<PanelSeatProps, 'load'> & { children: (Panel: PanelComponent) => JSX.Element }) {
  const t = useText(text)
  const [{ Panel, error }, setResult] = useState<{ Panel?: PanelComponent; error?: Error }>({})
  useEffect(() => {
    load().then(
      (loaded) => setResult({ Panel: loaded }),
      (failure: Error) => setResult({ error: failure }),
    )
  }, [load])
  if (error) throw error
  return Panel ? children(Panel) : <output className={css.notice}>{t.loading}</output>
}
