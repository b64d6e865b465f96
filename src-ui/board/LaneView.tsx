import { Ban, ChevronDown, ChevronRight } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import type { StatusCounts } from '../../src-host/contract/task.ts'
import { useCards } from '../api/board.ts'
import { HELD_STATUSES } from '../task/held.ts'
import { STATUS_TONES } from '../task/status.tsx'
import { countOf } from '../ui/format.ts'
import { useOnScreen } from '../ui/hooks.ts'
import { Dot } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { WorkerHeading } from '../workers/WorkerHeading.tsx'
import css from './board.module.css'
import { CardList } from './CardList.tsx'
import { useDragPart } from './drag-parts.ts'
import { filterOf, FOLDED_STATUSES, inLaneOrder, type Lane } from './lanes.ts'
import { text } from './locales.ts'
import { useLaneName, useRefusalText, useSearch } from './moves.ts'
import { isSameSpot, useDrag } from './state.ts'

/** A lane reads its cards only while it is in sight, so a wide board costs no more than a narrow one. */
export const LaneView = memo(function LaneView({ lane, leading }: { lane: Lane; leading: boolean }) {
  const t = useText(text)
  const name = useLaneName()(lane)
  const search = useSearch()
  const refusalText = useRefusalText()
  const refusal = useDrag(({ drag }) => drag && refusalText(drag.card, lane))
  const slotBefore = useDrag(({ drag }) =>
    drag?.to?.lane.id === lane.id && !isSameSpot(drag.to, drag.from) ? drag.to.before : undefined,
  )

  const [element, setElement] = useState<HTMLElement | null>(null)
  const filter = filterOf(lane, search)
  const query = useCards(filter, useOnScreen(element, leading) || slotBefore !== undefined)
  const { cards: loaded, counts } = query.data ?? {}
  // In a long lane, the task that belongs at the top may be on a page that has not been read.
  const heldId = 'worker' in lane ? lane.worker?.task?.id : undefined
  const heldIsUnread = heldId !== undefined && query.hasNextPage && !loaded?.some(({ id }) => id === heldId)
  const heldCards = useCards({ ...filter, statuses: HELD_STATUSES }, heldIsUnread).data?.cards
  const held = heldIsUnread ? heldCards?.find(({ id }) => id === heldId) : undefined
  const cards = useMemo(() => inLaneOrder([...(held ? [held] : []), ...(loaded ?? [])], lane), [held, loaded, lane])
  useDragPart(useMemo(() => ({ lane, cards, element }), [lane, cards, element]))

  const empty = loaded?.length === 0 && !query.hasNextPage
  const slim = 'worker' in lane && !lane.worker && empty && counts && countOf(counts) === 0
  return (
    <section
      ref={setElement}
      className={css.lane}
      aria-label={name}
      data-refuses={refusal ? '' : undefined}
      data-slim={slim ? '' : undefined}
    >
      <div className={css.heading}>
        {'worker' in lane && lane.worker ? (
          <WorkerHeading worker={lane.worker} />
        ) : (
          <h3 className={css.name}>
            {'status' in lane && <Dot tone={STATUS_TONES[lane.status]} />}
            {name} <span>{counts && !search && countOf(counts, filter.statuses).toLocaleString()}</span>
          </h3>
        )}
      </div>
      <CardList lane={lane} query={query} cards={cards} slotBefore={refusal ? undefined : slotBefore} />
      {empty && search && slotBefore === undefined && <p className={css.hint}>{t.noMatch}</p>}
      {'worker' in lane && counts && countOf(counts, FOLDED_STATUSES) > 0 && <Finished lane={lane} counts={counts} />}
      {refusal && (
        <p className={css.refusal}>
          <Ban size={14} />
          {refusal}
        </p>
      )}
    </section>
  )
})

/** A worker's finished cards, folded away unless a search finds some. */
function Finished({ lane, counts }: { lane: Lane; counts: StatusCounts }) {
  const t = useText(text)
  const search = useSearch()
  const [unfolded, setUnfolded] = useState(false)
  const query = useCards({ ...filterOf(lane, search), statuses: FOLDED_STATUSES }, unfolded || search !== '')
  const open = search ? Boolean(query.data?.cards.length) : unfolded
  if (search && !open) return null
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <>
      <button className={css.fold} aria-expanded={open} disabled={search !== ''} onClick={() => setUnfolded(!unfolded)}>
        <Chevron size={13} />
        {search ? t.finished : t.folded(counts.done, counts.cancelled)}
      </button>
      {open && <CardList lane={lane} query={query} cards={query.data?.cards ?? []} />}
    </>
  )
}
