import { bundleLoader } from '../api/bundles.ts'
import type * as panel from '../panel.tsx'

export type PanelBundle = typeof panel

/** Fetches the panel's code and styles the first time they are needed. */
export function createPanelLoader(): { load: () => Promise<PanelBundle>; unload: () => void } {
  const loadBundle = bundleLoader<PanelBundle>('panel')
  let unmountStyles: (() => void) | undefined

  async function load(): Promise<PanelBundle> {
    const bundle = await loadBundle()
    unmountStyles ??= bundle.mountStyles()
    return bundle
  }

  return { load, unload: () => unmountStyles?.() }
}
