import type { Script } from '../../src-host/contract/scripts.ts'
import { routeUrl } from './base.ts'

/** DSH's module table, which it passes to the first bundle. Each later one gets React through it too. */
declare const require: (id: string) => unknown

/** Fetches one of Squad's scripts the first time it is needed, and again only if that failed. */
export function bundleLoader<Exports>(script: Script): () => Promise<Exports> {
  let loading: Promise<Exports> | undefined
  let failures = 0

  async function fetchBundle(): Promise<Exports> {
    try {
      // A page remembers each import, failed or not, so a retry and a reloaded plugin each need a URL of their own.
      const url = routeUrl(`assets/${script}.js?${__SQUAD_BUILD__}-${failures}`)
      const module: { default: (hostRequire: typeof require) => Exports } = await import(/* @vite-ignore */ url)
      return module.default(require)
    } catch (error) {
      failures += 1
      loading = undefined
      throw error
    }
  }

  return () => (loading ??= fetchBundle())
}
