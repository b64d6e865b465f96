import {
  infiniteQueryOptions,
  keepPreviousData,
  notifyManager,
  useInfiniteQuery,
  type InfiniteData,
} from '@tanstack/react-query'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { BoardPage, Card } from '../../src-host/contract/task.ts'
import { cardsOf, placeCards, type CardFilter } from './card-pages.ts'
import { request } from './http.ts'
import { queryClient, useSquadName } from './queries.ts'

const FIRST_PAGE_SIZE = 50

const flatten = ({ pages }: InfiniteData<BoardPage>) => ({ cards: cardsOf(pages), counts: pages[0]?.counts })

/** The cards that match a filter, in board order, a page at a time. */
export function cardsQuery(squad: string, filter: CardFilter) {
  const params = {
    ...Object.fromEntries(new URLSearchParams(filter.search)),
    squad,
    status: filter.statuses.join(','),
    ...(filter.assignee !== undefined && { assignee: filter.assignee ?? '-' }),
  }
  return infiniteQueryOptions({
    queryKey: ['cards', squad, filter],
    queryFn: ({ pageParam, signal }) =>
      request<BoardPage>(
        'board',
        { ...params, cursor: pageParam, limit: pageParam ? LIMITS.cardsPerPage : FIRST_PAGE_SIZE },
        { signal },
      ),
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    select: flatten,
    gcTime: 30_000,
  })
}

export function useCards(filter: CardFilter, enabled = true) {
  return useInfiniteQuery({ ...cardsQuery(useSquadName(), filter), enabled })
}

/** Shows cards as given in every loaded list, without waiting for the host. They are known to match `search`. */
export function patchCards(squad: string, cards: Card[], search = ''): void {
  notifyManager.batch(() => patchLists(squad, cards, search))
}

function patchLists(squad: string, cards: Card[], search: string): void {
  for (const [key, data] of queryClient.getQueriesData<InfiniteData<BoardPage>>({ queryKey: ['cards', squad] })) {
    if (!data) continue
    const pages = placeCards(data.pages, key[2] as CardFilter, cards, search)
    if (pages === data.pages) continue
    const wasStale = queryClient.getQueryState(key)?.isInvalidated
    queryClient.setQueryData(key, { ...data, pages })
    // Setting data marks it fresh, but a list that is off screen still lacks earlier changes.
    if (wasStale) void queryClient.invalidateQueries({ queryKey: key, exact: true, refetchType: 'none' })
  }
}
