import type { SquadView } from '../../src-host/contract/squad.ts'
import { cardsQuery } from '../api/board.ts'
import { queryClient, rosterQuery } from '../api/queries.ts'
import { filterOf, LEADING_LANES, statusLanes, workerLanes } from './lanes.ts'
import { useBoardView } from './state.ts'

/** Reads the roster, and the first page of each leading lane. */
export async function prefetchBoard({ name, counts }: SquadView, compact: boolean): Promise<void> {
  const { items: workers } = await queryClient.fetchQuery(rosterQuery(name))
  const lanes = useBoardView.getState().grouping === 'worker' ? workerLanes(workers, compact) : statusLanes(counts)
  const queries = lanes.slice(0, LEADING_LANES).map((lane) => cardsQuery(name, filterOf(lane, '')))
  await Promise.all(queries.map((query) => queryClient.prefetchInfiniteQuery(query)))
}
