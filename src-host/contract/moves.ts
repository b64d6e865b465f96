import type { WorkerView } from './squad.ts'
import { FINISHED_STATUSES, type Card, type TaskStatus } from './task.ts'

/** The statuses a card can be moved to. Squad alone sets the others. */
export const MOVABLE_STATUSES = ['backlog', 'todo', 'done', 'cancelled'] as const

export type MoveRefusal = 'other_project' | 'finished' | 'set_by_squad'

/** Why a worker's lane, or Unassigned for null, can't take a card. The panel dims by the rule that the host enforces. */
export function laneRefusal(
  card: Pick<Card, 'status' | 'project' | 'assignee'>,
  worker: Pick<WorkerView, 'name' | 'project'> | null,
): MoveRefusal | null {
  if ((worker?.name ?? null) === card.assignee) return null
  if (card.status !== 'failed' && FINISHED_STATUSES.includes(card.status)) return 'finished'
  return worker && worker.project !== card.project ? 'other_project' : null
}

/** Why a status column can't take a card. */
export function columnRefusal(card: Pick<Card, 'status'>, status: TaskStatus): MoveRefusal | null {
  return status === card.status || MOVABLE_STATUSES.some((movable) => movable === status) ? null : 'set_by_squad'
}
