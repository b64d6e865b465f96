import { reviewDeadEnds } from '../../board/dead-ends.ts'
import { prerequisiteIds, setPrerequisites } from '../../board/dependencies.ts'
import { updateTask } from '../../board/tasks.ts'
import { SquadError } from '../../contract/errors.ts'
import { upstreamOf } from '../../contract/plan-graph.ts'
import { atOnce } from '../../engine/steps.ts'
import type { Tx } from '../../engine/types.ts'
import { isApproved, lockRevision } from '../drafts/store.ts'
import { inspect, refuseErrors, type Inspection } from '../preflight/preflight.ts'
import { addItems, insertRun, limitsOf } from '../runs/compile.ts'
import { cancelAll } from '../runs/follow.ts'
import {
  hasTasks,
  IS_OPEN,
  itemsOf,
  planOf,
  runUnder,
  tasksOf,
  updateItem,
  updateRun,
  type Run,
} from '../runs/store.ts'
import { heldMission, waitForItems, type Held } from './actions.ts'

/** The items that a new revision leaves as they are: unchanged, and building only on such items. */
function unchangedItems(tx: Tx, run: Run, { plan, graph }: Inspection): Map<string, number> {
  const before = new Map(planOf(tx, run).tasks.map((task) => [task.key, JSON.stringify(task)]))
  const after = new Map(plan.tasks.map((task) => [task.key, task]))
  const ids = new Map(
    itemsOf(tx, run, "t.status NOT IN ('failed', 'cancelled')").map((item) => [item.key, item.task_id]),
  )
  const kept = new Map<string, number>()
  for (const key of graph.waves.flat()) {
    const [task, id] = [after.get(key), ids.get(key)]
    const isSame = task && before.get(key) === JSON.stringify(task) && upstreamOf(task).every((link) => kept.has(link))
    if (isSame && id !== undefined) kept.set(key, id)
  }
  return kept
}

function replaceItems(tx: Tx, { row, mission }: Held, run: Run, inspection: Inspection): Map<string, number> {
  const kept = unchangedItems(tx, run, inspection)
  const keptIds = new Set(kept.values())
  const dropped = tasksOf(tx, run, 'i.key IS NOT NULL').filter(({ id }) => !keptIds.has(id))
  const droppedIds = dropped.map(({ id }) => id)
  setPrerequisites(
    tx,
    mission,
    prerequisiteIds(tx, mission.id).filter((id) => !droppedIds.includes(id)),
  )
  cancelAll(
    tx,
    dropped.filter(({ status }) => status !== 'done' && status !== 'cancelled'),
  )
  for (const id of droppedIds) updateItem(tx, id, { superseded: 1 })
  reviewDeadEnds(tx, droppedIds)
  updateRun(tx, run, 'reauthorised', { revision: row.revision, ...limitsOf(tx.now, inspection.plan) })
  return kept
}

/** An authorised revision runs again only for tasks that failed or were cancelled, once the others are over. */
function refuseRerun(tx: Tx, run: Run): void {
  const already = `Revision ${run.revision} is already authorised`
  if (hasTasks(tx, run, IS_OPEN))
    throw new SquadError('conflict', `${already}, and Squad runs it. Go on with your current task.`)
  if (hasTasks(tx, run, "i.key IS NOT NULL AND t.status != 'done'")) return
  throw new SquadError(
    'conflict',
    `${already}, and its tasks are done. To redo one, use "reject" in the action "verify".`,
  )
}

/** Puts the revision's tasks on the board, less those that an earlier one left there, and has the mission wait. */
function startItems(tx: Tx, held: Held, earlier: Run | undefined, inspection: Inspection): Run {
  const { row, mission } = held
  const kept = earlier ? replaceItems(tx, held, earlier, inspection) : new Map<string, number>()
  const run = earlier ?? insertRun(tx, row, inspection.plan, mission.id)
  const fresh = inspection.casts.filter(({ task }) => !kept.has(task.key))
  atOnce(addItems(tx, run, inspection.plan, fresh, kept))
  const items = itemsOf(tx, run, 'i.key IS NOT NULL').map(({ task_id }) => task_id)
  setPrerequisites(tx, mission, [...prerequisiteIds(tx, mission.id), ...items])
  updateTask(tx, mission, 'planned')
  return run
}

export function authorise(tx: Tx, revision: number): string {
  const held = heldMission(tx)
  const { row, mission } = held
  if (revision !== row.revision)
    throw new SquadError(
      'stale_revision',
      `Your plan is at revision ${row.revision}, not ${revision}. Authorise that one.`,
    )
  const earlier = runUnder(tx, mission.id)
  if (earlier && isApproved(tx, row)) refuseRerun(tx, earlier)
  const inspection = inspect(tx, row)
  refuseErrors(inspection)
  lockRevision(tx, row)
  const run = startItems(tx, held, earlier, inspection)
  const said = `Authorised revision ${revision} of the mission's plan, with ${row.task_count} tasks.`
  return waitForItems(tx, held, run, said) ? `${said} Your turn ends here.` : `${said} Go on with your current task.`
}
