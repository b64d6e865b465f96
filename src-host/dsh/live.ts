import type { Access, Activity } from '../contract/squad.ts'
import { jobsOf, logOf, type Job } from './forks.ts'
import type { HostListener, Role, TurnEnd } from './host.ts'
import { isFromPerson, isFromSquad } from './messages.ts'
import { find } from './services.ts'
import type { Agent, Context, SessionEvent, SessionId, UserMessage } from './types.ts'

/** What Squad knows of a member's session while it is in memory. None of it is stored. */
export class LiveSession {
  readonly agent: Agent
  role: Role
  lastTurn: TurnEnd | undefined
  lastWords = ''
  lastActiveAt = Date.now()
  activity: Activity | null = null
  access: Access | undefined
  /** What Squad last confined it to, unless its permissions have changed since. */
  confinedTo: Access | undefined
  /** Set once DSH has said that it has no active goal, until its next event. */
  isGoalless = false
  /** Undefined once Squad has spoken since the person did. */
  stepsSincePerson: number | undefined
  turnStartedAt = 0
  turnSignal: AbortSignal | undefined
  /** Whether the latest turn has taken a message of the person's. */
  isPersonsTurn = false
  /** The person's messages that a step has taken from the inbox. DSH drops them unless that step starts. */
  unread: UserMessage[] = []
  /** The ids of the messages in its log, once they have been asked for. */
  read: Set<string> | undefined
  /** Set when Squad refuses a step, to tell that from another plugin's refusal. */
  wasRefused = false
  /** Resolves once the latest request of it or its subagents counts against the limits. */
  counted: Promise<void> | undefined
  /** Resolves once the latest tool call of it or its subagents has a turn of the event loop with room. */
  callPaced = Promise.resolve()
  /** The tool calls of the running step. */
  calls: { unfinished: number; failed: string | undefined } = { unfinished: 0, failed: undefined }

  constructor(agent: Agent, role: Role) {
    this.agent = agent
    this.role = role
    // A chat becomes an orchestrator mid-turn, and a turn can outlast a reload of the plugin.
    const events = agent.status === 'running' ? logOf(agent.session) : []
    const spoken = events.findLast(
      (event) => event.type === 'user/message' && (isFromPerson(event.data) || isFromSquad(event.data)),
    )
    if (spoken?.type === 'user/message' && isFromPerson(spoken.data)) this.stepsSincePerson = 0
  }
}

export const isSubagent = (agent: Agent) => agent.session.header.origin === 'subagent'

/** The members that are in memory, and which subagents descend from which chat. */
export class LiveSessions {
  readonly #ctx: Context
  readonly #members = new Map<string, LiveSession>()
  readonly #subagents = new Map<string, { agent: Agent; top: string }>()

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  agent(session: string): Agent | undefined {
    // Asking DSH goes through several proxies, and every transaction asks about every worker.
    return this.#members.get(session)?.agent ?? find(this.#ctx, 'agents')?.get(session as SessionId)
  }

  log(session: string): readonly SessionEvent[] | undefined {
    const agent = this.agent(session)
    return agent && logOf(agent.session)
  }

  /** The chat at the top of the session's tree of subagents. */
  topOf(session: string): string {
    return this.#subagents.get(session)?.top ?? session
  }

  member(session: string): LiveSession | undefined {
    return this.#members.get(session)
  }

  /** The member that is the session, or that the session descends from. */
  owner(session: string | undefined): LiveSession | undefined {
    return session === undefined ? undefined : this.#members.get(this.topOf(session))
  }

  subagentsOf(session: string): Agent[] {
    return [...this.#subagents.values()].filter(({ top }) => top === session).map(({ agent }) => agent)
  }

  runningJobs(session: string): Job[] {
    const agent = this.agent(session)
    const owners = [...(agent ? [agent] : []), ...this.subagentsOf(session)]
    const jobs = find(this.#ctx, 'jobs')
    if (!jobs) return []
    return owners
      .flatMap((owner) => jobsOf(jobs, owner))
      .filter(({ status }) => status === 'running' || status === 'stopping')
  }

  children(session: string): string[] {
    const subagents = this.subagentsOf(session).filter(({ status }) => status === 'running')
    return [
      ...subagents.map(({ id }) => `subagent ${id}`),
      ...this.runningJobs(session).map((job) => `job ${job.id} (${job.label.slice(0, 60)})`),
    ]
  }

  /** `top` is needed only if the subagent is new and its parent is not in memory. */
  addSubagent(agent: Agent, top = this.#subagents.get(agent.id)?.top): void {
    this.#subagents.set(agent.id, { agent, top: top ?? this.topOf(String(agent.session.header.parentSession)) })
  }

  /** Whether the agent is a subagent's subagent, and nothing in memory leads from it to the top of its tree. */
  isStray(agent: Agent): boolean {
    const { delegationDepth = 1, parentSession } = agent.session.header
    return isSubagent(agent) && delegationDepth > 1 && !this.#subagents.has(String(parentSession))
  }

  setRole(agent: Agent, role: Role): void {
    const known = this.#members.get(agent.id)
    if (!role.member) this.#members.delete(agent.id)
    else if (known?.agent === agent) known.role = role
    else this.#members.set(agent.id, new LiveSession(agent, role))
  }

  forget(agent: Agent): void {
    if (this.#members.get(agent.id)?.agent === agent) this.#members.delete(agent.id)
    if (this.#subagents.get(agent.id)?.agent === agent) this.#subagents.delete(agent.id)
  }
}

/** What every part of the adapter works with. */
export interface Link {
  ctx: Context
  live: LiveSessions
  listener: HostListener
  log(error: unknown): void
  /** Hears each event of every session. All share one listener, because DSH pays for each listener at every event. */
  onEvent(hear: (session: string, event: SessionEvent) => void): void
  /** Runs work that DSH called for, so that no throw reaches DSH. */
  safely<Result>(work: () => Result): Result | undefined
}
