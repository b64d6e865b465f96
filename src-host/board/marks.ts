import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { PRIORITIES, type Priority } from '../contract/task.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

// A task's priority and labels.

export const priority = z.enum(PRIORITIES)
export const label = input.line(LIMITS.labelCharacters)
export const labelList = input.listOf(label, LIMITS.labelsPerTask)

const NORMAL = PRIORITIES.indexOf('normal')

export const rankOf = (name: Priority): number => PRIORITIES.indexOf(name) - NORMAL

export const priorityOf = (task: Pick<Task, 'priority'>): Priority => PRIORITIES[task.priority + NORMAL] ?? 'normal'

export function labelsOf({ db, squad }: View, taskId: number): string[] {
  return db.column('SELECT label FROM task_labels WHERE squad_id = ? AND task_id = ? ORDER BY label', squad.id, taskId)
}

/** A label keeps the letter case that it already has on the board. The caller records the change. */
export function setLabels(tx: Tx, taskId: number, labels: readonly string[]): void {
  const { db, squad } = tx
  db.run('DELETE FROM task_labels WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
  const sql = `INSERT OR IGNORE INTO task_labels
    VALUES (?1, ?2, ifnull((SELECT label FROM task_labels WHERE squad_id = ?1 AND label = ?3), ?3))`
  const added = labels.reduce((count, name) => count + db.run(sql, squad.id, taskId, name), 0)
  if (added > LIMITS.labelsPerTask) {
    throw new SquadError('limit_reached', `#${taskId} would have more than ${LIMITS.labelsPerTask} labels.`)
  }
}
