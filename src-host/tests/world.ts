import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, vi } from 'vitest'
import { openAsks, optionsOf } from '../asks/asks.ts'
import { asks } from '../asks/index.ts'
import { board } from '../board/index.ts'
import { SquadError } from '../contract/errors.ts'
import { Settings } from '../contract/settings.ts'
import { dispatch } from '../dispatch/index.ts'
import { Engine } from '../engine/engine.ts'
import { ownTurn, sharedTurn } from '../engine/event-loop.ts'
import { execute } from '../engine/execute.ts'
import { FEATURES } from '../features.ts'
import { listenerFor } from '../listener.ts'
import { orchestrator } from '../orchestrator/index.ts'
import { roster } from '../roster/index.ts'
import { callerOf } from '../roster/members.ts'
import { migrationsOf } from '../store/schema.ts'
import { Store } from '../store/store.ts'
import { SimulatedHost } from './simulated-host.ts'

const TABLES = ['squads', 'workers', 'tasks', 'task_texts', 'dependencies', 'attempts', 'asks', 'events', 'outbox']

/** Squad's core on a real database, with a simulated DSH around it. */
export class World {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'squad-rules-')))
  store = new Store(this.folder, migrationsOf(FEATURES), () => this.syncDisk())
  host = new SimulatedHost()
  errors = []
  answers = 0
  /** Features to run beside the core. */
  extras = []
  /** Takes no time, unless a test replaces it. */
  syncDisk = async () => {}

  boot() {
    this.engine?.close()
    this.host.crash()
    const features = [roster, board, dispatch, asks, ...this.extras, orchestrator]
    const log = (error) => this.errors.push(error)
    this.engine = new Engine({
      store: this.store,
      host: this.host,
      settings: Settings.parse({ concurrency: 2 }),
      features,
      log,
    })
    vi.spyOn(this.engine, 'saved')
    const join = this.engine.line.join.bind(this.engine.line)
    this.engine.line.join = (preparation, commit) => join(preparation, () => this.#checked(commit))
    this.host.listener = listenerFor(this.engine)
    this.engine.ticker.tick()
  }

  get view() {
    return this.engine.view(1)
  }

  rows(sql, ...params) {
    return this.store.db.all(sql, ...params)
  }

  /** Returns whether the command was accepted. */
  async run(name, input, session) {
    const command = this.engine.parts('commands').find((candidate) => candidate.name === name)
    // Such a command shares its commit, so earlier notes are saved even if it is refused.
    if (command.freesNoWork) void this.engine.keepBooks(1, () => {})
    const who = () =>
      session ? callerOf(this.engine, { session, endTurn() {} }) : { caller: { kind: 'person' }, squadId: () => 1 }
    try {
      await this.#checked(() => execute(this.engine, command, { ...who(), input }))
      return true
    } catch (error) {
      if (!(error instanceof SquadError)) throw error
      return false
    }
  }

  /** A refusal must leave every table as it was, both where a command comes in and where, maybe later, it commits. */
  async #checked(step) {
    const dump = () => {
      this.engine.postponed.catchUp()
      return TABLES.map((table) => this.rows(`SELECT * FROM ${table}`))
    }
    const before = dump()
    const result = Promise.try(step)
    const after = dump()
    return result.catch((error) => {
      expect(after).toEqual(before)
      throw error
    })
  }

  /** Lets Squad do all that needs nothing of DSH, without leaving it to chance when a lull comes. */
  async settle() {
    const { engine } = this
    const saves = () => engine.saved.mock.calls.length
    let before
    do {
      before = saves()
      await ownTurn().then(sharedTurn)
    } while (engine.postponed.catchUp() || engine.busy || saves() > before)
  }

  /** The prompt that a session last read. */
  promptOf(session) {
    return this.host.sessions.get(session).log.findLast(({ text }) => text.startsWith('Task #'))
  }

  busySessions() {
    return [...this.host.sessions].filter(([, session]) => session.busy && !session.starting).map(([id]) => id)
  }

  async act(session, action) {
    if (!this.host.step(session)) return
    const prompt = this.promptOf(session)
    if (action === 'done' || action === 'partial')
      await this.run('report', { status: action, summary: prompt.id }, session)
    if (action.startsWith('ask')) await this.run('ask', { question: `Question ${this.answers}?` }, session)
    if (action === 'ask, answered at once') for (const ask of openAsks(this.view, 'person')) await this.answer(ask, 0)
    const end = { error: { kind: 'error', error: { message: 'Broken', code: 'X' } }, stopped: { kind: 'stopped' } }
    this.host.pending.push(
      () => this.promptOf(session) === prompt && this.host.rest(session, end[action] ?? { kind: 'finished' }),
    )
  }

  async answer(ask, pick) {
    const options = optionsOf(ask)
    await this.run('ask_answer', { id: ask.id, answer: options[pick % options.length] ?? `<answer ${this.answers++}>` })
  }

  tick(ms) {
    vi.setSystemTime(Date.now() + ms)
    this.engine.ticker.tick()
  }

  close() {
    this.engine.close()
    this.store.close()
    rmSync(this.folder, { recursive: true })
  }
}
