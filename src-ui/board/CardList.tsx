import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef } from 'react'
import type { Card } from '../../src-host/contract/task.ts'
import type { useCards } from '../api/board.ts'
import { Failure, Loading } from '../ui/states.tsx'
import css from './board.module.css'
import { BoardCard, CardPreview } from './Card.tsx'
import type { Lane } from './lanes.ts'
import { useDrag } from './state.ts'

const ESTIMATED_ROW_HEIGHT = 84
/** The next page is read when fewer rows than this are left below those drawn. */
const ROWS_AHEAD = 20

const SLOT = 'slot'

interface CardListProps {
  lane: Lane
  query: ReturnType<typeof useCards>
  cards: Card[]
  /** Where a dragged card would land: before a card, or at the end for null. */
  slotBefore?: Card | null
}

/** Draws only the cards in sight, and reads more as the end comes near. */
export function CardList({ lane, query, cards, slotBefore }: CardListProps) {
  const scroller = useRef<HTMLDivElement>(null)
  const rows = useMemo(() => {
    if (slotBefore === undefined) return cards
    const index = slotBefore ? cards.findIndex(({ id }) => id === slotBefore.id) : cards.length
    return (cards as (Card | typeof SLOT)[]).toSpliced(index, 0, SLOT)
  }, [cards, slotBefore])
  const dragged = useDrag(({ drag }) => drag?.card.id)
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoised by a compiler.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_ROW_HEIGHT,
    getItemKey: useCallback((index: number) => (rows[index] === SLOT ? SLOT : (rows[index]?.id ?? index)), [rows]),
    overscan: 3,
    useFlushSync: false,
    // The dragged card and its slot stay mounted however far the list scrolls.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) => {
        const kept = dragged ? rows.flatMap((row, index) => (row === SLOT || row.id === dragged ? [index] : [])) : []
        return [...new Set([...defaultRangeExtractor(range), ...kept])].toSorted((a, b) => a - b)
      },
      [rows, dragged],
    ),
  })

  const { hasNextPage, isFetching, isError, fetchNextPage } = query
  const nearEnd = (virtualizer.range?.endIndex ?? 0) + ROWS_AHEAD >= rows.length
  useEffect(() => {
    if (nearEnd && hasNextPage && !isFetching && !isError) void fetchNextPage()
  }, [nearEnd, hasNextPage, isFetching, isError, fetchNextPage])

  // Cards get their siblings through a stable function, so that one card's change does not draw all of them again.
  const latest = useRef(cards)
  useLayoutEffect(() => void (latest.current = cards))
  const siblings = useCallback(() => latest.current, [])

  if (!query.data && query.error) return <Failure error={query.error} onRetry={() => void query.refetch()} />
  if (!query.data) return <Loading />
  return (
    <div ref={scroller} className={css.scroller}>
      <div className={css.rows} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index]
          return (
            <div
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className={css.row}
              style={{ top: start }}
            >
              {row === SLOT ? <Slot top={start} /> : row && <BoardCard card={row} lane={lane} siblings={siblings} />}
            </div>
          )
        })}
      </div>
    </div>
  )
}

function Slot({ top }: { top: number }) {
  const card = useDrag(({ drag }) => (drag?.byKeyboard ? drag.card : undefined))
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (card && top >= 0) element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [card, top])
  return (
    <div ref={element} data-drop-slot className={card ? undefined : css.slot}>
      {card && <CardPreview card={card} state="held" />}
    </div>
  )
}
