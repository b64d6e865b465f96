import { Lull } from './lull.ts'

/** With more lanes than this, DSH's thread is what everyone waits for, and batches use it best. */
const FEW_LANES = 6
const STARTS_A_LULL = 6
/** About how long a prompt takes to become a request. One that takes longer is waiting for something else. */
const HEAD_START_MS = 30
const CROWD_HEAD_START_MS = 500
/** Starts catch each other up wherever they wait, and then all take their next step in one turn of the event loop. */
const MOST_IN_CROWD = 12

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
  readonly #underWay = { alone: new Set<NodeJS.Timeout>(), inCrowd: new Set<NodeJS.Timeout>() }
  #started = 0
  #hasRefused = false

  /** `tryAgain` is called once a start that was put off may go ahead. */
  constructor(tryAgain: () => void) {
    this.#tryAgain = tryAgain
  }

  hasRoom(lanes: number): boolean {
    const { inCrowd, alone } = this.#underWay
    const isFull =
      lanes > FEW_LANES ? inCrowd.size === MOST_IN_CROWD || this.#started === STARTS_A_LULL : alone.size > 0
    this.#hasRefused ||= isFull
    return !isFull
  }

  /** Follows `hasRoom`. `start` must not reject. */
  start(lanes: number, start: () => Promise<void>): void {
    const isCrowded = lanes > FEW_LANES
    const underWay = this.#underWay[isCrowded ? 'inCrowd' : 'alone']
    if (isCrowded) {
      this.#started++
      this.#lull.request()
    }
    const end = () => {
      clearTimeout(timer)
      if (underWay.delete(timer)) this.#resume()
    }
    const timer = setTimeout(end, isCrowded ? CROWD_HEAD_START_MS : HEAD_START_MS).unref()
    underWay.add(timer)
    void start().then(end)
  }

  #resume(): void {
    if (this.#hasRefused) this.#tryAgain()
    this.#hasRefused = false
  }
}
