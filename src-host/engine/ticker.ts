import { ownTurn } from './event-loop.ts'
import type { Postponed } from './postponed.ts'
import { atOnce, type Steps } from './steps.ts'
import type { Core } from './types.ts'

const SQUADS_A_TURN = 20

export interface Ticked extends Core {
  readonly closed: AbortSignal
  readonly postponed: Postponed
  /** Returns whether this process is the writer now. */
  becomeWriter(): boolean
  guard<Result>(work: () => Result): Result | undefined
}

/** Lets time pass for every squad. The first tick as the writer is the start-up. */
export class Ticker {
  readonly #core: Ticked
  #hasStarted = false
  #ticking: Promise<void> | undefined

  constructor(core: Ticked) {
    this.#core = core
  }

  /** Ticks now, and then until the engine closes. */
  start(): void {
    const { closed, configured } = this.#core
    if (closed.aborted) return
    const tick = () => void (this.#ticking ??= this.#tickInTurns().finally(() => (this.#ticking = undefined)))
    const timer = setInterval(tick, configured.tick_ms).unref()
    closed.addEventListener('abort', () => clearInterval(timer))
    this.tick()
  }

  tick(): void {
    this.#core.guard(() => atOnce(this.#steps()))
  }

  async #tickInTurns(): Promise<void> {
    const core = this.#core
    const steps = this.#steps()
    await ownTurn()
    // What has been postponed would otherwise share the turn of the first transaction.
    if (await core.whenFree(() => core.postponed.catchUp())) await ownTurn()
    const step = () => !core.closed.aborted && core.guard(() => !steps.next().done)
    while (await core.whenFree(step)) await ownTurn()
  }

  *#steps(): Steps<void> {
    const core = this.#core
    if (!core.becomeWriter()) return
    const parts = [...(this.#hasStarted ? [] : core.parts('onStart')), ...core.parts('onTick')]
    for (const [index, squadId] of core.db.column<number>('SELECT id FROM squads WHERE NOT importing').entries()) {
      // No command may reach a squad before it has been recovered.
      if (this.#hasStarted && index > 0 && index % SQUADS_A_TURN === 0) yield
      core.guard(() => core.transact(squadId, (tx) => parts.forEach((part) => part(tx))))
    }
    this.#hasStarted = true
  }
}
