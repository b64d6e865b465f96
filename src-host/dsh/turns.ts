import type { Activity } from '../contract/squad.ts'
import { waitIfOver } from '../engine/event-loop.ts'
import { targetOf } from './calls.ts'
import type { ModelError, ModelRequest, RequestEnd, TurnEnd } from './host.ts'
import type { Link, LiveSession } from './live.ts'
import { isFromPerson, isFromSquad, textOf, toAside } from './messages.ts'
import type { LlmFailure, SessionEvent, StreamChunk, ToolExecutionResult, TurnEndReason } from './types.ts'

// Follows what members do, and tells the listener.

export const STOP_REASON = 'Stopped by Squad'

export function followTurns(link: Link): void {
  const { ctx, live, listener, safely } = link
  link.onEvent((session, event) => {
    const owner = live.owner(session)
    if (!owner) return
    owner.lastActiveAt = Date.now()
    if (owner.agent.id === session) followEvent(link, owner, event)
  })
  ctx.on('agent/status', ({ agent, status }) => {
    const owner = live.owner(agent.id)
    if (!owner) return
    safely(() => {
      if (owner.agent === agent && status === 'idle') setActivity(link, owner, null)
      // A session that is being unloaded must not be prompted; the next tick finds it.
      if (status === 'running' || owner.lastTurn?.kind !== 'interrupted') listener.changed(owner.agent.id)
    })
  })
  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    if (live.member(agent.id) && isFromPerson(message)) safely(() => listener.changed(agent.id))
  })
  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    const member = live.member(agent.id)
    if (!member || !isFromPerson(message)) return
    member.isPersonsTurn = true
    member.unread.push(message)
  })
  ctx.on('tools/result', (exec, result) => {
    const owner = live.owner(exec.agent?.id)
    if (!owner || !exec.agent) return
    const call = {
      session: owner.agent.id,
      caller: exec.agent.id,
      tool: exec.name,
      arguments: exec.arguments,
      failed: hasFailed(result),
    }
    safely(() => listener.callFinished({ ...call, result: textOf(result.content) }))
    if (owner.agent === exec.agent && !exec.parent) safely(() => finishCall(link, owner, call))
  })
  ctx.on('llm/stream', ({ sessionId, provider, model, purpose }, next) => {
    const owner = live.owner(sessionId)
    if (!owner) return next()
    const session = owner.agent.id
    const request = { provider, model, purpose: purpose ?? 'turn', fromSubagent: session !== sessionId } as const
    return metered(link, owner, { session, ...request }, next)
  })
}

function followEvent(link: Link, member: LiveSession, event: SessionEvent): void {
  const session = member.agent.id
  switch (event.type) {
    case 'turn/start':
      member.turnStartedAt = Date.now()
      member.wasRefused = member.isPersonsTurn = false
      member.lastWords = ''
      member.unread = []
      return
    case 'step/start':
      member.unread = []
      if (member.stepsSincePerson !== undefined) member.stepsSincePerson++
      return setActivity(link, member, { kind: 'thinking' })
    case 'user/message':
      if (isFromPerson(event.data)) {
        member.stepsSincePerson = 0
        link.listener.heard(session, 'person')
        link.listener.changed(session)
      } else if (isFromSquad(event.data)) {
        member.stepsSincePerson = undefined
        link.listener.consumed(session, event.data.id)
        link.listener.heard(session, 'squad')
      }
      return
    case 'assistant/message': {
      const { content } = event.data.message
      member.lastWords = textOf(content).trim() || member.lastWords
      member.calls = { unfinished: content.filter(({ type }) => type === 'tool-call').length, failed: undefined }
      return
    }
    case 'tool/call':
      return setActivity(link, member, {
        kind: 'tool',
        tool: event.data.name,
        target: targetOf(event.data.arguments).slice(0, 160),
      })
    case 'turn/end':
      member.lastTurn = {
        ...outcomeOf(event.data.reason, member.wasRefused),
        endedAt: Date.now(),
        lastWords: member.lastWords,
        byPerson: member.stepsSincePerson !== undefined,
        hadChildren: link.live.children(session).length > 0,
      }
      return
    case 'permission/preset':
    case 'approval/policy':
      member.confinedTo = undefined
      return
    case 'sandbox/mode':
      member.access = member.confinedTo = undefined
      return link.listener.changed(session)
  }
}

function setActivity({ listener }: Link, member: LiveSession, activity: Activity | null): void {
  member.activity = activity
  listener.activity(member.agent.id, activity)
}

type Outcome<End = TurnEnd> = End extends unknown
  ? Omit<End, 'endedAt' | 'lastWords' | 'byPerson' | 'hadChildren'>
  : never

const OTHER_PLUGIN: Outcome = {
  kind: 'error',
  error: { message: 'A hook or another plugin stopped the turn.', code: 'BLOCKED', status: undefined },
}

function outcomeOf(reason: TurnEndReason, wasRefused: boolean): Outcome {
  if (reason.kind === 'error') return { kind: 'error', error: toModelError(reason.error) }
  if (reason.kind === 'blocked') return wasRefused ? { kind: 'halted' } : OTHER_PLUGIN
  if (reason.kind === 'interrupted') return { kind: 'interrupted' }
  if (reason.kind !== 'aborted') return { kind: 'finished' }
  const cause = reason.reason
  if (cause.kind === 'user') return { kind: 'stopped' }
  if (cause.kind === 'hook') return cause.reason === STOP_REASON ? { kind: 'halted' } : OTHER_PLUGIN
  return { kind: 'interrupted' }
}

function toModelError({ message, code, status }: LlmFailure): ModelError {
  return { message, code, status }
}

/** DSH counts a command that exits with an error as a successful call. */
function hasFailed(result: Readonly<ToolExecutionResult>): boolean {
  if (result.isError) return true
  const { exitCode = 0 } = Object(result.value) as { exitCode?: number | null }
  return exitCode !== 0
}

function finishCall({ listener }: Link, member: LiveSession, call: { tool: string; failed: boolean }): void {
  const { agent, calls } = member
  if (call.failed && call.tool !== 'squad_report') calls.failed ??= call.tool
  if (--calls.unfinished !== 0) return
  const remark = listener.stepFinished(agent.id, calls.failed)
  if (remark) agent.inject(toAside(agent.session, remark))
}

async function* metered(
  { listener, log }: Link,
  owner: LiveSession,
  request: ModelRequest,
  send: () => AsyncIterable<StreamChunk>,
): AsyncIterable<StreamChunk> {
  const end: RequestEnd = { usage: undefined, error: undefined, finished: false }
  const ended = await listener.requestStarted(request).catch(log)
  try {
    for await (const chunk of send()) {
      // Replies pile up while the thread is busy, and DSH would take them all in one turn.
      await waitIfOver()
      if (chunk.type === 'usage') {
        const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage
        end.usage = {
          input: inputTokens,
          output: outputTokens,
          cacheRead: cacheReadTokens,
          cacheWrite: cacheWriteTokens,
        }
      }
      if (chunk.type === 'finish' && chunk.reason.kind === 'error') end.error = toModelError(chunk.reason.failure)
      if (chunk.type === 'finish') end.finished = chunk.reason.kind !== 'error' && chunk.reason.kind !== 'aborted'
      yield chunk
    }
  } finally {
    owner.counted = ended?.(end)
  }
}
