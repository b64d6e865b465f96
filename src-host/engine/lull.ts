import { performance } from 'node:perf_hooks'
import { isTurnOver } from './event-loop.ts'

const LONGEST_WAIT_MS = 100

/**
 * Waits for a turn of the event loop that brings no I/O. While DSH's thread is busy, work would only queue anyway, and
 * like work done in a row takes a fraction of the time. On a quiet thread the wait is two empty turns.
 */
export class Lull {
  readonly #callback: () => void
  #turn: NodeJS.Immediate | undefined
  #deadline = 0
  #isHurried = false

  constructor(callback: () => void) {
    this.#callback = callback
  }

  /** Calls back once, however often it is asked meanwhile. */
  request(): void {
    if (this.#turn) return
    this.#deadline = performance.now() + LONGEST_WAIT_MS
    this.#isHurried = false
    this.#watchTurn()
  }

  /** Ends the wait at the next turn, however long that is. */
  hurry(): void {
    this.#isHurried = true
  }

  #watchTurn(eventsBefore?: number): void {
    this.#turn = setImmediate(() => {
      const { events } = performance.nodeTiming.uvMetricsInfo
      const isBusy = events !== eventsBefore && performance.now() < this.#deadline
      if (!this.#isHurried && (isTurnOver() || isBusy)) return this.#watchTurn(events)
      this.#turn = undefined
      this.#callback()
    })
  }
}
