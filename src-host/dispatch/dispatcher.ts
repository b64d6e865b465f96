import { isFanningOut } from '../board/fan-out.ts'
import { changeStatus, getTask, updateTask } from '../board/tasks.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Task, Worker } from '../store/rows.ts'
import { activeAttempt, beginAttempt, hasPendingWork, updateAttempt } from './attempts.ts'
import { Floor } from './floor.ts'
import { tellWorker } from './messages.ts'
import { NUDGES } from './prompts.ts'
import { Queues, readyTasks } from './queues.ts'

/** More would hold DSH's event loop too long, so the rest wait for the next lull. */
export const STARTS_AT_ONCE = 12

/** Starts everything that the gates allow: interrupted work first, then the rest by priority and board order. */
export function dispatch(tx: Tx): void {
  if (isFanningOut(tx)) return
  const floor = new Floor(tx)
  let starts = 0
  function isEnough(): boolean {
    if (++starts === STARTS_AT_ONCE) tx.core.settleAgain(tx.squad.id)
    return starts === STARTS_AT_ONCE
  }
  // This ends every transaction, and most leave nothing to start, so the floor is read only when there may be.
  for (const id of heldTasks(tx)) {
    if (resumeIfAllowed(tx, floor, getTask(tx, id)) && isEnough()) return
  }
  if (readyTasks(tx, 1).length === 0 || !hasFreeWorker(tx)) return
  const queues = new Queues(floor)
  const { workers, hasMore } = queues.takers(STARTS_AT_ONCE)
  for (const worker of workers) {
    // Each start may take the task, the files or the slot that the next worker had in view.
    const task = queues.nextFor(worker)
    if (!task) continue
    start(tx, floor, task, worker)
    queues.forget()
    if (readyTasks(tx, 1).length === 0 || isEnough()) return
  }
  if (hasMore) tx.core.settleAgain(tx.squad.id)
}

function heldTasks({ db, squad }: View): number[] {
  const sql = `SELECT t.id FROM attempts a INDEXED BY one_live_attempt_a_task
    CROSS JOIN tasks t ON t.squad_id = a.squad_id AND t.id = a.task_id
    WHERE a.squad_id = ? AND a.ended_at IS NULL AND t.status = 'todo'`
  return db.column(sql, squad.id)
}

function hasFreeWorker({ db, squad }: View): boolean {
  const sql = `SELECT 1 FROM workers w INDEXED BY open_workers WHERE squad_id = ?1 AND closed_at IS NULL
    AND NOT EXISTS (SELECT 1 FROM attempts WHERE squad_id = ?1 AND worker = w.name AND ended_at IS NULL)`
  return db.get(sql, squad.id) !== undefined
}

function start(tx: Tx, floor: Floor, task: Task, worker: Worker): void {
  if (task.assignee === null) updateTask(tx, task, 'assigned', { assignee: worker.name })
  const attempt = beginAttempt(tx, task, worker)
  changeStatus(tx, task, 'started')
  tellWorker(tx, attempt, { purpose: 'task' })
  floor.started({ attempt, task })
}

function resumeIfAllowed(tx: Tx, floor: Floor, task: Task): boolean {
  const attempt = activeAttempt(tx, task.id)
  const worker = attempt && floor.worker(attempt.worker)
  if (!worker || task.status !== 'todo' || floor.reason(task, worker)) return false
  changeStatus(tx, task, 'started')
  updateAttempt(tx, attempt, { running_since: tx.now })
  if (!tx.host.isBusy(attempt.session_id) && !hasPendingWork(tx, attempt)) {
    tellWorker(tx, attempt, { purpose: 'nudge', text: NUDGES.resumed(task) })
  }
  floor.started({ attempt, task })
  return true
}
