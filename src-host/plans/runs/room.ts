import { LIMITS } from '../../contract/limits.ts'
import type { WaitReason } from '../../contract/task.ts'
import { Claims } from '../../dispatch/claims.ts'
import type { Floor, Work } from '../../dispatch/floor.ts'
import { findProject } from '../../roster/projects.ts'
import type { Task, Worker } from '../../store/rows.ts'
import type { Hire } from '../preflight/casting.ts'
import { countRunning } from './gates.ts'
import { IS_READY, type Run } from './store.ts'

const PENDING = `SELECT t.* FROM plan_staff s CROSS JOIN tasks t ON t.squad_id = s.squad_id AND t.id = s.task_id
  WHERE s.squad_id = ? AND s.run_id = ? AND ${IS_READY} AND t.assignee IS NOT NULL`

/** What one run may still take on, counting the tasks whose new workers have yet to start them. */
export class Room {
  readonly #floor: Floor
  readonly #run: Run
  readonly #workers: Set<string>
  readonly #writing = new Claims<Work['task']>()
  readonly #running: { inRun: number; inSquad: number }
  #pending: number

  constructor(floor: Floor, run: Run) {
    const { db, squad } = floor.view
    const live = floor.work.map(({ task }) => task)
    const pending = db.all<Task>(PENDING, squad.id, run.id)
    this.#floor = floor
    this.#run = run
    this.#workers = new Set(floor.workers.map(({ name }) => name))
    for (const task of [...live, ...pending]) this.#claim(task, floor.worker(task.assignee))
    this.#running = {
      inRun: run.concurrency === null ? 0 : countRunning(floor, run),
      inSquad: live.filter(({ status }) => status === 'running').length,
    }
    this.#pending = pending.length
  }

  /** How many of the workers that it has taken are new. */
  get hired(): number {
    return this.#workers.size - this.#floor.workers.length
  }

  whyFull(): WaitReason | undefined {
    const { squad } = this.#floor.view
    const { concurrency: limit } = this.#run
    if (squad.paused_by) return { code: 'squad_paused' }
    if (limit !== null && this.#running.inRun + this.#pending >= limit) return { code: 'plan_slots', limit }
    if (this.#running.inSquad + this.#pending >= squad.concurrency)
      return { code: 'concurrency', limit: squad.concurrency }
    return this.#workers.size >= LIMITS.workersPerSquad ? { code: 'no_free_worker' } : undefined
  }

  clashOf(task: Task, { worker }: Hire): WaitReason | undefined {
    const floor = this.#floor
    if (worker.access !== 'write' || findProject(floor.view, task.project)?.isolated) return undefined
    const [other] = this.#writing.overlapping(floor.rootsOf(task))
    return other && { code: 'write_scope', task: other.id, worker: String(other.assignee) }
  }

  /** A worker that is kept for its role takes its tasks in turn, so they hold no room. */
  take(task: Task, worker: Worker, { kept }: Hire): void {
    this.#workers.add(worker.name)
    if (kept) return
    this.#pending++
    this.#claim(task, worker)
  }

  #claim(task: Work['task'], worker: Worker | undefined): void {
    if (worker?.access === 'write') this.#writing.add(task, this.#floor.rootsOf(task))
  }
}
