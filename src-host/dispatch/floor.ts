import { isTalk } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import { memo } from '../engine/memo.ts'
import type { Gate, View } from '../engine/types.ts'
import { accessOf, openWorkers } from '../roster/workers.ts'
import type { Attempt, Task, Worker } from '../store/rows.ts'
import { Claims } from './claims.ts'
import { storedRoots } from './scopes.ts'

/** What says which files a task holds. */
type Claim = Pick<Task, 'id' | 'project' | 'write_scopes'>

/** A live attempt and its task, as far as the gates need them. */
export interface Work {
  attempt: Pick<Attempt, 'worker' | 'session_id' | 'started_at' | 'outcome'>
  task: Claim & Pick<Task, 'status' | 'assignee'>
}

interface Answer {
  reason: WaitReason | undefined
  /** How many starts had been made when it was given. */
  starts: number
}

const LIVE_WORK = `SELECT a.worker, a.session_id, a.started_at, a.outcome, t.id, t.project, t.write_scopes, t.status, t.assignee
  FROM attempts a INDEXED BY one_live_attempt_a_task CROSS JOIN tasks t ON t.squad_id = a.squad_id AND t.id = a.task_id
  WHERE a.squad_id = ? AND a.ended_at IS NULL`

/** Who is doing what at one moment. Read lazily and once, so that judging many tasks costs little more than one. */
export class Floor {
  readonly view: View
  /** What gates have read through `perFloor`. */
  readonly shared = new Map<object, unknown>()
  #workers: Map<string, Worker> | undefined
  #work: Map<string, Work> | undefined
  #workList: Work[] | undefined
  #workByTask: Map<number, Work> | undefined
  #claims: Claims<Work> | undefined
  #starts = 0
  readonly #answers = new Map<object, Map<unknown, Answer>>()
  readonly #roots = new Map<number, string[]>()
  readonly #sharers = new Map<Worker, boolean>()

  constructor(view: View) {
    this.view = view
  }

  get workers(): Worker[] {
    return [...this.#workersByName.values()]
  }

  /** Every live attempt, those being stopped included. */
  get work(): readonly Work[] {
    return (this.#workList ??= [...this.#workByWorker.values()])
  }

  /** The files that those attempts hold in shared folders. */
  get claims(): Claims<Work> {
    if (this.#claims) return this.#claims
    const claims = new Claims<Work>()
    for (const work of this.work) claims.add(work, this.#heldBy(work))
    return (this.#claims = claims)
  }

  worker(name: string | null): Worker | undefined {
    return name === null ? undefined : this.#workersByName.get(name)
  }

  workOf(worker: Worker): Work | undefined {
    return this.#workByWorker.get(worker.name)
  }

  workOn(task: Task): Work | undefined {
    return (this.#workByTask ??= new Map(this.work.map((work) => [work.task.id, work]))).get(task.id)
  }

  rootsOf(task: Claim): string[] {
    return memo(this.#roots, task.id, () => (isTalk(this.view, task) ? [] : storedRoots(task)))
  }

  /** Readers, and writers with a folder to themselves, are in nobody's way. */
  sharesFolder(worker: Worker | undefined): boolean {
    if (!worker) return true
    return memo(this.#sharers, worker, () => !worker.folder && accessOf(this.view, worker) === 'write')
  }

  /** Why the worker can start nothing now. */
  workerReason(worker: Worker): WaitReason | undefined {
    return this.askOnce(this, worker.name, () =>
      this.#firstReason((gate) => (gate.per === 'worker' ? gate.check(this, worker) : undefined)),
    )
  }

  /** Why the worker can't start this task now. */
  reason(task: Task, worker: Worker): WaitReason | undefined {
    const ask = (gate: Gate) => {
      if (gate.per === 'task') return this.askOnce(gate, task.id, () => gate.check(this, task))
      return gate.per === 'pairing' ? gate.check(this, task, worker) : undefined
    }
    return this.workerReason(worker) ?? this.#firstReason(ask)
  }

  /** A start never takes a reason away, so only an answer of none is asked for again after one. */
  askOnce(question: object, subject: unknown, ask: () => WaitReason | undefined): WaitReason | undefined {
    const answers = memo(this.#answers, question, () => new Map<unknown, Answer>())
    let answer = answers.get(subject)
    if (!answer || (!answer.reason && answer.starts < this.#starts))
      answers.set(subject, (answer = { reason: ask(), starts: this.#starts }))
    return answer.reason
  }

  started(work: Work): void {
    this.#workByWorker.set(work.attempt.worker, work)
    this.#workList = undefined
    this.#workByTask?.set(work.task.id, work)
    this.#claims?.add(work, this.#heldBy(work))
    this.#starts++
  }

  #heldBy({ attempt, task }: Work): string[] {
    return this.sharesFolder(this.worker(attempt.worker)) ? this.rootsOf(task) : []
  }

  #firstReason(ask: (gate: Gate) => WaitReason | undefined): WaitReason | undefined {
    for (const gate of this.view.core.parts('gates')) {
      const reason = ask(gate)
      if (reason) return reason
    }
    return undefined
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
