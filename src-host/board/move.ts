import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { MOVABLE_STATUSES } from '../contract/moves.ts'
import { defineCommand } from '../engine/define.ts'
import type { Tx } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { assignTask, cancelTask, parkTask, requeueTask } from './actions.ts'
import { cardOf } from './cards.ts'
import { getTask, lastPosition, updateTask } from './tasks.ts'
import { markDone, workerOrNobody } from './update.ts'

const NARROWEST_GAP = 1e-7
const RESTORED_GAP = 1e-3

export const MOVE_TO = { backlog: parkTask, todo: requeueTask, done: markDone, cancelled: cancelTask }

export const taskMove = defineCommand({
  name: 'task_move',
  description: 'A drag: changes the status, the worker and the place in the order together. `before: null` is the end.',
  callers: ['person'],
  input: z.strictObject({
    id: input.taskRef,
    status: z.enum(MOVABLE_STATUSES).optional(),
    assignee: input.name.nullable().optional(),
    before: input.taskRef.nullable().optional(),
    expected_revision: z.number().int().optional(),
  }),
  run(tx, { id, status, assignee, before, expected_revision }) {
    const task = getTask(tx, id, expected_revision)
    if (status && status !== task.status) MOVE_TO[status](tx, task)
    if (assignee !== undefined) assignTask(tx, task, workerOrNobody(tx, assignee))
    if (before !== undefined) {
      const position = before === null ? Math.floor(lastPosition(tx)) + 1 : positionBefore(tx, getTask(tx, before))
      updateTask(tx, task, 'reordered', { position })
    }
    return { task: cardOf(tx, task.id) }
  },
})

export function positionBefore(tx: Tx, next: Pick<Task, 'position'>): number {
  const sql = 'SELECT max(position) FROM tasks WHERE squad_id = ? AND position < ?'
  const previous = tx.db.value<number | null>(sql, tx.squad.id, next.position)
  if (previous === null || previous === undefined) return next.position - 1
  return next.position - previous > NARROWEST_GAP ? (previous + next.position) / 2 : makeRoomAfter(tx, previous)
}

/** Many drops in one spot have used up the gap. Spreads out as few tasks as it takes, and returns the free place. */
function makeRoomAfter({ db, squad }: Tx, position: number): number {
  const sql = 'SELECT id, position FROM tasks WHERE squad_id = ? AND position > ? ORDER BY position LIMIT ?'
  for (let count = 1; ; count *= 2) {
    const following = db.all<Pick<Task, 'id' | 'position'>>(sql, squad.id, position, count + 1)
    const unmoved = following[count]
    const gap = unmoved ? (unmoved.position - position) / (count + 2) : 1
    if (gap < RESTORED_GAP) continue
    for (const [index, { id }] of following.slice(0, count).entries())
      db.update('tasks', { squad_id: squad.id, id }, { position: position + gap * (index + 2) })
    return position + gap
  }
}
