import type { Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

const PAGE = 200

const PREREQUISITES = `dependencies d CROSS JOIN tasks t ON t.squad_id = d.squad_id AND t.id = d.prerequisite_id
  WHERE d.squad_id = ? AND d.task_id = ?`
const DEPENDENTS = `dependencies d INDEXED BY dependents CROSS JOIN tasks t ON t.squad_id = d.squad_id AND t.id = d.task_id
  WHERE d.squad_id = ? AND d.prerequisite_id = ?`

export function prerequisiteIds({ db, squad }: View, taskId: number): number[] {
  return db.column('SELECT prerequisite_id FROM dependencies WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
}

export function prerequisitesOf({ db, squad }: View, taskId: number): Task[] {
  return db.all(`SELECT t.* FROM ${PREREQUISITES}`, squad.id, taskId)
}

/** Up to `limit` prerequisites that are not done, those that have failed or been cancelled first. */
export function unmetOf({ db, squad }: View, taskId: number, limit: number): Pick<Task, 'id' | 'status'>[] {
  const sql = `SELECT t.id, t.status FROM ${PREREQUISITES} AND t.status != 'done'
    ORDER BY t.status NOT IN ('failed', 'cancelled'), t.id LIMIT ?`
  return db.all(sql, squad.id, taskId, limit)
}

export function cancelledPrerequisites({ db, squad }: View, taskId: number): Task[] {
  return db.all(`SELECT t.* FROM ${PREREQUISITES} AND t.status = 'cancelled'`, squad.id, taskId)
}

/** The tasks that name this one as a prerequisite. */
export function dependentsOf({ db, squad }: View, taskId: number, limit: number): Task[] {
  return db.all(`SELECT t.* FROM ${DEPENDENTS} LIMIT ?`, squad.id, taskId, limit)
}

/** Those of them that have yet to start, in order, from the first above `after`. */
export function waitingFor({ db, squad }: View, taskId: number, limit: number, after = 0): number[] {
  const sql = `SELECT t.id FROM ${DEPENDENTS} AND d.task_id > ? AND t.status IN ('todo', 'backlog') ORDER BY d.task_id LIMIT ?`
  return db.column(sql, squad.id, taskId, after, limit)
}

/** The unstarted tasks that wait for this one, nearest first. It reads only as far as it is asked to. */
export function* tasksBehind(view: View, taskId: number, { directly = false } = {}): Generator<number> {
  const found = new Set([taskId])
  for (const id of found) {
    let page: number[] = []
    do {
      page = waitingFor(view, id, PAGE, page.at(-1))
      for (const dependent of page.filter((other) => !found.has(other))) {
        found.add(dependent)
        yield dependent
      }
    } while (page.length === PAGE)
    if (directly) return
  }
}

export const downstreamOf = (view: View, taskId: number, limit: number): number[] =>
  tasksBehind(view, taskId).take(limit).toArray()

export function setPrerequisites(tx: Tx, task: Task, ids: readonly number[]): void {
  const { db, squad } = tx
  db.run('DELETE FROM dependencies WHERE squad_id = ? AND task_id = ?', squad.id, task.id)
  for (const id of new Set(ids))
    db.insert('dependencies', { squad_id: squad.id, task_id: task.id, prerequisite_id: id })
  task.unmet = prerequisitesOf(tx, task.id).filter(({ status }) => status !== 'done').length
  db.update('tasks', { squad_id: squad.id, id: task.id }, { unmet: task.unmet })
}
