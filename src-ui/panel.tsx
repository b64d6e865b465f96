import { QueryClientProvider, usePrefetchQuery } from '@tanstack/react-query'
import { useEffect, useMemo, useState, type ReactNode } from 'react'
import './ui/theme.css'
import { followStream, StreamProvider } from './api/live.ts'
import { queryClient, squadsQuery } from './api/queries.ts'
import type { Stream } from './api/stream.ts'
// This tells the build to leave what the two share in data.js.
import './data.ts'
import type { Dsh } from './dsh/client.ts'
import { DshProvider } from './dsh/context.ts'
import { FEATURES } from './features.ts'
import { FeaturesProvider } from './shell/Contributions.tsx'
import type { Destination } from './shell/destinations.ts'
import { LayoutProvider, type PanelLayout } from './shell/navigation.ts'
import css from './shell/shell.module.css'
import { Shell } from './shell/Shell.tsx'
import { deferred } from './ui/deferred.tsx'
import { useWidth } from './ui/hooks.ts'
import { Toasts } from './ui/toasts.tsx'

export { CoveredChat } from './dsh/CoveredChat.ts'
export { mountStyles } from './dsh/styles.ts'
export { loadRestWith } from './ui/deferred.tsx'

const SettingsPage = deferred('SettingsPage')

const COMPACT_BELOW = 640
const WIDE_FROM = 1000

interface Connections {
  dsh: Dsh
  stream: Stream
}

function Connected({ dsh, stream, children }: Connections & { children: ReactNode }) {
  useEffect(() => followStream(stream), [stream])
  return (
    <DshProvider value={dsh}>
      <StreamProvider value={stream}>
        <QueryClientProvider client={queryClient}>{children}</QueryClientProvider>
      </StreamProvider>
    </DshProvider>
  )
}

export function Settings(connections: Connections) {
  return (
    <Connected {...connections}>
      <SettingsPage />
    </Connected>
  )
}

interface PanelProps extends Connections, Pick<PanelLayout, 'size' | 'resize'> {
  destination: Destination | undefined
}

export function Panel({ size, resize, destination, ...connections }: PanelProps) {
  // Everything else waits for the squads, which can be on their way while the frame is drawn.
  usePrefetchQuery(squadsQuery, queryClient)
  const [element, setElement] = useState<HTMLElement | null>(null)
  const width = useWidth(element) || WIDE_FROM
  const compact = width < COMPACT_BELOW || size === 'dock'
  const wide = width >= WIDE_FROM && !compact
  const layout = useMemo(() => ({ size, resize, compact, wide }), [size, resize, compact, wide])
  return (
    <Connected {...connections}>
      <FeaturesProvider value={FEATURES}>
        <LayoutProvider value={layout}>
          <div ref={setElement} data-squad data-compact={compact || undefined} className={css.panel}>
            <Shell destination={destination} />
            <Toasts />
          </div>
        </LayoutProvider>
      </FeaturesProvider>
    </Connected>
  )
}
