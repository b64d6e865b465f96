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

export function positionBefore({ db, squad }: Tx, next: Pick<Task, 'position'>): number {
  const previous = db.value<number | null>(
    'SELECT max(position) FROM tasks WHERE squad_id = ? AND position < ?',
    squad.id,
    next.position,
  )
  if (previous === null || previous === undefined) return next.position - 1
  if (next.position - previous > 1e-7) return (previous + next.position) / 2
  // Many drops in one spot have used up the gap.
  db.run('UPDATE tasks SET position = position + 1 WHERE squad_id = ? AND position >= ?', squad.id, next.position)
  return next.position + 0.5
}
