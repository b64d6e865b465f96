import { getTask } from '../board/tasks.ts'
import { liveAttempts } from '../dispatch/attempts.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import type { OutboxRow, Task } from '../store/rows.ts'
import { summaryOf } from './dossier.ts'

/** Runs `work` with a signal that aborts once the row is deleted, Squad closes or `isWanted` turns false. */
export async function whileWanted<Result>(
  { core, db }: View,
  row: OutboxRow,
  work: (signal: AbortSignal) => Promise<Result>,
  isWanted = () => true,
): Promise<Result> {
  const ending = new AbortController()
  const isOver = () => !db.get('SELECT 1 FROM outbox WHERE id = ?', row.id) || !isWanted()
  void core.until(isOver, ending.signal).then(() => ending.abort())
  try {
    return await work(ending.signal)
  } finally {
    ending.abort()
  }
}

/** Whether a worker that has lost the task may still be writing to its files. */
export function isBeingStopped(view: View, taskId: number): boolean {
  return liveAttempts(view).some((attempt) => attempt.task_id === taskId && attempt.outcome !== null)
}

export interface Round {
  task: number
  round: number
}

export interface RoundWork {
  kind: string
  run(view: View, task: Task, signal: AbortSignal): Promise<(tx: Tx, task: Task) => void>
  failed(tx: Tx, task: Task, error: string): void
}

/** An effect for one stage of a task. It is cut short, and its result is dropped, once the task has moved on. */
export function roundEffect(work: RoundWork): Effect<Round> {
  const isCurrent = (view: View, { task, round }: Round) => summaryOf(view, task)?.round === round
  return {
    kind: work.kind,
    check: (view, { payload }) =>
      !isCurrent(view, payload) ? 'drop' : isBeingStopped(view, payload.task) ? 'wait' : 'run',
    async run(view, row) {
      const { payload } = row
      const task = getTask(view, payload.task)
      const isWanted = () => isCurrent(view, payload)
      const commit = await whileWanted(view, row, (signal) => work.run(view, task, signal), isWanted)
      return (tx) => isWanted() && commit(tx, getTask(tx, task.id))
    },
    failed: (tx, { payload }, error) => isCurrent(tx, payload) && work.failed(tx, getTask(tx, payload.task), error),
  }
}
