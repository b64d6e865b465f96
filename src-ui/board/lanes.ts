import { columnRefusal, laneRefusal, MOVABLE_STATUSES, type MoveRefusal } from '../../src-host/contract/moves.ts'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import {
  CLOSED_STATUSES,
  TASK_STATUSES,
  type Card,
  type StatusCounts,
  type TaskStatus,
} from '../../src-host/contract/task.ts'
import type { CardFilter } from '../api/card-pages.ts'
import { isHeld } from '../task/held.ts'

/** A worker's lane, Unassigned (a null worker), or a status column. */
export type Lane = { id: string } & ({ worker: WorkerView | null } | { status: TaskStatus })

/** So many lanes read their cards without waiting to hear that they are in sight. */
export const LEADING_LANES = 5

/** In a worker's lane these fold away. A failed task still needs a decision, so it stays in sight. */
export const FOLDED_STATUSES: readonly TaskStatus[] = ['done', 'cancelled']
const OPEN_STATUSES = TASK_STATUSES.filter((status) => !FOLDED_STATUSES.includes(status))

/** Where lanes are stacked, a long Unassigned would push every worker out of sight, so it goes last. */
export const workerLanes = (workers: WorkerView[], stacked = false): Lane[] =>
  (stacked ? [...workers, null] : [null, ...workers]).map((worker) => ({ id: `worker:${worker?.name ?? ''}`, worker }))

export const statusLane = (status: TaskStatus): Lane => ({ id: `status:${status}`, status })

export const ARCHIVE_LANES = CLOSED_STATUSES.map(statusLane)

export const movableStatus = (status: TaskStatus) => MOVABLE_STATUSES.find((movable) => movable === status)

/** A column that takes no drops is left out while it is empty, except Running. */
export const statusLanes = (counts: StatusCounts): Lane[] =>
  TASK_STATUSES.filter((status) => counts[status] > 0 || status === 'running' || movableStatus(status)).map(statusLane)

export const filterOf = (lane: Lane, search: string): CardFilter =>
  'status' in lane
    ? { statuses: [lane.status], search }
    : { statuses: OPEN_STATUSES, assignee: lane.worker?.name ?? null, search }

export const refusalOf = (card: Card, lane: Lane): MoveRefusal | null =>
  'status' in lane ? columnRefusal(card, lane.status) : laneRefusal(card, lane.worker)

/** Whether a worker is in the middle of the card, which keeps it at the top of that worker's lane. */
export const isPinned = (card: Card, lane: Lane): boolean =>
  'worker' in lane && card.assignee === lane.worker?.name && isHeld(card)

export const inLaneOrder = (cards: Card[], lane: Lane): Card[] =>
  cards.toSorted((a, b) => Number(isPinned(b, lane)) - Number(isPinned(a, lane)))

/** The cards that `card` can be put before. */
export const anchorsFor = (card: Card, lane: Lane, cards: Card[]): Card[] =>
  cards.filter((other) => other.id !== card.id && !isPinned(other, lane))

/** The anchor that follows `card` where it is now. */
export const anchorAfter = (card: Card, lane: Lane, cards: Card[]): Card | null =>
  anchorsFor(card, lane, cards.slice(cards.findIndex(({ id }) => id === card.id) + 1))[0] ?? null

/** The card as it will be once the host has moved it. An undefined `before` keeps its place in the order. */
export function afterMove(card: Card, lane: Lane, before?: Card | null): Card {
  const position = before === undefined ? card.position : before ? before.position - 1e-8 : Number.MAX_SAFE_INTEGER
  const moved = { ...card, position }
  if ('status' in lane)
    return lane.status === card.status ? moved : { ...moved, status: lane.status, wait_reason: null }
  const assignee = lane.worker?.name ?? null
  if (assignee === card.assignee) return moved
  return { ...moved, assignee, status: card.status === 'backlog' ? 'backlog' : 'todo', wait_reason: null }
}
