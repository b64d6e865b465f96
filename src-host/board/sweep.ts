import type { TaskStatus } from '../contract/task.ts'
import { ownTurn } from '../engine/event-loop.ts'
import { inSlices } from '../engine/slices.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, hasRowIn } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Task } from '../store/rows.ts'
import { amendTask, cancelQuietly, cancelTask, newsOfCancelling } from './actions.ts'
import { prerequisiteIds, setPrerequisites, tasksBehind } from './dependencies.ts'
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

const laneOf = ({ squad }: View) => `sweep:${squad.id}`

export const isSweeping = (view: View): boolean => hasRowIn(view, laneOf(view))

const reachedBy = (view: View, id: number, way: Way) => tasksBehind(view, id, { directly: way === 'skip' })

export function sweep(tx: Tx, task: Task, way: Way): void {
  const ids = reachedBy(tx, task.id, way)
    .take(SLICE + 1)
    .toArray()
  // Farthest first, so that no cancellation strands a task that is about to go too.
  if (ids.length <= SLICE) return apply(tx, task, way, way === 'skip' ? ids : ids.toReversed())
  const job = { id: task.id, status: task.status, way, actor: tx.actor }
  enqueue(tx, longSweep, job, { lane: laneOf(tx) })
}

function apply(tx: Tx, deadEnd: Task, way: Way, ids: number[], cancel = cancelTask): void {
  for (const id of ids) {
    const task = getTask(tx, id)
    if (task.status !== 'todo' && task.status !== 'backlog') continue
    if (way === 'cancel') {
      cancel(tx, task)
      continue
    }
    const others = prerequisiteIds(tx, id).filter((other) => other !== deadEnd.id)
    setPrerequisites(tx, task, others)
    amendTask(tx, task, `Go ahead without #${deadEnd.id} (${deadEnd.title}), which was not done.`)
  }
}

/** After a restart it finds what is left. */
export const longSweep: Effect<Job> = {
  kind: 'long_sweep',
  async run(view, { payload: job }) {
    const ids: number[] = []
    for (const id of reachedBy(view, job.id, job.way)) if (ids.push(id) % (SLICE * 10) === 0) await ownTurn()
    await inSlices(view, (tx) => {
      const deadEnd = getTask(tx, job.id)
      if (deadEnd.status !== job.status) return false
      apply({ ...tx, actor: job.actor }, deadEnd, job.way, ids.splice(-SLICE).toReversed(), cancelQuietly)
      return ids.length > 0
    })
    if (job.way === 'skip') return
    const cutShort = `Cancelling the tasks behind #${job.id} stopped when it was reopened, so some may be cancelled. squad_task_list shows which.`
    return (tx) => {
      const whole = newsOfCancelling({ ...tx, actor: job.actor }, `Every task that waited for #${job.id}`)
      notify(tx, { text: ids.length === 0 ? whole : cutShort })
    }
  },
}
