import type { TaskStatus } from '../contract/task.ts'
import { ownTurn } from '../engine/event-loop.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue } from '../engine/writes.ts'
import type { Task } from '../store/rows.ts'
import { amendTask, cancelTask } from './actions.ts'
import { dependentsOf, downstreamOf, prerequisiteIds, setPrerequisites } from './dependencies.ts'
import { getTask } from './tasks.ts'

// Carries an answer about a dead end to the tasks behind it. There may be any number, so many go a slice at a time.

const SLICE = 50

type Way = 'skip' | 'cancel'

interface Job {
  id: number
  /** If the task leaves this status, the answer no longer applies. */
  status: TaskStatus
  way: Way
  actor: string
}

export function sweep(tx: Tx, task: Task, way: Way): void {
  const ids = way === 'skip' ? waitingFor(tx, task.id, SLICE + 1) : downstreamOf(tx, task.id, SLICE + 1)
  // Farthest first, so that no cancellation strands a task that is about to go too.
  if (ids.length <= SLICE) return apply(tx, task, way, way === 'skip' ? ids : ids.toReversed())
  const job = { id: task.id, status: task.status, way, actor: tx.actor }
  enqueue(tx, longSweep, job, { lane: `sweep:${tx.squad.id}` })
}

const waitingFor = (view: View, id: number, limit?: number) =>
  dependentsOf(view, id, { waiting: true, limit }).map((dependent) => dependent.id)

function apply(tx: Tx, deadEnd: Task, way: Way, ids: number[]): void {
  for (const id of ids) {
    const task = getTask(tx, id)
    if (task.status !== 'todo' && task.status !== 'backlog') continue
    if (way === 'cancel') {
      cancelTask(tx, task)
      continue
    }
    const others = prerequisiteIds(tx, id).filter((other) => other !== deadEnd.id)
    setPrerequisites(tx, task, others)
    amendTask(tx, task, `Go ahead without #${deadEnd.id} (${deadEnd.title}), which was not done.`)
  }
}

/** Nearest first, as `downstreamOf` gives them. */
async function findBehind({ db, squad }: View, { id, way }: Job): Promise<number[]> {
  const sql = `SELECT d.task_id FROM dependencies d INDEXED BY dependents CROSS JOIN tasks t ON t.squad_id = d.squad_id
    AND t.id = d.task_id WHERE d.squad_id = ? AND d.prerequisite_id = ? AND t.status IN ('todo', 'backlog')`
  const found = new Set(db.column<number>(sql, squad.id, id))
  let visited = 0
  for (const next of way === 'cancel' ? found : []) {
    for (const dependent of db.column<number>(sql, squad.id, next)) found.add(dependent)
    if (++visited % (SLICE * 10) === 0) await ownTurn()
  }
  return [...found]
}

/** After a restart it finds what is left. */
export const longSweep: Effect<Job> = {
  kind: 'long_sweep',
  async run(view, { payload: job }) {
    const ids = await findBehind(view, job)
    while (ids.length > 0) {
      await ownTurn()
      view.core.transactAhead(view.squad.id, (tx) => {
        const deadEnd = getTask(tx, job.id)
        if (deadEnd.status !== job.status) ids.length = 0
        apply({ ...tx, actor: job.actor }, deadEnd, job.way, ids.splice(-SLICE).toReversed())
      })
    }
  },
}
