import { isTurnOver, sharedTurn } from './event-loop.ts'
import { Lull } from './lull.ts'
import type { Tx } from './types.ts'

const LATE_SETTLE_MS = 200
/** Those who wait for one lull all go on in one turn of the event loop, which must stay short. */
const MOST_WAITING = 32

type Note = (tx: Tx) => void

/** A change that shares its commit with others. `run` returns how to tell its result once that has succeeded. */
export interface Job {
  run(): () => void
  fail(error: unknown): void
}

export interface Committer {
  whenFree(work: () => void): Promise<void>
  commitTogether(jobs: Job[]): void
  settle(squadId: number): void
}

/** What waits to share a later transaction: notes to write, jobs to run, and squads to settle. */
export class Postponed {
  readonly #notes = new Set<{ squadId: number; note: Note }>()
  readonly #jobs: Job[] = []
  readonly #unsettled = new Set<number>()
  /** The squads to settle in the lull. */
  readonly #pressing = new Set<number>()
  readonly #committer: Committer
  readonly #lull = new Lull(() => void this.#committer.whenFree(() => this.#useLull()))
  /** Whether the lull is to settle every unsettled squad too. */
  #isDue = false
  #waiting = 0
  #timer: NodeJS.Timeout | undefined

  constructor(committer: Committer) {
    this.#committer = committer
  }

  get hasNotes(): boolean {
    return this.#notes.size > 0
  }

  /** Whether some change has yet to be followed by the settle steps that it calls for. */
  get isSettling(): boolean {
    return this.#pressing.size > 0
  }

  addNote(squadId: number, note: Note): void {
    this.#notes.add({ squadId, note })
    this.settleSoon(squadId)
  }

  /** Returns what to call once they are committed. They stay until then, as the transaction may be rolled back. */
  writeNotes(txOf: (squadId: number) => Tx): () => void {
    const written = [...this.#notes]
    for (const waiting of written) {
      try {
        waiting.note(txOf(waiting.squadId))
      } catch (error) {
        // It would otherwise fail every transaction from here on.
        this.#notes.delete(waiting)
        throw error
      }
    }
    return () => written.forEach((waiting) => this.#notes.delete(waiting))
  }

  addJob(job: Job): void {
    this.#jobs.push(job)
    this.#awaitLull()
  }

  commitJobs(): void {
    if (this.#jobs.length > 0) this.#committer.commitTogether(this.#jobs.splice(0))
  }

  /** Does now whatever waits for the lull. Returns whether anything did. */
  catchUp(): boolean {
    const waited = this.#waiting > 0
    this.#waiting = 0
    this.commitJobs()
    for (const squadId of this.#pressing) {
      this.#pressing.delete(squadId)
      this.#committer.settle(squadId)
    }
    return waited
  }

  settleSoon(squadId: number): void {
    this.#unsettled.add(squadId)
    this.#timer ??= setTimeout(() => this.#fallDue(), LATE_SETTLE_MS).unref()
  }

  /** Unlike `settleInLull`, it puts nothing ahead of a transaction that comes first. */
  settleAgain(squadId: number): void {
    this.#unsettled.add(squadId)
    this.#fallDue()
  }

  settleInLull(squadId: number): void {
    this.#pressing.add(squadId)
    this.#awaitLull()
  }

  /** An empty transaction would settle twice if the lull was to settle too. */
  settleNow(squadId: number): void {
    this.#pressing.add(squadId)
    this.catchUp()
  }

  settled(squadId: number): void {
    this.#unsettled.delete(squadId)
  }

  /** Saving and settling share a turn, and so a sync, unless the first has used it up. */
  #useLull(): void {
    this.commitJobs()
    if (isTurnOver()) void sharedTurn().then(() => this.#committer.whenFree(() => this.#settleDue()))
    else this.#settleDue()
  }

  #settleDue(): void {
    if (this.#isDue) for (const squadId of this.#unsettled) this.#pressing.add(squadId)
    this.#isDue = false
    this.catchUp()
  }

  #fallDue(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#isDue = true
    this.#lull.request()
  }

  #awaitLull(): void {
    this.#lull.request()
    if (++this.#waiting >= MOST_WAITING) this.#lull.hurry()
  }
}
