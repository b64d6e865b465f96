/** A stand-in for DSH in which the test decides when each slow thing happens, and what a crash loses. */
import { expect } from 'vitest'

export class SimulatedHost {
  listener
  /** What survives a crash: each session's saved messages. */
  logs = new Map()
  /** The sessions in memory. */
  sessions = new Map()
  /** Slow work that has begun, oldest first. */
  pending = []

  crash() {
    this.sessions.clear()
    this.pending = []
  }

  #later(work) {
    return new Promise((resolve, reject) => this.pending.push(() => Promise.try(work).then(resolve, reject)))
  }

  /** Ends a session's turn. */
  rest(id, end) {
    const session = this.sessions.get(id)
    if (!session?.busy) return
    session.busy = false
    session.lastTurn = { endedAt: Date.now(), lastWords: '', byPerson: false, hadChildren: false, ...end }
    this.listener.changed(id)
  }

  /** DSH saves the log before each model request. Returns whether the request may be made. */
  step(id) {
    const session = this.sessions.get(id)
    if (!session?.busy || session.starting) return false
    this.logs.set(id, [...session.log])
    return true
  }

  problems = () => []
  catalog = () => ({ workspaces: [], models: [], presets: [], default_model: 'scripted/model' })
  describe = (id) =>
    this.sessions.has(id) && {
      folder: this.sessions.get(id).folder,
      access: 'write',
      archived: false,
      isSubagent: false,
    }
  isBusy = (id) => this.sessions.get(id)?.busy ?? false
  lastTurn = (id) => this.sessions.get(id)?.lastTurn
  isPersonDriven = () => false
  hasPersonMessage = () => false
  children = () => []
  activity = () => null
  goal = () => undefined
  timeZone = () => undefined
  lastActiveAt = () => undefined
  siblingCalls = () => ({ failed: undefined, pending: false })
  isReleasable = () => false
  confine() {}
  refreshRole() {}
  release = async () => {}
  attach = async () => false
  archive = async () => {}
  recap = async () => ({ lastWords: '', files: [], commands: [] })
  messagesInContext = (id) => this.sessions.get(id).log.map((message) => message.id)
  hasConsumed = async (id, messageId) => this.sessions.get(id).log.some((message) => message.id === messageId)

  async open(id) {
    if (this.sessions.has(id)) return
    await this.#later(() => this.sessions.has(id) || this.sessions.set(id, { log: [...(this.logs.get(id) ?? [])] }))
  }

  stop = (id) => this.#later(() => this.rest(id, { kind: 'halted' }))

  async deliver(id, message) {
    const session = this.sessions.get(id)
    expect(this.listener.isCurrent(message.id), 'a message is saved before it is sent').toBe(true)
    expect(session.busy && !message.steer, 'a prompt waits until the session is idle').toBeFalsy()
    session.starting ||= !session.busy
    session.busy = true
    await this.#later(() => {
      const step = { session: id, fromSubagent: false, stepsSincePerson: undefined, fromSquad: true }
      const isWanted = session.busy && this.listener.isCurrent(message.id) && this.listener.admit(step) === 'allow'
      const wasStarting = session.starting
      session.starting = false
      if (!isWanted) {
        if (wasStarting) this.rest(id, { kind: 'halted' })
        throw new Error('The session stopped before it had read the message.')
      }
      session.log.push(message)
      this.listener.consumed(id, message.id)
    })
    await this.#later(() => this.logs.set(id, [...session.log]))
  }
}
