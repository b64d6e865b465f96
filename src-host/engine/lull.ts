import { performance } from 'node:perf_hooks'
import { isTurnOver, PATIENCE_MS } from './event-loop.ts'

const LONGEST_WAIT_MS = 100

/**
 * Waits for a turn of the event loop that brings no I/O. While DSH's thread is busy, work would only queue anyway, and
 * like work done in a row takes a fraction of the time. On a quiet thread the wait is two empty turns.
 */
export class Lull {
  readonly #callback: () => void
  #turn: NodeJS.Immediate | undefined
  #deadline = 0

  constructor(callback: () => void) {
    this.#callback = callback
  }

  /** Calls back once, however often it is asked meanwhile. */
  request(): void {
    if (this.#turn) return
    this.#deadline = performance.now() + LONGEST_WAIT_MS
    this.#watchTurn()
  }

  /** Ends the wait at the next turn, however long that is. */
  hurry(): void {
    this.#deadline = -Infinity
  }

  #watchTurn(eventsBefore?: number): void {
    this.#turn = setImmediate(() => {
      const { events } = performance.nodeTiming.uvMetricsInfo
      const lateMs = performance.now() - this.#deadline
      const isTooLong = isTurnOver() && lateMs < PATIENCE_MS
      if (isTooLong || (events !== eventsBefore && lateMs < 0)) return this.#watchTurn(events)
      this.#turn = undefined
      this.#callback()
    })
  }
}
