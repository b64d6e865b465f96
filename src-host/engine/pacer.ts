import type { OutboxRow } from '../store/rows.ts'
import { Lull } from './lull.ts'

/** With more lanes than this, DSH's thread is what everyone waits for, and batches use it best. */
const FEW_LANES = 6
const STARTS_A_LULL = 6
/** As long as a slow machine's thread spends on a short turn: on its request, and later on the reply. */
const HEAD_START_MS = 65
/** The gap after a message is at most this part of its lane's last turn, so that turns that take no time are not held back. */
const GAP_SHARE = 1 / 5
/** Sessions with longer turns drift apart by themselves. */
const SHORT_TURN_MS = 2_000
const CROWD_HEAD_START_MS = 500
/** Starts catch each other up wherever they wait, and then all take their next step in one turn of the event loop. */
const MOST_IN_CROWD = 12

type Message = Pick<OutboxRow, 'lane' | 'created_at'>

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
  /** When each lane sent its latest message, if that was a short turn ago. */
  readonly #sentAt = new Map<string, number>()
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
  start(lanes: number, message: Message, start: () => Promise<void>): void {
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
    const gapMs = isCrowded ? 0 : this.#gapAfter(message)
    const gap = gapMs > 0 && new Promise((resolve) => setTimeout(resolve, gapMs).unref())
    void Promise.all([start(), gap]).then(end)
  }

  /** Sessions whose short turns start close together meet again at every reply, and wait for each other there. */
  #gapAfter({ lane, created_at }: Message): number {
    const now = Date.now()
    for (const [other, at] of this.#sentAt) if (now - at > SHORT_TURN_MS) this.#sentAt.delete(other)
    const turnMs = created_at - (this.#sentAt.get(lane) ?? created_at)
    this.#sentAt.set(lane, now)
    return turnMs * GAP_SHARE
  }

  #resume(): void {
    if (this.#hasRefused) this.#tryAgain()
    this.#hasRefused = false
  }
}
