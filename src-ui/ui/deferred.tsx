/** How the panel reaches what is in `rest.ts`. */
import { queryOptions, useQuery } from '@tanstack/react-query'
import type { ComponentType, ReactNode } from 'react'
import type { RunScript } from '../api/bundles.ts'
import { queryClient } from '../api/queries.ts'
import type * as rest from '../rest.ts'
import { Loading } from './states.tsx'

type Rest = typeof rest

let runScript: RunScript
let loaded: Rest | undefined

/** Takes the loader that ran the panel, since the rest imports from it. */
export const loadRestWith = (run: RunScript): void => void (runScript = run)

async function load(): Promise<Rest> {
  const exports = await runScript<Rest>('rest')
  // After an upgrade, it would import from a panel that it was not built with.
  if (exports.BUILD !== __SQUAD_BUILD__) throw new Error('Squad has been upgraded. Reload the page.')
  return exports
}

const restQuery = queryOptions({
  queryKey: ['rest'],
  queryFn: async () => (loaded ??= await load()),
  structuralSharing: false,
  gcTime: Infinity,
})

export const prefetchRest = (): void => void queryClient.prefetchQuery(restQuery)

/** Undefined until the script has arrived. A failure goes to the nearest boundary, and mounting again retries. */
export function useRest(): Rest | undefined {
  const { data, error } = useQuery(restQuery)
  if (error) throw error
  return data
}

/** For what a view can do without. It starts no fetch, and a failure only leaves it undefined. */
export const useRestOnceLoaded = (): Rest | undefined => useQuery({ ...restQuery, enabled: false }).data

type ComponentName = { [Name in keyof Rest]: Rest[Name] extends (props: never) => ReactNode ? Name : never }[keyof Rest]

/** Stands in for a component, and shows `fallback` until it has arrived. */
export function deferred<Name extends ComponentName>(name: Name, fallback: ReactNode = null): Rest[Name] {
  return function Deferred(props: object) {
    const Component = useRest()?.[name] as ComponentType | undefined
    return Component ? <Component {...props} /> : fallback
  } as Rest[Name]
}

export const deferredView = <Name extends ComponentName>(name: Name) => deferred(name, <Loading />)
