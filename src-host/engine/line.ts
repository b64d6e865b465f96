import { ownTurn, wholeTurn } from './event-loop.ts'

/** Once commands have taken this long in one turn of the event loop, the next waits for another. */
const TURN_MS = 12

function isFinished(steps: Iterator<unknown>): boolean | undefined {
  try {
    return steps.next().done
  } catch {
    // The command will meet the same refusal.
    return true
  }
}

/** Commits commands in the order in which they came, while DSH gets turns between them. */
export class Line {
  readonly #checkpoint: () => Promise<void> | undefined
  #last: Promise<void> | undefined
  #spentMs = 0

  constructor(checkpoint: () => Promise<void> | undefined) {
    this.#checkpoint = checkpoint
  }

  /** Resolves once the commands that are waiting now have committed. */
  get waiting(): Promise<void> | undefined {
    return this.#last
  }

  /**
   * Takes the first step of the preparation now. If there are more, each gets a turn of its own, and then so does
   * `commit`. With nothing to wait for, `commit` is called at once.
   */
  async join<Result>(preparation: Iterator<unknown>, commit: () => Promise<Result>): Promise<Result> {
    const isPrepared = isFinished(preparation)
    if (isPrepared && !this.#last && !this.#checkpoint() && this.#spentMs < TURN_MS) return this.#time(commit)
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
      while (this.#checkpoint() || this.#spentMs >= TURN_MS) await (this.#checkpoint() ?? wholeTurn())
      // Not awaited, since the next may go ahead as soon as this has committed.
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
