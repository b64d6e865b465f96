import { ArrowDown, ArrowDownToLine, ArrowUp, ArrowUpToLine, CircleDot, UserRound } from 'lucide-react'
import { MOVABLE_STATUSES } from '../../src-host/contract/moves.ts'
import type { Card } from '../../src-host/contract/task.ts'
import { useRoster } from '../api/queries.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { MenuItem, MenuSeparator, Submenu } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { useChange } from './changes.ts'
import { anchorAfter, anchorsFor, isPinned, statusLane, workerLanes, type Lane } from './lanes.ts'
import { text } from './locales.ts'
import { MarkItems } from './MarkItems.tsx'
import { useLaneName, useMove, useRefusalText } from './moves.ts'

/** Every move that a drag can make, and the card's marks. */
export function CardMenuItems({ card, lane, siblings }: { card: Card; lane: Lane; siblings: () => Card[] }) {
  const t = useText(text)
  const move = useMove()
  const change = useChange()
  const workers = useRoster().data ?? []
  const anchors = anchorsFor(card, lane, siblings())
  const next = anchorAfter(card, lane, siblings())
  const index = next ? anchors.indexOf(next) : anchors.length
  const [first, last] = isPinned(card, lane) ? [true, true] : [index === 0, !next]
  const placeAt = (place: number) => () => void move(card, lane, anchors[place] ?? null)
  return (
    <>
      <Submenu icon={UserRound} label={t.assignTo}>
        {workerLanes(workers).map((target) => (
          <LaneItem key={target.id} card={card} lane={target} />
        ))}
      </Submenu>
      <Submenu icon={CircleDot} label={t.setStatus}>
        {MOVABLE_STATUSES.map((status) => (
          <LaneItem key={status} card={card} lane={statusLane(status)} />
        ))}
      </Submenu>
      <MarkItems cards={[card]} onChange={(wanted) => change([card.id], wanted)} />
      <MenuSeparator />
      <MenuItem icon={ArrowUpToLine} disabled={first} onSelect={placeAt(0)}>
        {t.toTop}
      </MenuItem>
      <MenuItem icon={ArrowUp} disabled={first} onSelect={placeAt(index - 1)}>
        {t.up}
      </MenuItem>
      <MenuItem icon={ArrowDown} disabled={last} onSelect={placeAt(index + 1)}>
        {t.down}
      </MenuItem>
      <MenuItem icon={ArrowDownToLine} disabled={last} onSelect={placeAt(Infinity)}>
        {t.toBottom}
      </MenuItem>
      <Contributions to="CardMenuItems" props={{ card }} />
    </>
  )
}

function LaneItem({ card, lane }: { card: Card; lane: Lane }) {
  const move = useMove()
  const name = useLaneName()(lane)
  const refusal = useRefusalText()(card, lane)
  const current = 'status' in lane ? lane.status === card.status : (lane.worker?.name ?? null) === card.assignee
  return (
    <MenuItem
      current={current}
      disabled={refusal !== null}
      hint={refusal}
      onSelect={() => current || void move(card, lane)}
    >
      {name}
    </MenuItem>
  )
}
