import { SquadError } from '../contract/errors.ts'
import { atOnce, type Steps } from '../engine/steps.ts'
import { listed } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { remembered } from '../store/remembered.ts'
import { prerequisiteIds } from './dependencies.ts'

const LINKS_A_STEP = 500
const TASKS_NAMED = 12

/** Each task waits for the next, and the last is the first again. */
type Cycle = number[]
type Search = Steps<Cycle | undefined>
type Edges = (id: number) => readonly number[]
type Label = (id: number) => string

function* findCycle(starts: number[], edges: Edges): Search {
  const cleared = new Set<number>()
  // The links that each task on the path has left to follow. Chains are too long to recurse.
  const path = new Map<number, number[]>()
  const stack: number[] = []
  const unvisited = starts.toReversed()
  for (let step = 1; stack.length + unvisited.length > 0; step++) {
    if (step % LINKS_A_STEP === 0) yield
    const current = stack.at(-1)
    const next = (current === undefined ? unvisited : path.get(current))?.pop()
    if (next === undefined) {
      path.delete(Number(current))
      cleared.add(Number(stack.pop()))
    } else if (path.has(next)) {
      return stack.slice(stack.indexOf(next)).concat(next)
    } else if (!cleared.has(next)) {
      path.set(next, [...edges(next)])
      stack.push(next)
    }
  }
  return undefined
}

/** Finishes the search, and refuses what it finds. */
export function refuseFound(search: Search, label: Label = (id) => `#${id}`): void {
  const cycle = atOnce(search)
  if (!cycle) return
  const named = cycle.slice(0, TASKS_NAMED).map(label)
  const shown = cycle.length > TASKS_NAMED ? listed(named, TASKS_NAMED, cycle.length) : named.join(' waits for ')
  throw new SquadError('invalid_input', `blocked_by makes a cycle: ${shown}. Remove one of those links.`)
}

/** Refuses the first cycle that can be reached from `starts`, naming its tasks. */
export function refuseCycles(starts: number[], edges: Edges, label: Label): void {
  refuseFound(findCycle(starts, edges), label)
}

/** The lowest task of a cycle waits for itself or a higher one, so no task below this id is on a cycle. */
function lowestOnCycle({ db, squad }: View): number {
  const sql = `SELECT min(task_id) FROM dependencies INDEXED BY waiting_for_later
    WHERE squad_id = ? AND prerequisite_id >= task_id`
  return db.value<number | null>(sql, squad.id) ?? Infinity
}

/** If a link changes during a search, its result goes into a map that has been forgotten. */
const searched = remembered(['dependencies'], (_db, _squadId: number) => new Map<string, Cycle | undefined>())

/** Asking again is free until a link changes. */
function* once({ db, squad }: View, key: string, search: () => Search): Search {
  const known = searched(db, squad.id)
  if (!known.has(key)) known.set(key, yield* search())
  return known.get(key)
}

/** The cycle that there would be if the task waited for these as well. */
export function cycleThrough(view: View, taskId: number, ids: readonly number[]): Search {
  const before = prerequisiteIds(view, taskId)
  const added = ids.filter((id) => !before.includes(id))
  const lowest = Math.min(lowestOnCycle(view), added.some((id) => id >= taskId) ? taskId : Infinity)
  const edges = (id: number) => (id === taskId ? added : id < lowest ? [] : prerequisiteIds(view, id))
  return once(view, [taskId, ...added].join(), () => findCycle([taskId], edges))
}

/** A cycle needs a link to a task that is not older, and most boards have none. */
export function anyCycle(view: View): Search {
  const sql = 'SELECT task_id FROM dependencies WHERE squad_id = ? AND prerequisite_id >= task_id'
  return once(view, 'any', () => findCycle(view.db.column(sql, view.squad.id), (id) => prerequisiteIds(view, id)))
}
