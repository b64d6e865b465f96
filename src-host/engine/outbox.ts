import { SquadError } from '../contract/errors.ts'
import { PermanentError } from '../dsh/host.ts'
import type { OutboxRow } from '../store/rows.ts'
import { isDue, markSent } from './messages.ts'
import { Pacer } from './pacer.ts'
import { messageOf } from './text.ts'
import type { Core, Effect, Tx, View } from './types.ts'
import { parseRow } from './writes.ts'

const RETRY_DELAYS_MS = [250, 1_000, 4_000]

type Commit = (tx: Tx) => unknown

const isDiskTrouble = (error: unknown) => error instanceof SquadError && error.code === 'storage_failed'

const remove = ({ db }: Tx, row: OutboxRow) => db.run('DELETE FROM outbox WHERE id = ?', row.id) > 0

/** A row that a command deleted meanwhile is stale, so its result changes nothing. */
const finishing = (row: OutboxRow, commit?: Commit) => (tx: Tx) => remove(tx, row) && commit?.(tx)

/** Runs the first row of each lane once it is due and its effect allows. */
export class Outbox {
  readonly #core: Core
  readonly #report: (error: unknown) => void
  /** The row that each busy lane is running. */
  readonly #running = new Map<string, number>()
  readonly #pacer = new Pacer(() => this.schedule())
  /** The messages that the pacer has put off. Hundreds may be, so they are not read again until it has room. */
  #putOff = new Set<number>()
  #scheduled = false
  #holds = 0
  #closed = false

  constructor(core: Core, report: (error: unknown) => void) {
    this.#core = core
    this.#report = report
  }

  isRunning(id: number): boolean {
    return this.#running.values().some((running) => running === id)
  }

  /** Deferred, because DSH forbids writing to a session from inside one of its events. */
  schedule(): void {
    if (this.#scheduled) return
    this.#scheduled = true
    const start = () => {
      this.#scheduled = false
      if (!this.#closed && this.#holds === 0) this.#startDueRows()
    }
    queueMicrotask(() => void this.#core.db.pauses.after(start).catch(this.#report))
  }

  /** Notes that a session has consumed a row's message. */
  markConsumed(messageId: string): void {
    const stored = this.#core.db.get<OutboxRow<string>>('SELECT * FROM outbox WHERE message_id = ?', messageId)
    if (!stored) return
    this.#core.noteWithNext(stored.squad_id, (tx) => markSent(tx, this.#effectOf(stored), parseRow(stored)))
  }

  /** Starts no row until `work` has ended. */
  async holdDuring(work: () => Promise<void>): Promise<void> {
    this.#holds++
    try {
      await work()
    } finally {
      this.#holds--
      this.schedule()
    }
  }

  close(): void {
    this.#closed = true
  }

  #effectOf(row: OutboxRow): Effect {
    const effect = this.#core.parts('effects').find(({ kind }) => kind === row.kind)
    if (!effect) throw new Error(`No effect is registered for the outbox kind "${row.kind}".`)
    return effect
  }

  #startDueRows(): void {
    const { db } = this.#core
    // In a busy squad nearly every lane is running, so those rows are left unread.
    const running = new Set(this.#running.values())
    const heads = db.column<number>('SELECT min(id) FROM outbox GROUP BY lane').filter((id) => !running.has(id))
    const views = new Map<number, View>()
    const lanes = heads.length + running.size
    this.#putOff = this.#putOff.intersection(new Set(heads))
    for (const id of heads.toSorted((a, b) => a - b)) {
      if (this.#putOff.has(id) && !this.#pacer.hasRoom(lanes)) continue
      const stored = db.get<OutboxRow<string>>('SELECT * FROM outbox WHERE id = ?', id)
      if (!stored || this.#running.has(stored.lane) || stored.not_before > Date.now()) continue
      const view = views.get(stored.squad_id) ?? this.#core.view(stored.squad_id)
      views.set(stored.squad_id, view)
      // One row that throws must not hold up the other lanes.
      try {
        this.#start(view, stored, lanes)
      } catch (error) {
        this.#report(error)
      }
    }
  }

  #start(view: View, stored: OutboxRow<string>, lanes: number): void {
    const effect = this.#effectOf(stored)
    if (effect.consumed && !this.#pacer.hasRoom(lanes)) return void this.#putOff.add(stored.id)
    const row = parseRow(stored)
    const verdict = effect.check?.(view, row) ?? 'run'
    if (verdict === 'drop') this.#finish(row)
    if (verdict !== 'run') return
    const run = () => this.#run(effect, view, row).catch(this.#report)
    if (effect.consumed) this.#pacer.start(lanes, row, run)
    else void run()
  }

  async #run(effect: Effect, view: View, row: OutboxRow): Promise<void> {
    this.#running.set(row.lane, row.id)
    const outcome = await this.#runOnceSaved(effect, view, row).then(
      (commit) => ({ commit }),
      (error: unknown) => ({ error }),
    )
    if (this.#closed) return
    if ('error' in outcome) return this.#retry(effect, row, outcome.error)
    if (outcome.commit || !effect.consumed) return this.#finishInLull(effect, row, outcome.commit ?? undefined)
    // A message that has been read has set its session running, so nothing waits for its row to go.
    this.#core.noteWithNext(row.squad_id, (tx) => {
      this.#running.delete(row.lane)
      remove(tx, row)
    })
  }

  async #finishInLull(effect: Effect, row: OutboxRow, commit?: Commit): Promise<void> {
    const finished = this.#core.keepBooks(row.squad_id, finishing(row, commit))
    this.#core.settleInLull(row.squad_id)
    try {
      await finished
      this.schedule()
    } catch (error) {
      // A full disk passes. Any other failure would have the effect run again at every tick, for ever.
      if (this.#closed || isDiskTrouble(error)) throw error
      this.#retry(effect, row, error)
    } finally {
      this.#running.delete(row.lane)
    }
  }

  async #runOnceSaved(effect: Effect, view: View, row: OutboxRow): ReturnType<Effect['run']> {
    // A message waits for the disk in `sendOnce`, after it has been written.
    if (effect.consumed) return effect.run(view, row)
    await this.#core.saved()
    const now = this.#core.view(row.squad_id)
    if (this.#closed || !isDue(now, effect, row)) throw new Error('The row is no longer due.')
    return effect.run(now, row)
  }

  #finish(row: OutboxRow, commit?: Commit): void {
    this.#core.transactUnsettled(row.squad_id, finishing(row, commit))
  }

  #retry(effect: Effect, row: OutboxRow, error: unknown): void {
    this.#running.delete(row.lane)
    // It costs the row no try, as some rows must never be given up. The next tick runs it again.
    if (isDiskTrouble(error)) return
    // A row that Squad itself held back while it ran has not failed.
    if (!isDue(this.#core.view(row.squad_id), effect, row)) return this.schedule()
    const delay = error instanceof PermanentError ? undefined : RETRY_DELAYS_MS[row.tries]
    if (delay === undefined) {
      if (!effect.failed) this.#report(error)
      return this.#finish(row, (tx) => effect.failed?.(tx, row, messageOf(error)))
    }
    this.#core.transactUnsettled(row.squad_id, (tx) =>
      tx.db.update('outbox', { id: row.id }, { tries: row.tries + 1, not_before: tx.now + delay }),
    )
  }
}
