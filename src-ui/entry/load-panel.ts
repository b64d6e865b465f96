import { bundleLoader } from '../api/bundles.ts'
import type * as data from '../data.ts'
import type * as panel from '../panel.tsx'

export type PanelBundle = typeof panel

/** Fetches the panel's code and styles the first time they are needed, and meanwhile the data that it opens with. */
export function createPanelLoader(page: data.Page): { load: () => Promise<PanelBundle>; unload: () => void } {
  let unmountStyles: (() => void) | undefined

  const load = bundleLoader(async (run) => {
    const reading = run<typeof data>('data').then(({ readAhead }) => readAhead(page))
    const bundle = await run<PanelBundle>('panel', reading)
    bundle.loadRestWith(run)
    unmountStyles = bundle.mountStyles()
    return bundle
  })

  return { load, unload: () => unmountStyles?.() }
}
