import { isTalk, scopesOf } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import type { View } from '../engine/types.ts'
import { openWorkers } from '../roster/workers.ts'
import type { Attempt, Task, Worker } from '../store/rows.ts'
import { scopeRoots } from './scopes.ts'

/** What says which files a task holds. */
type Claim = Pick<Task, 'id' | 'project' | 'write_scopes'>

/** A live attempt and its task, as far as the gates need them. */
export interface Work {
  attempt: Pick<Attempt, 'worker' | 'session_id' | 'started_at' | 'outcome'>
  task: Claim & Pick<Task, 'status' | 'assignee'>
}

const LIVE_WORK = `SELECT a.worker, a.session_id, a.started_at, a.outcome, t.id, t.project, t.write_scopes, t.status, t.assignee
  FROM attempts a INDEXED BY one_live_attempt_a_task CROSS JOIN tasks t ON t.squad_id = a.squad_id AND t.id = a.task_id
  WHERE a.squad_id = ? AND a.ended_at IS NULL`

/** Who is doing what at one moment. Read lazily and once, so that judging many tasks costs little more than one. */
export class Floor {
  readonly view: View
  #workers: Map<string, Worker> | undefined
  #work: Map<string, Work> | undefined
  readonly #workerReasons = new Map<string, WaitReason | undefined>()
  readonly #roots = new Map<number, string[]>()

  constructor(view: View) {
    this.view = view
  }

  get workers(): Worker[] {
    return [...this.#workersByName.values()]
  }

  /** Every live attempt, those being stopped included. */
  get work(): Work[] {
    return [...this.#workByWorker.values()]
  }

  worker(name: string | null): Worker | undefined {
    return name === null ? undefined : this.#workersByName.get(name)
  }

  workOf(worker: Worker): Work | undefined {
    return this.#workByWorker.get(worker.name)
  }

  workOn(task: Task): Work | undefined {
    return this.#workByWorker.values().find((work) => work.task.id === task.id)
  }

  rootsOf(task: Claim): string[] {
    let roots = this.#roots.get(task.id)
    if (!roots)
      this.#roots.set(task.id, (roots = isTalk(this.view, task) ? [] : scopeRoots(task.project, scopesOf(task))))
    return roots
  }

  /** Why the worker can start nothing now. */
  workerReason(worker: Worker): WaitReason | undefined {
    if (!this.#workerReasons.has(worker.name)) {
      const reasons = this.#gates.map((gate) => (gate.per === 'worker' ? gate.check(this, worker) : undefined))
      this.#workerReasons.set(worker.name, reasons.find(Boolean))
    }
    return this.#workerReasons.get(worker.name)
  }

  /** Why the worker can't start this task now. */
  reason(task: Task, worker: Worker): WaitReason | undefined {
    const reasons = this.#gates.map((gate) => (gate.per === 'task' ? gate.check(this, task, worker) : undefined))
    return this.workerReason(worker) ?? reasons.find(Boolean)
  }

  started(work: Work): void {
    this.#workByWorker.set(work.attempt.worker, work)
    this.#workerReasons.clear()
  }

  get #gates() {
    return this.view.core.parts('gates').values()
  }

  get #workersByName(): Map<string, Worker> {
    return (this.#workers ??= new Map(openWorkers(this.view).map((worker) => [worker.name, worker])))
  }

  get #workByWorker(): Map<string, Work> {
    const { db, squad } = this.view
    return (this.#work ??= new Map(
      db
        .all<Work['attempt'] & Work['task']>(LIVE_WORK, squad.id)
        .map((row) => [row.worker, { attempt: row, task: row }]),
    ))
  }
}
