import { CLOSED_STATUSES, type Priority, type TaskStatus } from '../contract/task.ts'
import type { View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { rankOf } from './marks.ts'
import { matchFor, matchingIds } from './search.ts'
import { getTask, idIn } from './tasks.ts'

// A filter that few tasks pass is read from its own index. One that many pass is tried on the lane in board order,
// where matches come soon. Either way a read looks at a bounded number of rows, on a board of any size.

const FEW = 1_500
const MOST_LOOKED_AT = 3_000

export interface Lane {
  statuses: readonly TaskStatus[]
  /** Undefined for anyone's tasks, null for unassigned ones. */
  assignee: string | null | undefined
  archived: boolean
}

interface Sieve {
  /** The first `limit` ids that pass, if an index lists them. */
  list?(limit: number): number[]
  keep(ids: number[]): number[]
}

type Entry = Pick<Task, 'id' | 'position'>

const AMONG = 'IN (SELECT value FROM json_each(?))'

export function sievesFor(view: View, filter: { q?: string; label?: string; priority?: Priority }): Sieve[] {
  const sieve = (column: string, from: string, value: string | number, isIndexed: boolean): Sieve => {
    const select = `SELECT ${column} FROM ${from} AND squad_id = ?`
    return {
      list: isIndexed ? (limit) => view.db.column(`${select} LIMIT ?`, value, view.squad.id, limit) : undefined,
      keep: (ids) => view.db.column(`${select} AND ${column} ${AMONG}`, value, view.squad.id, JSON.stringify(ids)),
    }
  }
  const { q, label, priority } = filter
  const sieves: Sieve[] = []
  if (label) sieves.push(sieve('task_id', 'task_labels WHERE label = ?', label, true))
  if (priority === 'normal') sieves.push(sieve('id', 'tasks WHERE priority = ?', 0, false))
  else if (priority) sieves.push(sieve('id', 'tasks WHERE priority != 0 AND priority = ?', rankOf(priority), true))
  // The index holds only words, so a symbol or an emoji is looked for in the titles themselves.
  if (q) sieves.push(wordSieve(view, q) ?? sieve('id', 'tasks WHERE instr(title, ?)', q, false))
  return sieves
}

function wordSieve(view: View, text: string): Sieve | undefined {
  const match = matchFor(text)
  if (match === undefined) return undefined
  const id = idIn(text)
  const named = id === undefined ? [] : [id]
  return {
    list: (limit) => [...named, ...matchingIds(view, match, limit)],
    keep: (ids) => [...named, ...matchingIds(view, match, ids.length, ids)],
  }
}

/** Up to `limit` tasks after a position, in board order. `stoppedAt` is where the read gave up, if it did. */
export function findTasks(
  view: View,
  lane: Lane,
  sieves: Sieve[],
  after: number,
  limit: number,
): { tasks: Task[]; stoppedAt?: number } {
  const load = (entries: Entry[]) => entries.slice(0, limit).map(({ id }) => getTask(view, id))
  for (const sieve of sieves) {
    const ids = sieve.list?.(FEW)
    if (ids && ids.length < FEW) {
      const others = sieves.filter((other) => other !== sieve)
      return { tasks: load(sift(entriesAmong(view, lane, ids, after), others)) }
    }
  }
  const found: Entry[] = []
  let position = after
  for (let size = limit, seen = 0; seen < MOST_LOOKED_AT; size = Math.min(size * 4, MOST_LOOKED_AT - seen)) {
    const entries = entriesAfter(view, lane, position, size)
    found.push(...sift(entries, sieves))
    const last = entries[size - 1]
    if (!last || found.length >= limit) return { tasks: load(found) }
    position = last.position
    seen += size
  }
  return { tasks: load(found), stoppedAt: position }
}

function sift(entries: Entry[], sieves: Sieve[]): Entry[] {
  return sieves.reduce((left, sieve) => {
    const kept = new Set(left.length > 0 ? sieve.keep(left.map(({ id }) => id)) : [])
    return left.filter(({ id }) => kept.has(id))
  }, entries)
}

function entriesAmong({ db, squad }: View, lane: Lane, ids: number[], after: number): Entry[] {
  return db.all(
    `SELECT t.id, position FROM json_each(?) wanted CROSS JOIN tasks t ON t.squad_id = ? AND t.id = wanted.value
     WHERE position > ? AND archived = ? AND +status ${AMONG} AND (? OR assignee IS ?) ORDER BY position`,
    JSON.stringify([...new Set(ids)]),
    squad.id,
    after,
    Number(lane.archived),
    JSON.stringify(lane.statuses),
    Number(lane.assignee === undefined),
    lane.assignee ?? null,
  )
}

/** One indexed read for each status, which SQLite merges. */
function entriesAfter(
  { db, squad }: View,
  { statuses, assignee, archived }: Lane,
  after: number,
  limit: number,
): Entry[] {
  const [order, owned] = assignee === undefined ? ['status', ''] : ['lane', 'AND assignee IS ?4']
  const reads = statuses.toSorted().flatMap((status) => {
    const where = `WHERE squad_id = ?1 AND position > ?2 AND status = '${status}' ${owned}`
    if (CLOSED_STATUSES.includes(status)) {
      return `SELECT id, position FROM tasks INDEXED BY closed_by_${order} ${where} AND archived = ${Number(archived)}`
    }
    return archived ? [] : `SELECT id, position FROM tasks INDEXED BY tasks_by_${order} ${where}`
  })
  if (reads.length === 0) return []
  const sql = `${reads.join(' UNION ALL ')} ORDER BY position LIMIT ?3`
  return db.all(sql, squad.id, after, limit, ...(assignee === undefined ? [] : [assignee]))
}
