import { memo } from '../engine/memo.ts'
import type { View } from '../engine/types.ts'
import type { Task, Worker } from '../store/rows.ts'
import type { Floor } from './floor.ts'

/** How far past blocked tasks a worker looks for one that it can start. */
const LOOKAHEAD = 200
/** The free workers share this between their own queues, since every transaction looks again. */
const OWN_LOOKAHEAD_IN_ALL = 1_000
/** The first task nearly always starts, so the rest are read only when it can't. */
const FIRST_LOOK = 1

const READY = "squad_id = ? AND status = 'todo' AND unmet = 0"

const inStartOrder = (a: Task, b: Task) => a.priority - b.priority || a.position - b.position

/** Tasks whose prerequisites are done and that have yet to start, in no particular order. */
export function readyTasks({ db, squad }: View, limit: number): Task[] {
  return db.all(`SELECT * FROM tasks INDEXED BY queued_tasks WHERE ${READY} LIMIT ?`, squad.id, limit)
}

export function ownQueue({ db, squad }: View, worker: Worker, limit: number): Task[] {
  const sql = `SELECT * FROM tasks INDEXED BY queued_tasks WHERE ${READY} AND assignee = ? ORDER BY priority, position LIMIT ?`
  return db.all(sql, squad.id, worker.name, limit)
}

function unassigned({ db, squad }: View, project: string, personas: (string | null)[], limit: number): Task[] {
  const sql = `SELECT * FROM tasks INDEXED BY ready_tasks WHERE ${READY} AND assignee IS NULL AND project = ? AND persona IS ?
    ORDER BY priority, position LIMIT ?`
  return personas
    .flatMap((persona) => db.all<Task>(sql, squad.id, project, persona, limit))
    .toSorted(inStartOrder)
    .slice(0, limit)
}

/** Finds what each free worker would start. Workers that are alike share one read of the unassigned tasks. */
export class Queues {
  readonly #floor: Floor
  readonly #unassigned = new Map<string, Task[]>()
  /** The tasks whose files are taken. That holds for every free worker that shares its folder, so only one asks. */
  readonly #clashing = new Set<number>()
  #ownLookahead: number | undefined

  constructor(floor: Floor) {
    this.#floor = floor
  }

  /**
   * The workers that could start something, the one with the most pressing task first. Once `most` that are alike could
   * take their first unassigned task, the rest are passed over unless they have tasks of their own. `hasMore` says so.
   */
  takers(most: number): { workers: Worker[]; hasMore: boolean } {
    const offers: { worker: Worker; task: Task }[] = []
    const takersOf = new Map<Task[], number>()
    let hasMore = false
    for (const worker of this.#floor.workers) {
      if (this.#floor.workOf(worker)) continue
      const shared = this.#unassignedFor(worker, FIRST_LOOK)
      const takers = takersOf.get(shared) ?? 0
      if (takers >= most && ownQueue(this.#floor.view, worker, FIRST_LOOK).length === 0) {
        hasMore = true
        continue
      }
      const task = this.nextFor(worker)
      if (task) offers.push({ worker, task })
      if (task && task === shared[0]) takersOf.set(shared, takers + 1)
    }
    return { workers: offers.toSorted((a, b) => inStartOrder(a.task, b.task)).map(({ worker }) => worker), hasMore }
  }

  nextFor(worker: Worker): Task | undefined {
    if (!this.#isFree(worker)) return undefined
    const ownTasks = (limit: number) => ownQueue(this.#floor.view, worker, limit)
    const otherTasks = (limit: number) => this.#unassignedFor(worker, limit)
    const own = this.#firstToStart(worker, ownTasks, () => (this.#ownLookahead ??= this.#shareLookahead()))
    // A worker's own queue comes first, unless something more pressing has nobody.
    if (own && (otherTasks(FIRST_LOOK)[0]?.priority ?? Infinity) >= own.priority) return own
    const other = this.#firstToStart(worker, otherTasks, () => LOOKAHEAD)
    return other && other.priority < (own?.priority ?? Infinity) ? other : own
  }

  /** Follows each start. */
  forget(): void {
    this.#unassigned.clear()
  }

  #isFree(worker: Worker): boolean {
    return !this.#floor.workOf(worker) && !this.#floor.workerReason(worker)
  }

  #firstToStart(worker: Worker, queue: (limit: number) => Task[], lookahead: () => number): Task | undefined {
    const sharesFolder = this.#floor.sharesFolder(worker)
    const mayStart = (task: Task) => {
      if (sharesFolder && this.#clashing.has(task.id)) return false
      const reason = this.#floor.reason(task, worker)
      if (reason?.code === 'write_scope') this.#clashing.add(task.id)
      return !reason
    }
    const [first] = queue(FIRST_LOOK)
    return !first || mayStart(first) ? first : queue(lookahead()).find(mayStart)
  }

  #unassignedFor({ project, access, role }: Worker, limit: number): Task[] {
    const personas = [...(access === 'write' ? [null] : []), ...(role ? [role] : [])]
    return memo(this.#unassigned, JSON.stringify([project, personas, limit]), () =>
      unassigned(this.#floor.view, project, personas, limit),
    )
  }

  /** The greatest depth that keeps within the total. What a short queue leaves goes to the long ones. */
  #shareLookahead(): number {
    const { view, workers } = this.#floor
    const sql = `SELECT count(*) FROM (SELECT 1 FROM tasks INDEXED BY queued_tasks WHERE ${READY} AND assignee = ? LIMIT ?)`
    const lengths = workers
      .filter((worker) => this.#isFree(worker))
      .map(({ name }) => Number(view.db.value(sql, view.squad.id, name, LOOKAHEAD)))
    let depth = LOOKAHEAD
    while (lengths.reduce((total, length) => total + Math.min(length, depth), 0) > OWN_LOOKAHEAD_IN_ALL) depth--
    return depth
  }
}
