import { SquadError } from '../contract/errors.ts'
import { listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

export function prerequisiteIds({ db, squad }: View, taskId: number): number[] {
  return db.column('SELECT prerequisite_id FROM dependencies WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
}

export function prerequisitesOf({ db, squad }: View, taskId: number): Task[] {
  return db.all(
    `SELECT t.* FROM dependencies d CROSS JOIN tasks t ON t.squad_id = d.squad_id AND t.id = d.prerequisite_id
     WHERE d.squad_id = ? AND d.task_id = ?`,
    squad.id,
    taskId,
  )
}

/** The tasks that name this one as a prerequisite. With `waiting`, only those that have yet to start. */
export function dependentsOf({ db, squad }: View, taskId: number, { waiting = false, limit = -1 } = {}): Task[] {
  return db.all(
    `SELECT t.* FROM dependencies d INDEXED BY dependents CROSS JOIN tasks t ON t.squad_id = d.squad_id AND t.id = d.task_id
     WHERE d.squad_id = ? AND d.prerequisite_id = ? ${waiting ? "AND t.status IN ('todo', 'backlog')" : ''} LIMIT ?`,
    squad.id,
    taskId,
    limit,
  )
}

/** The unstarted tasks that wait for this one, directly or not, nearest first. */
export function downstreamOf({ db, squad }: View, taskId: number, limit = -1): number[] {
  return db.column(
    `WITH RECURSIVE behind (id) AS (
       SELECT ?2 UNION
       SELECT d.task_id FROM behind b
       CROSS JOIN dependencies d INDEXED BY dependents ON d.squad_id = ?1 AND d.prerequisite_id = b.id
       CROSS JOIN tasks t ON t.squad_id = ?1 AND t.id = d.task_id AND t.status IN ('todo', 'backlog')
     ) SELECT id FROM behind LIMIT ?3 OFFSET 1`,
    squad.id,
    taskId,
    limit,
  )
}

export function setPrerequisites(tx: Tx, task: Task, ids: readonly number[]): void {
  const { db, squad } = tx
  db.run('DELETE FROM dependencies WHERE squad_id = ? AND task_id = ?', squad.id, task.id)
  for (const id of new Set(ids))
    db.insert('dependencies', { squad_id: squad.id, task_id: task.id, prerequisite_id: id })
  task.unmet = prerequisitesOf(tx, task.id).filter(({ status }) => status !== 'done').length
  db.update('tasks', { squad_id: squad.id, id: task.id }, { unmet: task.unmet })
}

/** The lowest task of a cycle waits for itself or a higher one, so no task below this id is on a cycle. */
export function lowestOnCycle({ db, squad }: View): number {
  const sql = `SELECT min(task_id) FROM dependencies INDEXED BY waiting_for_later
    WHERE squad_id = ? AND prerequisite_id >= task_id`
  return db.value<number | null>(sql, squad.id) ?? Infinity
}

/** Refuses the first cycle that can be reached from `starts`, naming its tasks. */
export function refuseCycles(
  starts: number[],
  edges: (id: number) => readonly number[],
  label: (id: number) => string,
): void {
  const cleared = new Set<number>()
  // A map keeps insertion order, so it is both the path and the test for being on it. Chains are too long to recurse.
  const path = new Map<number, number[]>()
  const stack: number[] = []
  const enter = (id: number) => {
    if (path.has(id)) {
      const cycle = [...stack.slice(stack.indexOf(id)), id].map(label)
      const shown = cycle.length > 12 ? listed(cycle) : cycle.join(' waits for ')
      throw new SquadError('invalid_input', `blocked_by makes a cycle: ${shown}. Remove one of those links.`)
    }
    if (cleared.has(id)) return
    path.set(id, [...edges(id)])
    stack.push(id)
  }
  for (const start of starts) {
    enter(start)
    for (let id = stack.at(-1); id !== undefined; id = stack.at(-1)) {
      const next = path.get(id)?.pop()
      if (next !== undefined) {
        enter(next)
        continue
      }
      path.delete(id)
      cleared.add(id)
      stack.pop()
    }
  }
}
