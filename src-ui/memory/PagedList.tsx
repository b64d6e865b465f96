import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query'
import type { ComponentType, ReactNode } from 'react'
import type { Page } from '../../src-host/contract/memory.ts'
import { request, type Params } from '../api/http.ts'
import { useSquadName } from '../api/queries.ts'
import { Button } from '../ui/Button.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './memory.module.css'

interface PagedListProps<Item> {
  path: string
  params: Params
  Entry: ComponentType<{ item: Item }>
  /** Shown when the list is empty. */
  children: ReactNode
}

export function PagedList<Item extends { id: number }>({ path, params, Entry, children }: PagedListProps<Item>) {
  const t = useText(text)
  const squad = useSquadName()
  const query = useInfiniteQuery({
    queryKey: [path, squad, params],
    queryFn: ({ pageParam: cursor, signal }) => request<Page<Item>>(path, { ...params, squad, cursor }, { signal }),
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  })
  return (
    <Loaded query={query}>
      {(items) =>
        items.length === 0 ? (
          children
        ) : (
          <div className={css.list}>
            {items.map((item) => (
              <Entry key={item.id} item={item} />
            ))}
            {query.hasNextPage && (
              <Button variant="ghost" aria-busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
                {t.older}
              </Button>
            )}
          </div>
        )
      }
    </Loaded>
  )
}
