import { QueryClientProvider } from '@tanstack/react-query'
import { useEffect, useMemo, useState } from 'react'
import './ui/theme.css'
import { followStream } from './api/live.ts'
import { queryClient } from './api/queries.ts'
import type { Stream } from './api/stream.ts'
import type { Dsh } from './dsh/client.ts'
import { DshProvider } from './dsh/context.ts'
import { FEATURES } from './features.ts'
import { FeaturesProvider } from './shell/Contributions.tsx'
import { LayoutProvider, type PanelLayout } from './shell/navigation.ts'
import css from './shell/shell.module.css'
import { Shell } from './shell/Shell.tsx'
import { useNarrowerThan } from './ui/hooks.ts'
import { Toasts } from './ui/toasts.tsx'

export { mountStyles } from './dsh/styles.ts'

const COMPACT_BELOW = 640
const WIDE_FROM = 1000

interface PanelProps extends Pick<PanelLayout, 'size' | 'resize'> {
  dsh: Dsh
  stream: Stream
}

export function Panel({ dsh, stream, size, resize }: PanelProps) {
  const [element, setElement] = useState<HTMLElement | null>(null)
  const compact = useNarrowerThan(element, COMPACT_BELOW) || size === 'dock'
  const wide = !useNarrowerThan(element, WIDE_FROM) && !compact
  const layout = useMemo(() => ({ size, resize, compact, wide }), [size, resize, compact, wide])
  useEffect(() => followStream(stream), [stream])
  return (
    <DshProvider value={dsh}>
      <QueryClientProvider client={queryClient}>
        <FeaturesProvider value={FEATURES}>
          <LayoutProvider value={layout}>
            <div ref={setElement} data-squad data-compact={compact || undefined} className={css.panel}>
              <Shell stream={stream} />
              <Toasts />
            </div>
          </LayoutProvider>
        </FeaturesProvider>
      </QueryClientProvider>
    </DshProvider>
  )
}
