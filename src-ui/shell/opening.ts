import { useEffect, useLayoutEffect, useState } from 'react'
import type { SquadView } from '../../src-host/contract/squad.ts'
import { holdReadsUntil } from '../api/queries.ts'
import { prefetchRest } from '../ui/deferred.tsx'
import { afterPaint } from '../ui/paint.ts'
import { useFeatures } from './Contributions.tsx'
import { useCompact, useNavigation } from './navigation.ts'
import { viewsOf } from './views.ts'

/** After this, the view shows its own loading states. */
const LONGEST_WAIT_MS = 200

let hasOpened = false

/** Whether the panel still waits for its first view's data. Drawing once with it is faster than drawing each answer. */
export function useOpening(squad: SquadView | undefined): boolean {
  const compact = useCompact()
  const chosen = useNavigation((state) => state.view)
  const prefetch = viewsOf(useFeatures()).find((view) => view.id === chosen)?.prefetch
  // A panel that has been open before has something to show at once.
  const [opening, setOpening] = useState(!hasOpened || !squad)
  useEffect(() => {
    if (!opening || !squad) return
    hasOpened = true
    const open = () => setOpening(false)
    // The view reports a read that fails.
    Promise.resolve(prefetch?.(squad, compact)).then(open, open)
    setTimeout(open, LONGEST_WAIT_MS)
  }, [opening, squad, prefetch, compact])
  return opening && squad !== undefined
}

/** Leaves the processor to the panel's first frame. No answer to a new read could be part of it anyway. */
export function useFirstFrame(isDrawn: boolean): void {
  useLayoutEffect(() => {
    if (!isDrawn) return
    const painted = afterPaint()
    holdReadsUntil(painted)
    void painted.then(prefetchRest)
  }, [isDrawn])
}
