import { messagesIn, recapSince } from './calls.ts'
import { logOf } from './forks.ts'
import type { Host, Message } from './host.ts'
import type { Link } from './live.ts'
import { isFromSquad, toUserMessage } from './messages.ts'
import { need } from './services.ts'
import { inspect } from './sessions.ts'
import { STOP_REASON } from './turns.ts'
import type { Agent } from './types.ts'

const JOB_EXIT_MS = 10_000

/** Starts and stops a session's turns. */
export function driveSessions(link: Link): Pick<Host, 'hasConsumed' | 'deliver' | 'stop' | 'recap'> {
  const { ctx, live } = link
  const eventsOf = async (session: string) => live.log(session) ?? (await inspect(ctx, session))?.events ?? []
  /** Who waits for each message to be read, by its id. */
  const awaited = new Map<string, () => void>()
  link.onEvent((session, event) => {
    if (event.type !== 'user/message') return
    live.member(session)?.read?.add(event.data.id)
    awaited.get(event.data.id)?.()
  })
  return {
    async hasConsumed(session, id) {
      const member = live.member(session)
      // A log has an event for each piece of each reply, so it is searched only once.
      const read = member
        ? (member.read ??= messagesIn(logOf(member.agent.session)))
        : messagesIn(await eventsOf(session))
      return read.has(id)
    },
    // A log that can't be read must not keep a stopped task from moving on.
    recap: async (session, id) => recapSince(await eventsOf(session).catch(() => []), id),
    async deliver(session, message) {
      const agent = live.agent(session)
      if (!agent) throw new Error('The session was unloaded.')
      const consumed = new Promise<true>((resolve) => awaited.set(message.id, () => resolve(true)))
      await sendAndAwait(link, agent, message, consumed).finally(() => awaited.delete(message.id))
      await need(ctx, 'sessions').flush(agent.session)
    },
    stop: (session, askedAt) => stop(link, session, askedAt),
  }
}

async function sendAndAwait({ live, listener }: Link, agent: Agent, message: Message, consumed: Promise<true>) {
  // After a crash, DSH's inbox may still hold this message or withdrawn ones.
  for (const pending of [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromSquad)) {
    if (pending.id === message.id || !listener.isCurrent(pending.id)) agent.inbox.remove(pending.id)
  }
  const outgoing = toUserMessage(agent.session, message)
  if (message.steer) agent.steer(outgoing)
  else agent.followup(outgoing)
  if (await Promise.race([consumed, agent.whenIdle()])) return
  agent.inbox.remove(outgoing.id)
  const turn = live.member(agent.id)?.lastTurn
  throw new Error(turn?.kind === 'error' ? turn.error.message : 'The session stopped before it had read the message.')
}

async function stop({ live }: Link, session: string, askedAt = Infinity): Promise<void> {
  const agent = live.agent(session)
  if (!agent) return
  const member = live.member(session)
  const isSpared = member?.isPersonsTurn && member.turnStartedAt >= askedAt
  const subagents = live.subagentsOf(session)
  const jobs = live.runningJobs(session)
  for (const running of isSpared ? subagents : [agent, ...subagents])
    running.cancel({ kind: 'hook', reason: STOP_REASON }, { keepInbox: running === agent })
  for (const job of jobs) job.kill(STOP_REASON)
  await Promise.allSettled([
    ...jobs.map((job) => job.wait(JOB_EXIT_MS)),
    ...subagents.map((subagent) => subagent.whenIdle()),
  ])
  if (!isSpared) await agent.whenIdle()
}
