import { assignTask, failTask, parkTask } from '../../board/actions.ts'
import { countTasks, getTask } from '../../board/tasks.ts'
import { SquadError } from '../../contract/errors.ts'
import type { WaitReason } from '../../contract/task.ts'
import { Floor } from '../../dispatch/floor.ts'
import { perFloor } from '../../dispatch/per-floor.ts'
import { memo } from '../../engine/memo.ts'
import type { Tx, View } from '../../engine/types.ts'
import { closeWorker } from '../../roster/close.ts'
import { addWorker } from '../../roster/spawn.ts'
import { findWorker, getWorker } from '../../roster/workers.ts'
import type { Task, Worker } from '../../store/rows.ts'
import type { Hire } from '../preflight/casting.ts'
import { heldByPlan } from './gates.ts'
import { Room } from './room.ts'
import {
  getRun,
  IS_READY,
  itemJson,
  itemOf,
  itemsOf,
  tasksOf,
  updateItem,
  type Item,
  type Run,
  type Staff,
} from './store.ts'

// A run adds a worker only when its task could start, and closes it once it is of no more use.

const LOOKAHEAD = 100
/** More would hold DSH's event loop too long. Opening their sessions leads to the transaction that adds the next. */
const HIRES_AT_ONCE = 4
const CLOSES_AT_ONCE = 20

type Member = Staff & Pick<Worker, 'name' | 'closed_at'>

function staffList({ db, squad }: View): Member[] {
  const sql =
    'SELECT s.*, w.name, w.closed_at FROM plan_staff s CROSS JOIN workers w ON w.id = s.worker_id WHERE s.squad_id = ?'
  return db.all(sql, squad.id)
}

const hireOf = (view: View, { task_id }: Item) => JSON.parse(String(itemJson(view, task_id, 'hire'))) as Hire

const rooms = perFloor(() => new Map<number, Room>())

export function whyUnstaffed(floor: Floor, task: Task): WaitReason | undefined {
  const item = itemOf(floor.view, task.id)
  if (!item) return undefined
  const run = getRun(floor.view, item.run_id)
  const held = heldByPlan(run, item)
  if (held || item.role === null) return held
  const room = memo(rooms(floor), run.id, () => new Room(floor, run))
  return room.clashOf(task, hireOf(floor.view, item)) ?? room.whyFull() ?? { code: 'plan_staffing' }
}

export function staffRun(tx: Tx, run: Run): void {
  const unstaffed = `${IS_READY} AND t.assignee IS NULL AND i.role IS NOT NULL AND i.approved >= i.needs_approval`
  let room: Room | undefined
  for (const item of run.timed_out ? [] : itemsOf(tx, run, unstaffed, LOOKAHEAD)) {
    room ??= new Room(new Floor(tx), run)
    if (room.hired === HIRES_AT_ONCE || room.whyFull()) return
    const task = getTask(tx, item.task_id)
    const hire = hireOf(tx, item)
    if (room.clashOf(task, hire)) continue
    try {
      const worker = workerFor(tx, run, item, hire)
      assignTask(tx, task, worker)
      updateItem(tx, task.id, { worker: worker.name })
      room.take(task, worker, hire)
    } catch (error) {
      if (!(error instanceof SquadError)) throw error
      failTask(tx, task, `Its worker could not be added. ${error.message}`)
    }
  }
}

function workerFor(tx: Tx, run: Run, { role, task_id }: Item, { kept, worker: draft }: Hire): Worker {
  const known = kept && staffList(tx).find((member) => member.run_id === run.id && member.role === role)
  if (known) return getWorker(tx, known.name)
  const stem = `${[...String(role)].slice(0, 45).join('')}-${kept ? run.task_id : task_id}`
  let name = stem
  for (let number = 2; findWorker(tx, name); number++) name = `${stem}.${number}`
  const worker = addWorker(tx, { ...draft, name })
  tx.db.insert('plan_staff', {
    worker_id: worker.id,
    squad_id: tx.squad.id,
    run_id: run.id,
    role,
    task_id: kept ? null : task_id,
  })
  return worker
}

function isSpent(view: View, floor: Floor, { name, run_id, task_id }: Member): boolean {
  const worker = floor.worker(name) as Worker
  // Closing archives the chat, which must not happen while the person is writing in it.
  if (floor.workOf(worker) || view.host.isBusy(worker.session_id)) return false
  const { todo, review, backlog, failed } = countTasks(view, name)
  if (todo + review > 0) return false
  return getRun(view, run_id).state !== 'running' || (task_id !== null && backlog + failed === 0)
}

export function releaseStaff(tx: Tx): void {
  const floor = new Floor(tx)
  let closes = 0
  for (const member of staffList(tx)) {
    if (member.closed_at !== null) parkOrphans(tx, member)
    else if (isSpent(tx, floor, member) && ++closes <= CLOSES_AT_ONCE) closeWorker(tx, getWorker(tx, member.name))
    else continue
    tx.db.run('DELETE FROM plan_staff WHERE worker_id = ?', member.worker_id)
  }
  if (closes > CLOSES_AT_ONCE) tx.core.settleAgain(tx.squad.id)
}

/** Somebody closed the worker, or refused its folder. Adding another at once would overrule them. */
function parkOrphans(tx: Tx, { run_id, name }: Member): void {
  for (const task of tasksOf(tx, getRun(tx, run_id), "t.status = 'todo' AND t.assignee IS NULL")) {
    if (itemOf(tx, task.id)?.worker === name) parkTask(tx, task)
  }
}
