import { z } from 'zod'
import { assignTask } from '../board/actions.ts'
import { labelList, labelsOf, priority, priorityOf, rankOf, setLabels } from '../board/marks.ts'
import { MOVE_TO } from '../board/move.ts'
import { findStatuses, getTask, updateTask } from '../board/tasks.ts'
import { workerOrNobody } from '../board/update.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { MOVABLE_STATUSES } from '../contract/moves.ts'
import { undoStep, type UndoStep } from '../contract/organize.ts'
import { CLOSED_STATUSES } from '../contract/task.ts'
import { defineCommand } from '../engine/define.ts'
import type { Tx } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { editLabels } from './labels.ts'

export const Change = z.strictObject({
  status: z.enum(MOVABLE_STATUSES).optional(),
  assignee: input.name.nullable().optional(),
  priority: priority.optional(),
  labels: labelList.optional().describe('Replaces the labels'),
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
  if (change.labels) {
    const before = labelsOf(tx, id)
    setLabels(tx, id, change.labels)
    if (labelsOf(tx, id).join('\n') !== before.join('\n')) updateTask(tx, task, 'labelled')
  }
  if (archived === undefined || Number(archived) === task.archived) return
  if (!CLOSED_STATUSES.includes(task.status)) {
    throw new SquadError('conflict', `#${id} is ${task.status}. Only a done or cancelled task can be archived.`)
  }
  updateTask(tx, task, archived ? 'archived' : 'unarchived', { archived: archived ? 1 : 0 })
}

function distinctIds(tx: Tx, refs: input.TaskRef[]): number[] {
  const found = findStatuses(tx, refs)
  return [...new Set(refs.map((ref) => (found.get(ref) ?? getTask(tx, ref)).id))]
}

/** All that an undo can put back, in the order of `ids`. */
function snapshots({ db, squad }: Tx, ids: number[]) {
  const rows = db.all<Pick<Task, Exclude<keyof UndoStep, 'labels'>> & { labels: string }>(
    `SELECT t.id, revision, status, assignee, position, priority, archived,
       (SELECT json_group_array(label) FROM task_labels WHERE squad_id = ?1 AND task_id = t.id) AS labels
     FROM json_each(?2) chosen CROSS JOIN tasks t ON t.squad_id = ?1 AND t.id = chosen.value`,
    squad.id,
    JSON.stringify(ids),
  )
  return rows.map((row) => ({
    ...row,
    priority: priorityOf(row),
    labels: JSON.parse(row.labels) as string[],
    archived: row.archived === 1,
  }))
}

const BulkChange = Change.extend({ add_labels: labelList.optional(), remove_labels: labelList.optional() })

export const taskBulk = defineCommand({
  name: 'task_bulk',
  description:
    'Make one change to many tasks, all or none. Gives `{changed, undo}`; `undo` is the `steps` for `task_undo`, or null where undoing is not safe.',
  callers: ['person'],
  input: z.strictObject({ ids: input.listOf(input.taskRef, LIMITS.tasksPerCall), ...BulkChange.shape }),
  *run(tx, { ids: refs, ...fields }) {
    const { add_labels = [], remove_labels = [], ...change } = fields
    if (Object.keys(fields).length === 0) {
      throw new SquadError('invalid_input', `Say what to change: ${Object.keys(BulkChange.shape).join(', ')}.`)
    }
    if (change.status && refs.length > LIMITS.statusChangesPerCall) {
      throw new SquadError(
        'limit_reached',
        `At most ${LIMITS.statusChangesPerCall} tasks change status at once. Choose fewer.`,
      )
    }
    const labels = [change.labels ?? [], add_labels, remove_labels].flat().length
    if (labels * refs.length > LIMITS.listItemsPerCall) {
      const most = Math.floor(LIMITS.listItemsPerCall / labels)
      throw new SquadError(
        'limit_reached',
        `${labels} labels can change on at most ${most} tasks at once. Choose fewer.`,
      )
    }
    const ids = distinctIds(tx, refs)
    const earlier = snapshots(tx, ids)
    if (Object.keys(change).length > 0) for (const id of ids) yield applyChange(tx, id, change)
    yield* editLabels(tx, ids, add_labels, remove_labels)
    const steps = snapshots(tx, ids).flatMap((after, index) => {
      const before = earlier[index] as typeof after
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
  *run(tx) {
    const sql = 'SELECT id FROM tasks INDEXED BY closed_by_status WHERE squad_id = ?1 AND archived = 0 AND status ='
    const ids = tx.db.column<number>(`${sql} 'done' UNION ALL ${sql} 'cancelled' LIMIT 500`, tx.squad.id)
    for (const id of ids) yield applyChange(tx, id, { archived: true })
    return { changed: ids.length }
  },
})
