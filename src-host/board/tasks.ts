import { SquadError } from '../contract/errors.ts'
import type { TaskRef } from '../contract/inputs.ts'
import { FINISHED_STATUSES, TASK_STATUSES, type StatusCounts, type WaitReason } from '../contract/task.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { remembered } from '../store/remembered.ts'
import type { Task } from '../store/rows.ts'
import { shiftUnmet } from './fan-out.ts'
import { transition, type TaskEvent } from './transition.ts'
import { isVeto, refuseIfVetoed } from './vetoes.ts'

export interface TaskTexts {
  description: string
  result: string | null
  result_by: string | null
}

/** The id that a reference spells, or undefined if it is a key. */
export function idIn(ref: TaskRef): number | undefined {
  if (typeof ref === 'number') return ref
  return /^#?\d+$/.test(ref) ? Number(ref.replace('#', '')) : undefined
}

/** A key that was used more than once names its newest task. */
export function findTask({ db, squad }: View, ref: TaskRef): Task | undefined {
  const id = idIn(ref)
  return id === undefined
    ? db.get<Task>(
        'SELECT * FROM tasks INDEXED BY tasks_by_key WHERE squad_id = ? AND key = ? ORDER BY id DESC LIMIT 1',
        squad.id,
        ref,
      )
    : db.get<Task>('SELECT * FROM tasks WHERE squad_id = ? AND id = ?', squad.id, id)
}

export type Standing = Pick<Task, 'id' | 'status'>

/** One JSON text crosses from SQLite in a fraction of the time of as many rows. */
const readStatuses = remembered(['tasks'], (db, squadId: number, refs: string) => {
  const sql = `SELECT json_group_array(json_array(ref.key, t.id, t.status)) FROM json_each(?2) ref CROSS JOIN tasks t ON t.rowid = iif(
    ref.type = 'text',
    (SELECT rowid FROM tasks INDEXED BY tasks_by_key WHERE squad_id = ?1 AND key = ref.value ORDER BY id DESC LIMIT 1),
    (SELECT rowid FROM tasks WHERE squad_id = ?1 AND id = ref.value))`
  return JSON.parse(String(db.value(sql, squadId, refs))) as [place: number, id: number, status: Task['status']][]
})

/** `findTask` for many references in one query. Those that name no task are left out. */
export function findStatuses({ db, squad }: View, refs: readonly TaskRef[]): Map<TaskRef, Standing> {
  const distinct = [...new Set(refs)]
  const rows = readStatuses(db, squad.id, JSON.stringify(distinct.map((ref) => idIn(ref) ?? ref)))
  return new Map(rows.map(([place, id, status]) => [distinct[place] as TaskRef, { id, status }]))
}

export function getTask(view: View, ref: TaskRef, expectedRevision?: number): Task {
  const task = findTask(view, ref)
  if (!task)
    throw new SquadError('not_found', `There is no task ${JSON.stringify(ref)}. Use an id or key from the board.`)
  if (expectedRevision !== undefined && expectedRevision !== task.revision) {
    throw new SquadError(
      'stale_revision',
      `Task #${task.id} has changed: it is at revision ${task.revision}, not ${expectedRevision}. Look at it again, then retry.`,
    )
  }
  return task
}

/** `getTask(…).status` at a fraction of the cost. */
export function isRunning({ db, squad }: View, taskId: number): boolean {
  return db.value('SELECT status FROM tasks WHERE squad_id = ? AND id = ?', squad.id, taskId) === 'running'
}

export function isFinished(task: Pick<Task, 'status'>): boolean {
  return FINISHED_STATUSES.includes(task.status)
}

export function scopesOf(task: Pick<Task, 'write_scopes'>): string[] {
  return JSON.parse(task.write_scopes) as string[]
}

export function isTalk(view: View, task: Pick<Task, 'id'>): boolean {
  return view.core.parts('talkTasks').some((matches) => matches(view, task))
}

export function textsOf({ db, squad }: View, taskId: number): TaskTexts {
  return db.get<TaskTexts>('SELECT * FROM task_texts WHERE squad_id = ? AND task_id = ?', squad.id, taskId) as TaskTexts
}

export function updateTexts(tx: Tx, taskId: number, changes: Partial<TaskTexts>): void {
  tx.db.update('task_texts', { squad_id: tx.squad.id, task_id: taskId }, changes)
}

/** Saves changes to a task, in the database and in `task`, as a new revision. */
export function updateTask(tx: Tx, task: Task, event: string, changes: Partial<Task> = {}): void {
  const values = { ...changes, revision: task.revision + 1, updated_at: tx.now }
  tx.db.update('tasks', { squad_id: tx.squad.id, id: task.id }, values)
  Object.assign(task, values)
  record(tx, `task.${event}`, { project: task.project, task_id: task.id, worker: task.assignee })
}

export function changeStatus(tx: Tx, task: Task, event: TaskEvent, hold?: WaitReason): void {
  refuseIfVetoed(tx, task)
  const previous = task.status
  const status = transition(task, event)
  updateTask(tx, task, event, {
    status,
    archived: 0,
    vetoed: isVeto(hold) ? 1 : 0,
    hold: hold ? JSON.stringify(hold) : null,
  })
  if ((previous === 'done') !== (status === 'done')) shiftUnmet(tx, task.id, status === 'done' ? -1 : 1)
  for (const listener of tx.core.parts('onTaskStatus')) listener(tx, task, previous)
}

/** For the whole squad, or for one assignee; null means the unassigned tasks. */
export function countTasks({ db, squad }: View, assignee?: string | null): StatusCounts {
  const rows =
    assignee === undefined
      ? db.all<{ status: string; count: number }>(
          'SELECT status, sum(count) AS count FROM task_counts WHERE squad_id = ? GROUP BY status',
          squad.id,
        )
      : db.all<{ status: string; count: number }>(
          'SELECT status, count FROM task_counts WHERE squad_id = ? AND assignee = ?',
          squad.id,
          assignee ?? '',
        )
  const counts = TASK_STATUSES.map((status) => [status, rows.find((row) => row.status === status)?.count ?? 0])
  return Object.fromEntries(counts) as StatusCounts
}

export function lastPosition({ db, squad }: View): number {
  return db.value<number | null>('SELECT max(position) FROM tasks WHERE squad_id = ?', squad.id) ?? 0
}

/** A position ahead of every task. */
export function frontPosition({ db, squad }: View): number {
  return Math.ceil(Number(db.value('SELECT min(position) FROM tasks WHERE squad_id = ?', squad.id))) - 1
}
