import { ROUTES } from '../api/base.ts'
import type * as panel from '../panel.tsx'

export type PanelBundle = typeof panel

/** DSH's module table, which it passes to this bundle. The panel gets React through it too. */
declare const require: (id: string) => unknown

/** Fetches the panel's code and styles the first time they are needed. */
export function createPanelLoader(): { load: () => Promise<PanelBundle>; unload: () => void } {
  let loading: Promise<PanelBundle> | undefined
  let unmountStyles: (() => void) | undefined
  let failures = 0

  async function fetchPanel(): Promise<PanelBundle> {
    try {
      // A browser remembers a failed import, so each retry needs a URL of its own.
      const url = `${ROUTES}assets/panel.js${failures ? `?retry=${failures}` : ''}`
      const module: { default: (hostRequire: typeof require) => typeof panel } = await import(/* @vite-ignore */ url)
      const bundle = module.default(require)
      unmountStyles = bundle.mountStyles()
      return bundle
    } catch (error) {
      failures += 1
      loading = undefined
      throw error
    }
  }

  return { load: () => (loading ??= fetchPanel()), unload: () => unmountStyles?.() }
}
