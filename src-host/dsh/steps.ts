import { waitIfOver } from '../engine/event-loop.ts'
import { keepCauseLoggable } from './forks.ts'
import type { Admission, Step } from './host.ts'
import type { Link, LiveSession } from './live.ts'
import { isFromPerson, isFromSquad, toAside } from './messages.ts'
import type { Agent, PreStepDecision, UserMessage } from './types.ts'

/** Stands before every model request of a member or its subagent. */
export function guardSteps(link: Link): void {
  const { ctx, live, listener, safely } = link
  const isWanted = (message: UserMessage) => !isFromSquad(message) || safely(() => listener.isCurrent(message.id))
  link.onEvent((session, { type }) => type === 'step/end' && keepCauseLoggable(live.member(session)?.turnSignal))
  ctx.on(
    'agent/pre-step',
    async ({ agent, messages, step, signal }, next) => {
      const owner = live.owner(agent.id)
      if (!owner) return next()
      if (agent === owner.agent) owner.turnSignal = signal
      let wanted = messages
      const refusal = async () => {
        await owner.counted
        // Steps that start together would all build their requests in one turn.
        await waitIfOver()
        wanted = wanted.filter(isWanted)
        return refuseIfDue(link, owner, agent, wanted, step)
      }
      // The other listeners can take long, and compaction among them makes a request of its own.
      const decision = (await refusal()) ?? (await next().finally(() => keepCauseLoggable(signal)))
      if (decision.kind === 'reject') return decision
      const refused = await refusal()
      if (refused) return refused
      const note = safely(() => listener.stepStarted(describeStep(owner, agent, wanted)))
      const aside = note ? [toAside(agent.session, note)] : []
      return { ...decision, messages: [...decision.messages.filter(isWanted), ...aside] }
    },
    { prepend: true },
  )
  ctx.on('agent/status', ({ agent, status }) => {
    const member = live.member(agent.id)
    if (status !== 'idle' || member?.lastTurn?.kind !== 'halted') return
    const unread = member.unread.splice(0)
    queueMicrotask(() => safely(() => resendPersonMessages(agent, unread)))
  })
}

/** DSH copies a call's arguments and then saves its log, and for a long call each fills a turn of the event loop. */
export function paceCalls({ ctx, live }: Link): void {
  ctx.on(
    'tools/execute',
    async ({ agent }, next) => {
      const owner = live.owner(agent?.id)
      // One after another, so that a step's calls keep their order.
      if (owner) await (owner.callPaced = owner.callPaced.then(waitIfOver))
      return next()
    },
    { prepend: true },
  )
}

function describeStep(owner: LiveSession, agent: Agent, wanted: UserMessage[]): Step {
  const fromSubagent = agent !== owner.agent
  const fromSquad = wanted.some(isFromSquad)
  const sincePerson = fromSquad || owner.stepsSincePerson === undefined ? undefined : owner.stepsSincePerson + 1
  const stepsSincePerson = !fromSubagent && wanted.some(isFromPerson) ? 0 : sincePerson
  return { session: owner.agent.id, caller: agent.id, fromSubagent, stepsSincePerson, fromSquad }
}

function refuseIfDue(
  { listener, safely }: Link,
  owner: LiveSession,
  agent: Agent,
  wanted: UserMessage[],
  step: number,
): PreStepDecision | undefined {
  // A turn that only a withdrawn message started has nothing to say to the model.
  const admission: Admission =
    step === 1 && wanted.length === 0
      ? 'drop'
      : (safely(() => listener.admit(describeStep(owner, agent, wanted))) ?? 'allow')
  if (admission === 'allow') return undefined
  if (agent === owner.agent) owner.wasRefused = true
  // DSH discards what a refused step had claimed. Squad's own messages are still in the outbox.
  const kept = admission === 'hold' ? wanted.filter((message) => !isFromSquad(message)) : []
  for (const message of kept.toReversed()) safely(() => agent.inbox.prepend('next-step', message))
  return { kind: 'reject' }
}

/** A halted turn leaves the inbox parked, and what the person typed must not wait for Squad. */
function resendPersonMessages(agent: Agent, unread: UserMessage[]): void {
  const parked = agent.status === 'idle' ? [...agent.inbox.nextStep, ...agent.inbox.nextTurn].filter(isFromPerson) : []
  for (const message of [...unread, ...parked]) {
    agent.inbox.remove(message.id)
    agent.followup(message)
  }
}
