import { ownTurn, wholeTurn } from './event-loop.ts'
import { takeSteps, type Steps } from './steps.ts'

/** Once commands have taken this long in one turn of the event loop, the next waits for another. */
const TURN_MS = 12

function isFinished(steps: Steps<void>, ms?: number): boolean | undefined {
  try {
    return takeSteps(steps, ms).done
  } catch {
    // The command will meet the same refusal.
    return true
  }
}

/** Commits commands in the order in which they came, while DSH gets turns between them. */
export class Line {
  readonly #busy: () => Promise<void> | undefined
  #last: Promise<void> | undefined
  #spentMs = 0

  constructor(busy: () => Promise<void> | undefined) {
    this.#busy = busy
  }

  /** Resolves once the commands that are waiting now have committed. */
  get waiting(): Promise<void> | undefined {
    return this.#last
  }

  /**
   * Takes the first step of the preparation now. If there are more, they get turns of their own, and then so does
   * `commit`. With nothing to wait for, `commit` is called at once.
   */
  async join<Result>(preparation: Steps<void>, commit: () => Promise<Result>): Promise<Result> {
    const isPrepared = isFinished(preparation, 0)
    if (isPrepared && !this.#last && !this.#busy() && this.#spentMs < TURN_MS) return this.#time(commit)
    const earlier = this.#last
    const { promise: own, resolve: leave } = Promise.withResolvers<void>()
    this.#last = own
    try {
      await earlier
      if (!isPrepared) {
        do await ownTurn()
        while (!isFinished(preparation))
        await ownTurn()
      }
      while (this.#busy() || this.#spentMs >= TURN_MS) await (this.#busy() ?? wholeTurn())
      // Not awaited, since the next may go ahead as soon as this has committed, and is kept by `busy` until then.
      return this.#time(commit)
    } finally {
      if (this.#last === own) this.#last = undefined
      leave()
    }
  }

  #time<Result>(commit: () => Result): Result {
    if (this.#spentMs === 0) setImmediate(() => (this.#spentMs = 0))
    const startedAt = performance.now()
    try {
      return commit()
    } finally {
      this.#spentMs += performance.now() - startedAt
    }
  }
}
