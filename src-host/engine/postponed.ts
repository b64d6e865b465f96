import type { Tx } from './types.ts'

const LATE_SETTLE_MS = 50

type Note = (tx: Tx) => void

/** What waits to share a later transaction: notes to write, and squads to settle. */
export class Postponed {
  readonly #notes = new Set<{ squadId: number; note: Note }>()
  readonly #unsettled = new Set<number>()
  readonly #settle: (squadId: number) => void
  #timer: NodeJS.Timeout | undefined

  constructor(settle: (squadId: number) => void) {
    this.#settle = settle
  }

  /** A squad that has a note waiting. */
  get noted(): number | undefined {
    return this.#notes.values().next().value?.squadId
  }

  addNote(squadId: number, note: Note): void {
    this.#notes.add({ squadId, note })
    this.settleSoon(squadId)
  }

  /** They stay until `notesSaved`, as the transaction may be rolled back. */
  writeNotes(txOf: (squadId: number) => Tx): void {
    for (const waiting of this.#notes) {
      try {
        waiting.note(txOf(waiting.squadId))
      } catch (error) {
        // It would otherwise fail every transaction from here on.
        this.#notes.delete(waiting)
        throw error
      }
    }
  }

  notesSaved(): void {
    this.#notes.clear()
  }

  settleSoon(squadId: number): void {
    this.#unsettled.add(squadId)
    if (this.#timer) return
    this.#timer = setTimeout(() => {
      this.#timer = undefined
      this.#settleAll()
    }, LATE_SETTLE_MS).unref()
  }

  /** Settles once, in the event loop's next turn, for all that happens until then. */
  settleNextTurn(squadId: number): void {
    this.#unsettled.add(squadId)
    setImmediate(() => this.#settleAll())
  }

  settled(squadId: number): void {
    this.#unsettled.delete(squadId)
  }

  #settleAll(): void {
    for (const squadId of this.#unsettled) this.#settle(squadId)
  }
}
