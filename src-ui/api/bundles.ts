import type { Script } from '../../src-host/contract/scripts.ts'
import { routeUrl } from './base.ts'

/** DSH's module table, which it passes to the first bundle. Each later one gets React through it too. */
declare const require: (id: string) => unknown

/** Fetches a script at once, and runs it once `after` has resolved. It can import the scripts that ran before it. */
export type RunScript = <Exports>(script: Script, after?: Promise<unknown>) => Promise<Exports>

/** Loads Squad's scripts the first time they are needed, and again only if that failed. */
export function bundleLoader<Exports>(load: (run: RunScript) => Promise<Exports>): () => Promise<Exports> {
  const modules: Record<string, unknown> = {}
  let loading: Promise<Exports> | undefined
  let failures = 0

  const run: RunScript = async (script, after) => {
    try {
      // A page remembers each import, failed or not, so a retry and a reloaded plugin each need a URL of their own.
      const url = routeUrl(`assets/${script}.js?${__SQUAD_BUILD__}-${failures}`)
      const [bundle] = await Promise.all([import(/* @vite-ignore */ url), after])
      return (modules[`./${script}.js`] = bundle.default((id: string) => modules[id] ?? require(id)))
    } catch (error) {
      failures += 1
      throw error
    }
  }

  return () =>
    (loading ??= load(run).catch((error) => {
      loading = undefined
      throw error
    }))
}
