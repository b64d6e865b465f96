import { SquadError } from '../contract/errors.ts'
import type { Settings } from '../contract/settings.ts'
import type { Health, StreamMessage } from '../contract/squad.ts'
import type { Host } from '../dsh/host.ts'
import { isSqliteError, type Db } from '../store/db.ts'
import { remembered } from '../store/remembered.ts'
import type { Squad } from '../store/rows.ts'
import type { Store } from '../store/store.ts'
import { sharedTurn, wholeTurn } from './event-loop.ts'
import { Line } from './line.ts'
import { memo } from './memo.ts'
import { Outbox } from './outbox.ts'
import { Postponed, type Job } from './postponed.ts'
import { atOnce, stepsOf, type Steps } from './steps.ts'
import { messageOf } from './text.ts'
import { Ticker } from './ticker.ts'
import type { Caller, Core, Feature, Part, PartName, Tx, View } from './types.ts'

const READ_ONLY =
  'Another DSH is running Squad from this home, so this one can only read. It takes over when the other one stops.'

const lostDisk = (error: unknown) =>
  `Squad can't save to disk (${messageOf(error)}), so its latest changes may be lost, and it makes no more. Check the disk, then restart DSH.`

const isStorageError = (error: unknown) =>
  isSqliteError(error, 'full', 'io', 'corrupt', 'readOnly', 'cannotOpen', 'busy')

const SQUAD: Caller = { kind: 'squad' }

const squadById = remembered(['squads'], (db, id: number) => db.get<Squad>('SELECT * FROM squads WHERE id = ?', id))

export interface EngineOptions {
  store: Store
  host: Host
  settings: Settings
  features: readonly Feature[]
  log(error: unknown): void
}

type Work<Result> = (tx: Tx) => Steps<Result>

/** Called with a message that is not stored, or with nothing when new events may be in the database. */
export type Watcher = (message?: StreamMessage) => void

/** Runs transactions, and after each one the outbox and whoever is waiting for a change. */
export class Engine implements Core {
  readonly db: Db
  readonly host: Host
  readonly configured: Settings
  readonly outbox: Outbox
  readonly postponed = new Postponed({
    whenFree: (work) => this.whenFree(work),
    commitTogether: (jobs) => this.#commitTogether(jobs),
    // One that fails is left to the next tick, even if it had asked to settle again.
    settle: (squadId) => this.guard(() => this.transact(squadId, () => true)) ?? this.postponed.settled(squadId),
  })
  readonly line = new Line(() => this.busy)
  readonly ticker = new Ticker(this)
  readonly #options: EngineOptions
  readonly #parts = new Map<PartName, readonly unknown[]>()
  readonly #watchers = new Set<Watcher>()
  readonly #waiters = new Set<() => void>()
  readonly #closing = new AbortController()
  #storageProblem: string | undefined
  #settings: Settings | undefined

  constructor(options: EngineOptions) {
    this.#options = options
    this.db = options.store.db
    this.host = options.host
    this.configured = options.settings
    this.outbox = new Outbox(this, (error) => this.report(error))
  }

  get writable(): boolean {
    return this.#options.store.writable && !this.closed.aborted
  }

  /** The checkpoint or the paused transaction that a transaction had better wait for. */
  get busy(): Promise<void> | undefined {
    return this.#options.store.checkpoint ?? this.db.pauses.current
  }

  get settings(): Settings {
    this.#settings ??= Object.assign({}, this.configured, ...this.parts('savedSettings').map((read) => read(this)))
    return this.#settings as Settings
  }

  async changeSettings(work: () => void): Promise<void> {
    await this.whenFree(() => atOnce(this.#committing(stepsOf(work))))
    this.#settings = undefined
    for (const squad of [null, ...this.db.column<string>('SELECT name FROM squads')])
      this.announce({ type: 'stale', squad })
    return this.saved()
  }

  get closed(): AbortSignal {
    return this.#closing.signal
  }

  parts<Name extends PartName>(name: Name): readonly Part<Name>[] {
    const gather = () => this.#options.features.flatMap((feature): readonly unknown[] => feature[name] ?? [])
    return memo(this.#parts, name, gather) as readonly Part<Name>[]
  }

  view(squadId: number): View {
    const squad = squadById(this.db, squadId)
    if (!squad) throw new SquadError('not_found', 'That squad does not exist.')
    return { core: this, db: this.db, host: this.host, squad: { ...squad }, now: Date.now() }
  }

  transact<Result>(squadId: number, work: (tx: Tx) => Result, caller = SQUAD): Result {
    this.#catchUp()
    return this.#commitWithNotes(() => {
      const tx = this.#txOf(squadId, caller)
      const result = work(tx)
      this.#settle(tx)
      return result
    })
  }

  /**
   * `transact` for a command, whose squad is found or made inside the transaction. Long work pauses between its steps.
   * The settle steps then wait for a later turn or the next transaction, and the caller for a turn after them.
   */
  async transactInTurns<Result>(findSquad: () => number, work: Work<Result>, caller: Caller): Promise<Result> {
    this.#catchUp()
    const outcome = this.db.pauses.run(this.#committingWithNotes(this.#commandSteps(findSquad, work, caller)))
    if (!this.db.pauses.current) return outcome
    const result = await outcome
    await wholeTurn()
    await this.whenFree(() => this.postponed.catchUp())
    await wholeTurn()
    return result
  }

  transactUnsettled<Result>(squadId: number, work: (tx: Tx) => Result): Result {
    this.postponed.commitJobs()
    const result = this.#commitWithNotes(() => work(this.#txOf(squadId)))
    this.settleInLull(squadId)
    return result
  }

  async whenFree<Result>(work: () => Result): Promise<Result> {
    while (this.busy) await this.busy
    return work()
  }

  async saveFirst<Result>(squadId: number, work: (tx: Tx) => Result): Promise<Result> {
    const result = await this.keepBooks(squadId, work)
    await this.saved()
    return result
  }

  saved(): Promise<void> {
    // All who share a sync would otherwise go on in one turn.
    return this.#options.store.saved.then(sharedTurn, (error: unknown) => {
      throw new SquadError('storage_failed', lostDisk(error))
    })
  }

  keepBooks<Result>(squadId: number, work: (tx: Tx) => Result, caller = SQUAD): Promise<Result> {
    return new Promise((resolve, fail) => {
      const run = () => {
        const result = work(this.#txOf(squadId, caller))
        this.postponed.settleSoon(squadId)
        return () => resolve(result)
      }
      this.postponed.addJob({ run, fail })
    })
  }

  settleInLull(squadId: number): void {
    this.postponed.settleInLull(squadId)
  }

  settleAgain(squadId: number): void {
    this.postponed.settleAgain(squadId)
  }

  noteWithNext(squadId: number, work: (tx: Tx) => void): void {
    this.postponed.addNote(squadId, work)
  }

  becomeWriter(): boolean {
    const { store } = this.#options
    // Until this process is the writer, another may change the settings.
    if (!store.writable) this.#settings = undefined
    const isWriter = store.acquire()
    if (!isWriter) this.#notify()
    return isWriter
  }

  until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    const ended = AbortSignal.any(signal ? [signal, this.closed] : [this.closed])
    return new Promise((resolve) => {
      const look = () => {
        if (!ended.aborted && !condition()) return
        this.#waiters.delete(look)
        ended.removeEventListener('abort', look)
        // What ended the wait, such as a permission, must be on disk before it is acted on.
        this.saved().then(resolve, () => resolve())
      }
      this.#waiters.add(look)
      ended.addEventListener('abort', look)
      look()
    })
  }

  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher)
    return () => this.#watchers.delete(watcher)
  }

  isWatched(): boolean {
    return this.#watchers.size > 0
  }

  announce(message: StreamMessage): void {
    for (const watcher of this.#watchers) this.guard(() => watcher(message))
  }

  isDelivering(row: { id: number }): boolean {
    return this.outbox.isRunning(row.id)
  }

  problems(): Health['problems'] {
    const { writable, syncFailure } = this.#options.store
    const trouble = syncFailure ? lostDisk(syncFailure) : this.#storageProblem
    return [
      ...(writable ? [] : [{ code: 'read_only' as const, message: READ_ONLY }]),
      ...(trouble ? [{ code: 'storage_failed' as const, message: trouble }] : []),
    ]
  }

  /** Runs work that nobody is waiting on. What it failed to save is found again by the next tick. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      return void this.report(error)
    }
  }

  report(error: unknown): void {
    const shownInHealth = error instanceof SquadError && ['storage_failed', 'read_only'].includes(error.code)
    if (!this.closed.aborted && !shownInHealth) this.#options.log(error)
  }

  close(): void {
    this.outbox.close()
    this.#catchUp()
    if (this.postponed.hasNotes) this.guard(() => this.#commitWithNotes(() => {}))
    this.#closing.abort()
  }

  #settle(tx: Tx): void {
    const own: Tx = { ...tx, caller: SQUAD, actor: 'squad' }
    this.postponed.settled(tx.squad.id)
    if (!tx.squad.importing) for (const settle of this.parts('settle')) settle(own)
    this.outbox.schedule()
  }

  #txOf(squadId: number, caller = SQUAD): Tx {
    return { ...this.view(squadId), caller, actor: actorOf(caller) }
  }

  /** Changes are saved in the order in which they were asked for. */
  #catchUp(): void {
    this.db.pauses.finish()
    this.postponed.catchUp()
  }

  *#commandSteps<Result>(findSquad: () => number, work: Work<Result>, caller: Caller): Steps<Result> {
    const tx = this.#txOf(findSquad(), caller)
    const result = yield* work(tx)
    yield
    if (this.db.pauses.hasPaused) this.settleInLull(tx.squad.id)
    else this.#settle(tx)
    return result
  }

  /** A job that throws fails alone. If the commit fails, so do they all. */
  #commitTogether(jobs: Job[]): void {
    const attempt = (job: Job) => {
      try {
        return this.db.savepoint(job.run)
      } catch (error) {
        if (isStorageError(error)) throw error
        return () => job.fail(error)
      }
    }
    try {
      for (const tell of this.#commitWithNotes(() => jobs.map(attempt))) tell()
    } catch (error) {
      for (const job of jobs) job.fail(error)
    }
  }

  #commitWithNotes<Result>(work: () => Result): Result {
    return atOnce(this.#committingWithNotes(stepsOf(work)))
  }

  *#committingWithNotes<Result>(work: Steps<Result>): Steps<Result> {
    const writeNotes = () => this.postponed.writeNotes((id) => this.#txOf(id))
    function* withNotes() {
      return { forgetNotes: writeNotes(), result: yield* work }
    }
    const { forgetNotes, result } = yield* this.#committing(withNotes())
    forgetNotes()
    queueMicrotask(() => void this.db.pauses.after(() => this.#notify()))
    return result
  }

  *#committing<Result>(work: Steps<Result>): Steps<Result> {
    if (this.closed.aborted) throw new SquadError('unavailable', 'Squad is restarting. Try again in a moment.')
    if (!this.writable) throw new SquadError('read_only', READ_ONLY)
    const { store } = this.#options
    if (store.syncFailure) throw new SquadError('storage_failed', lostDisk(store.syncFailure))
    try {
      const { result, wrote } = yield* store.committing(work)
      if (wrote) this.#storageProblem = undefined
      return result
    } catch (error) {
      if (!isStorageError(error)) throw error
      this.#storageProblem = `Squad can't write to its database (${messageOf(error)}), so nothing was changed. Free some disk space, then try again.`
      throw new SquadError('storage_failed', this.#storageProblem)
    }
  }

  #notify(): void {
    if (this.closed.aborted) return
    // A board that has yet to settle can look drained. The commit that settles it comes here again.
    const waiters = this.postponed.isSettling ? [] : this.#waiters
    for (const listener of [...waiters, ...this.#watchers]) this.guard(() => listener())
  }
}

function actorOf(caller: Caller): string {
  if (caller.kind === 'worker') return caller.worker.name
  return caller.kind === 'chat' ? 'orchestrator' : caller.kind
}
