import { z } from 'zod'
import { assignTask } from '../board/actions.ts'
import { labelList, labelsOf, priority, priorityOf, rankOf, setLabels } from '../board/marks.ts'
import { MOVE_TO } from '../board/move.ts'
import { getTask, updateTask } from '../board/tasks.ts'
import { workerOrNobody } from '../board/update.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { MOVABLE_STATUSES } from '../contract/moves.ts'
import { undoStep } from '../contract/organize.ts'
import { CLOSED_STATUSES } from '../contract/task.ts'
import { defineCommand } from '../engine/define.ts'
import type { Tx } from '../engine/types.ts'

export const Change = z.strictObject({
  status: z.enum(MOVABLE_STATUSES).optional(),
  assignee: input.name.nullable().optional(),
  priority: priority.optional(),
  labels: labelList.optional().describe('Replaces the labels'),
  add_labels: labelList.optional(),
  remove_labels: labelList.optional(),
  archived: z.boolean().optional().describe('Only for done and cancelled tasks'),
})
type Change = z.output<typeof Change>

/** Makes only the changes that the task lacks. */
export function applyChange(tx: Tx, id: number, change: Change): void {
  const task = getTask(tx, id)
  const { status, assignee, archived } = change
  const assign = () => assignee !== undefined && assignTask(tx, task, workerOrNobody(tx, assignee))
  // A closed task can't change hands.
  const closes = status !== undefined && CLOSED_STATUSES.includes(status)
  if (closes) assign()
  if (status && status !== task.status) MOVE_TO[status](tx, task)
  if (!closes) assign()
  if (change.priority && change.priority !== priorityOf(task)) {
    updateTask(tx, task, 'prioritized', { priority: rankOf(change.priority) })
  }
  if (change.labels || change.add_labels || change.remove_labels) {
    const before = labelsOf(tx, id)
    const unwanted = new Set(change.remove_labels?.map((name) => name.toLowerCase()))
    const wanted = [...(change.labels ?? before), ...(change.add_labels ?? [])]
    setLabels(
      tx,
      id,
      wanted.filter((name) => !unwanted.has(name.toLowerCase())),
    )
    if (labelsOf(tx, id).join('\n') !== before.join('\n')) updateTask(tx, task, 'labelled')
  }
  if (archived === undefined || Number(archived) === task.archived) return
  if (!CLOSED_STATUSES.includes(task.status)) {
    throw new SquadError('conflict', `#${id} is ${task.status}. Only a done or cancelled task can be archived.`)
  }
  updateTask(tx, task, archived ? 'archived' : 'unarchived', { archived: archived ? 1 : 0 })
}

function snapshot(tx: Tx, ref: input.TaskRef) {
  const task = getTask(tx, ref)
  return { ...task, priority: priorityOf(task), labels: labelsOf(tx, task.id), archived: task.archived === 1 }
}

export const taskBulk = defineCommand({
  name: 'task_bulk',
  description:
    'Make one change to many tasks, all or none. Gives `{changed, undo}`; `undo` is the `steps` for `task_undo`, or null where undoing is not safe.',
  callers: ['person'],
  input: z.strictObject({ ids: input.listOf(input.taskRef, LIMITS.tasksPerCall), ...Change.shape }),
  run(tx, { ids, ...change }) {
    if (Object.keys(change).length === 0) {
      throw new SquadError('invalid_input', `Say what to change: ${Object.keys(Change.shape).join(', ')}.`)
    }
    if (change.status && ids.length > LIMITS.statusChangesPerCall) {
      throw new SquadError(
        'limit_reached',
        `At most ${LIMITS.statusChangesPerCall} tasks change status at once. Choose fewer.`,
      )
    }
    const tasks = [...new Map(ids.map((ref) => snapshot(tx, ref)).map((task) => [task.id, task])).values()]
    for (const { id } of tasks) applyChange(tx, id, change)
    const steps = tasks.flatMap((before) => {
      const after = snapshot(tx, before.id)
      return after.revision === before.revision ? [] : [undoStep(before, after)]
    })
    return { changed: steps.length, undo: steps.every((step) => step !== null) ? steps : null }
  },
})

export const archiveClosed = defineCommand({
  name: 'archive_closed',
  description: 'Archive done and cancelled tasks, 500 a call. Gives `{changed}`; call again until that is 0.',
  callers: ['person'],
  input: z.strictObject({}),
  run(tx) {
    const sql = 'SELECT id FROM tasks INDEXED BY closed_by_status WHERE squad_id = ?1 AND archived = 0 AND status ='
    const ids = tx.db.column<number>(`${sql} 'done' UNION ALL ${sql} 'cancelled' LIMIT 500`, tx.squad.id)
    for (const id of ids) applyChange(tx, id, { archived: true })
    return { changed: ids.length }
  },
})
