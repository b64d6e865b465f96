import { QueryClient, queryOptions, useQuery } from '@tanstack/react-query'
import type { PersonaSummary } from '../../src-host/contract/personas.ts'
import type { Script } from '../../src-host/contract/scripts.ts'
import type { DefaultsView } from '../../src-host/contract/settings.ts'
import type { BudgetsView } from '../../src-host/contract/spend.ts'
import type { AskView, Catalog, Health, SquadView, WorkerView } from '../../src-host/contract/squad.ts'
import type { TaskDetail } from '../../src-host/contract/task.ts'
import { requiredContext } from '../ui/required-context.ts'
import { bundleLoader } from './bundles.ts'
import { request, type Params } from './http.ts'

export const queryClient = new QueryClient({
  defaultOptions: {
    // The event stream says when data is stale. DSH is usually on this machine, so being offline means nothing.
    queries: { staleTime: Infinity, retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
})

/** The squad on screen. */
export const [SquadProvider, useSquad] = requiredContext<SquadView>('squad')

/** The squad's name alone, so that a change in its counts does not render every reader again. */
export const [SquadNameProvider, useSquadName] = requiredContext<string>('squad name')

let readsMayStart: Promise<void> | undefined

/** Delays the reads that start before `moment`, except those of cards. */
export const holdReadsUntil = (moment: Promise<void>): void => void (readsMayStart = moment)

/** Every key is `[path, squad, params]`. A null squad marks a route that spans all squads. */
export function routeQuery<Answer>(path: string, squad: string | null, params: Params = {}) {
  return queryOptions({
    queryKey: [path, squad, params],
    async queryFn({ signal }) {
      await readsMayStart
      return request<Answer>(path, { ...params, squad: squad ?? undefined }, { signal })
    },
  })
}

/** Reads a route of the squad on screen, and again whenever that squad changes. */
export function useRoute<Answer>(path: string, params?: Params) {
  return useQuery(routeQuery<Answer>(path, useSquadName(), params))
}

/** A script that stands alone. An upgrade can replace it under an open page, so it must share no state with the panel. */
export function bundleQuery<Exports>(script: Script) {
  const queryFn = bundleLoader((run) => run<Exports>(script))
  return queryOptions({ queryKey: [script], queryFn, structuralSharing: false, gcTime: Infinity })
}

const items = <Item>(answer: { items: Item[] }) => answer.items

export const rosterQuery = (squad: string) => routeQuery<{ items: WorkerView[] }>('roster', squad)
const asksQuery = (squad: string) => routeQuery<{ items: AskView[] }>('asks', squad)
const taskQuery = (squad: string, id: number) => routeQuery<TaskDetail>(`tasks/${id}`, squad)

export const squadsQuery = routeQuery<{ items: SquadView[] }>('squads', null)
export const defaultsQuery = routeQuery<DefaultsView>('settings', null)

export const useDefaults = () => useQuery(defaultsQuery)
export const useHealth = () => useQuery(routeQuery<Health>('health', null))
export const useSquads = () => useQuery({ ...squadsQuery, select: items })
export const usePersonas = () =>
  useQuery({ ...routeQuery<{ items: PersonaSummary[] }>('personas', null), select: items })
export const useRoster = () => useQuery({ ...rosterQuery(useSquadName()), select: items })
export const useAsks = () => useQuery({ ...asksQuery(useSquadName()), select: items })
export const useBudgets = () => useRoute<BudgetsView>('spend/budgets').data
export const useTask = (id: number) => useQuery(taskQuery(useSquadName(), id))

/** DSH's workspaces and models change without a Squad event, so each form reads them afresh. */
export const useCatalog = () => useQuery({ ...routeQuery<Catalog>('catalog', null), staleTime: 0 })

export function useWorker(name: string | null): WorkerView | undefined {
  const select = (roster: { items: WorkerView[] }) => roster.items.find((worker) => worker.name === name)
  return useQuery({ ...rosterQuery(useSquadName()), select }).data
}
