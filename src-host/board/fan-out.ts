import { isDue } from '../engine/messages.ts'
import { inSlices } from '../engine/slices.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, hasRowIn } from '../engine/writes.ts'

// One change can reach any number of tasks. Past a slice of them, an effect does the rest, and nothing starts meanwhile.

export const SLICE = 2_000

const laneOf = ({ squad }: View) => `fan-out:${squad.id}`

export const isFanningOut = (view: View): boolean => hasRowIn(view, laneOf(view))

export function fanOut<Payload>(tx: Tx, effect: Effect<Payload>, payload: Payload): void {
  enqueue(tx, effect, payload, { lane: laneOf(tx) })
}

/** No event covers what the slices changed. */
const tellPanels = ({ core, squad }: View) => core.announce({ type: 'stale', squad: squad.name })

const DEPENDENTS = `SELECT task_id FROM dependencies INDEXED BY dependents
  WHERE squad_id = ?1 AND prerequisite_id = ?2 AND task_id > ?3 ORDER BY task_id LIMIT ${SLICE}`

/** Follows a task becoming done (-1), or ceasing to be (1), in the counts of those that wait for it. */
export function shiftUnmet(tx: Tx, id: number, change: -1 | 1): void {
  const sql = `UPDATE tasks SET unmet = unmet + ?4 WHERE squad_id = ?1 AND id IN (${DEPENDENTS})`
  if (tx.db.run(sql, tx.squad.id, id, 0, change) === SLICE) fanOut(tx, recountUnmet, { id })
}

/** Counts afresh, so it can run twice, and whatever has changed meanwhile. */
export const recountUnmet: Effect<{ id: number }> = {
  kind: 'recount_unmet',
  async run(view, { payload: { id } }) {
    const sql = `UPDATE tasks SET unmet = (
        SELECT count(*) FROM dependencies d CROSS JOIN tasks p ON p.squad_id = ?1 AND p.id = d.prerequisite_id
        WHERE d.squad_id = ?1 AND d.task_id = tasks.id AND p.status != 'done'
      ) WHERE squad_id = ?1 AND id IN (${DEPENDENTS}) RETURNING id`
    let last = 0
    await inSlices(view, ({ db, squad }) => {
      const ids = db.column<number>(sql, squad.id, id, last)
      last = Math.max(...ids)
      return ids.length === SLICE
    })
    tellPanels(view)
  },
}

/** Returns whether more may be left. */
function unassignSlice({ db, squad, now }: Tx, name: string): boolean {
  const sql = `UPDATE tasks SET assignee = NULL, revision = revision + 1, updated_at = ? WHERE rowid IN (
    SELECT rowid FROM tasks INDEXED BY tasks_by_lane
    WHERE squad_id = ? AND assignee = ? AND status IN ('todo', 'backlog') LIMIT ${SLICE})`
  return db.run(sql, now, squad.id, name) === SLICE
}

/** Takes a closed worker's name off the tasks that it had yet to start. */
export function unassignQueue(tx: Tx, name: string): void {
  if (unassignSlice(tx, name)) fanOut(tx, unassignRest, { name })
}

export const unassignRest: Effect<{ name: string }> = {
  kind: 'unassign_rest',
  async run(view, row) {
    await inSlices(view, (tx) => isDue(tx, unassignRest, row) && unassignSlice(tx, row.payload.name))
    tellPanels(view)
  },
}

/** Comes before a new worker takes the name, so that it inherits no task and loses none of its own. */
export function finishUnassigning(tx: Tx, name: string): void {
  const sql = "DELETE FROM outbox WHERE lane = ? AND kind = ? AND payload ->> 'name' = ?"
  let isLeft = tx.db.run(sql, laneOf(tx), unassignRest.kind, name) > 0
  while (isLeft) isLeft = unassignSlice(tx, name)
}
