import { Lull } from './lull.ts'

/** With more lanes than this, DSH's thread is what everyone waits for, and batches use it best. */
const FEW_LANES = 6
const STARTS_A_LULL = 6
/** About how long a prompt takes to become a request. One that takes longer is waiting for something else. */
const HEAD_START_MS = 30

/**
 * Spreads out messages that fall due together. Turns that all start at once are all late, and then leave DSH's thread
 * with nothing to do while they all wait for the model.
 */
export class Pacer {
  readonly #tryAgain: () => void
  readonly #lull = new Lull(() => {
    this.#started = 0
    this.#resume()
  })
  #started = 0
  #headStart: NodeJS.Timeout | undefined
  #hasRefused = false

  /** `tryAgain` is called once a start that was put off may go ahead. */
  constructor(tryAgain: () => void) {
    this.#tryAgain = tryAgain
  }

  /** Calls `start`, which must not reject, unless it has to wait. */
  offer(lanes: number, start: () => Promise<void>): void {
    const isCrowded = lanes > FEW_LANES
    if (isCrowded ? this.#started === STARTS_A_LULL : this.#headStart) this.#hasRefused = true
    else if (isCrowded) this.#startWithOthers(start)
    else this.#startAlone(start)
  }

  #startWithOthers(start: () => Promise<void>): void {
    this.#started++
    this.#lull.request()
    void start()
  }

  #startAlone(start: () => Promise<void>): void {
    const end = () => {
      if (this.#headStart !== timer) return
      clearTimeout(timer)
      this.#headStart = undefined
      this.#resume()
    }
    const timer = (this.#headStart = setTimeout(end, HEAD_START_MS).unref())
    void start().then(end)
  }

  #resume(): void {
    if (this.#hasRefused) this.#tryAgain()
    this.#hasRefused = false
  }
}
