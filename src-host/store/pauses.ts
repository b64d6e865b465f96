import { wholeTurn } from '../engine/event-loop.ts'
import { takeSteps, type Steps } from '../engine/steps.ts'

/**
 * Lets a long transaction pause between its steps, so that DSH gets turns. Nobody sees it half done, because any other
 * use of the connection calls `finish` first.
 */
export class Pauses {
  #paused: { goOn(ms: number): void; ended: Promise<void> } | undefined
  #hasPaused = false

  /** Whether the latest transaction to be run here has needed a pause. */
  get hasPaused(): boolean {
    return this.#hasPaused
  }

  /** Resolves once the transaction that is paused now has ended. */
  get current(): Promise<void> | undefined {
    return this.#paused?.ended
  }

  /** Takes the remaining steps of a paused transaction at once. Its failure goes to its own caller. */
  finish(): void {
    this.#paused?.goOn(Infinity)
  }

  /** For a read that can wait, and so need not hurry a transaction. */
  async after<Result>(read: () => Result | Promise<Result>): Promise<Result> {
    while (this.current) await this.current
    return read()
  }

  /** Starts now, and pauses only if the steps take long. */
  run<Result>(steps: Steps<Result>): Promise<Result> {
    this.finish()
    this.#hasPaused = false
    const { promise: outcome, resolve, reject } = Promise.withResolvers<Result>()
    const ended = outcome.then(ignore, ignore)
    const goOn = (ms?: number) => {
      this.#paused = undefined
      try {
        const step = takeSteps(steps, ms)
        if (step.done) return resolve(step.value)
      } catch (error) {
        return reject(error)
      }
      this.#hasPaused = true
      const pause = (this.#paused = { goOn, ended })
      void wholeTurn().then(() => this.#paused === pause && goOn())
    }
    goOn()
    return outcome
  }
}

function ignore(): void {}
