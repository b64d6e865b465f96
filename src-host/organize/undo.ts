import { z } from 'zod'
import { parkTask } from '../board/actions.ts'
import { positionBefore } from '../board/move.ts'
import { getTask, updateTask, updateTexts } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { RESTING_STATUSES, type UndoStep } from '../contract/organize.ts'
import { defineCommand } from '../engine/define.ts'
import type { Tx } from '../engine/types.ts'
import { notify, setUnread } from '../orchestrator/notices.ts'
import { applyChange, Change } from './bulk.ts'

const Step = Change.extend({
  id: z.number().int(),
  revision: z.number().int(),
  status: z.enum(RESTING_STATUSES).optional(),
  position: z.number().optional(),
})

function refuseIfOvertaken(tx: Tx, { id, revision, status }: UndoStep): void {
  const task = getTask(tx, id)
  if (task.revision !== revision) {
    throw new SquadError('conflict', `#${id} has changed since (it is ${task.status}), so nothing was undone.`)
  }
  if (!status || task.status !== 'done') return
  // There are few of these, however many tasks wait for it.
  const sql = `SELECT t.id FROM tasks t INDEXED BY tasks_by_status CROSS JOIN dependencies d
    ON d.squad_id = t.squad_id AND d.task_id = t.id AND d.prerequisite_id = ?2
    WHERE t.squad_id = ?1 AND t.status IN ('running', 'waiting')`
  const started = tx.db.value<number>(sql, tx.squad.id, id)
  if (started) throw new SquadError('conflict', `#${started} has started on #${id}'s result, so nothing was undone.`)
}

function undo(tx: Tx, { id, revision: _revision, position, ...change }: UndoStep): void {
  const task = getTask(tx, id)
  const undone = task.status
  // A done task can't be cancelled.
  if (undone === 'done' && change.status === 'cancelled') parkTask(tx, task)
  applyChange(tx, id, change)
  // Cancelling a task of the backlog was never news.
  const wasNews = undone === 'done' || (undone === 'cancelled' && change.status !== 'backlog')
  if (change.status && wasNews) takeNewsBack(tx, id, undone)
  if (position === undefined) return
  const isTaken = tx.db.get(
    'SELECT 1 FROM tasks WHERE squad_id = ? AND position = ? AND id != ?',
    tx.squad.id,
    position,
    id,
  )
  updateTask(tx, getTask(tx, id), 'reordered', { position: isTaken ? positionBefore(tx, { position }) : position })
}

function takeNewsBack(tx: Tx, taskId: number, undone: string): void {
  if (undone === 'done') {
    updateTexts(tx, taskId, { result: null, result_by: null })
    setUnread(tx, taskId, 0)
    tx.db.run(
      'DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND task_id = ? AND text IS NULL AND ask_id IS NULL',
      tx.squad.id,
      taskId,
    )
  }
  notify(tx, { text: `#${taskId} is not ${undone} after all: the person undid that.`, taskId })
}

export const taskUndo = defineCommand({
  name: 'task_undo',
  description: 'Take back a move or a `task_bulk`, all or none. Refused if any of its tasks has changed since.',
  callers: ['person'],
  input: z.strictObject({ steps: input.listOf(Step, LIMITS.tasksPerCall) }),
  *run(tx, { steps }) {
    for (const step of steps) yield refuseIfOvertaken(tx, step)
    for (const step of steps) yield undo(tx, step)
    return { changed: steps.length }
  },
})
