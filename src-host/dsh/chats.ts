import type { ChatAction, ChatEntry, ChatPage } from '../contract/chats.ts'
import { SquadError } from '../contract/errors.ts'
import { clip } from '../engine/text.ts'
import { actionsOn, cancel, prompt, readLog, type ChatAddress } from './chat-api.ts'
import type { StoredSession } from './forks.ts'
import type { Host } from './host.ts'
import type { Link } from './live.ts'
import { isFromPerson, textOf } from './messages.ts'
import { entryOf, MESSAGE_CHARACTERS } from './transcript.ts'
import type { SessionEvent, StreamChunk } from './types.ts'

const CHATS_KEPT = 16
const ENTRIES_PER_PAGE = 80

type Reply = NonNullable<ChatPage['partial']>

interface Chat {
  loaded: Promise<ChatAddress>
  entries: ChatEntry[]
}

/** Any session as a pane shows it. A log is read once, and then kept current from DSH's events. */
export function followChats(link: Link): Pick<Host, 'readChat' | 'sendToChat' | 'stopChat'> {
  const { ctx, live, safely } = link
  /** Least recently read first. */
  const chats = new Map<string, Chat>()
  const replies = new Map<string, Reply>()
  /** A read earns one signal, so a chat that nobody shows costs nothing and a slow reader gets no backlog. */
  const awaited = new Set<string>()

  function changed(session: string): void {
    if (awaited.delete(session)) safely(() => link.listener.chatChanged(session))
  }

  function forget(session: string): void {
    chats.delete(session)
    changed(session)
  }

  async function load(session: string, entries: ChatEntry[]): Promise<ChatAddress> {
    const log = await readLog(ctx, session)
    // DSH's own API serves no session that lacks a folder.
    if (log?.meta.cwd === undefined) throw new SquadError('not_found', 'DSH has no such chat.')
    const lastSeq = log.events.at(-1)?.seq ?? -1
    const heardMeanwhile = entries.splice(0).filter(({ seq }) => seq > lastSeq)
    for (const event of log.events) append(entries, event)
    entries.push(...heardMeanwhile)
    return addressOf(session, log)
  }

  async function open(session: string): Promise<{ address: ChatAddress; entries: ChatEntry[] }> {
    const entries: ChatEntry[] = []
    const chat = chats.get(session) ?? { entries, loaded: load(session, entries) }
    chats.delete(session)
    chats.set(session, chat)
    try {
      const address = await chat.loaded
      for (const oldest of [...chats.keys()].slice(0, -CHATS_KEPT)) chats.delete(oldest)
      return { address, entries: chat.entries }
    } catch (error) {
      chats.delete(session)
      throw error
    }
  }

  async function addressFor(session: string, action: ChatAction): Promise<ChatAddress> {
    const { address } = await open(session)
    if (actionsOn(ctx, address).includes(action)) return address
    throw new SquadError('forbidden', `This chat does not take "${action}" from a pane.`)
  }

  async function* overheard(session: string, stream: AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
    const reply = { text: '', reasoning: '' }
    replies.set(session, reply)
    for await (const chunk of stream) {
      if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') {
        reply[chunk.type === 'text-delta' ? 'text' : 'reasoning'] += chunk.text
        changed(session)
      }
      yield chunk
    }
  }

  ctx.on('llm/stream', ({ sessionId, purpose }, next) =>
    sessionId && !purpose ? overheard(sessionId, next()) : next(),
  )
  link.onEvent((id, event) => {
    if (event.type === 'assistant/message' || event.type === 'turn/end') replies.delete(id)
    const chat = chats.get(id)
    if (chat) append(chat.entries, event)
    changed(id)
  })
  ctx.on('agent/status', ({ agent }) => changed(agent.id))
  // Resuming a session repairs its log without an event.
  ctx.on('agent/created', ({ agent }) => void forget(agent.id))
  ctx.on('agent/disposed', ({ agent }) => forget(agent.id))

  return {
    async readChat(session, { after = -1, before = Infinity }) {
      const { address, entries } = await open(session)
      awaited.add(session)
      if (chats.get(session)?.entries !== entries) changed(session)
      const first = entries.findLastIndex(({ seq }) => seq <= after) + 1
      const end = entries.findLastIndex(({ seq }) => seq < before) + 1
      const start = Math.max(first, end - ENTRIES_PER_PAGE)
      const agent = live.agent(session)
      const reply = replies.get(session)
      const inbox = agent ? [...agent.inbox.nextStep, ...agent.inbox.nextTurn] : []
      return {
        entries: entries.slice(start, end),
        has_earlier: start > first,
        running: agent?.status === 'running',
        partial: reply ? { text: shortened(reply.text), reasoning: shortened(reply.reasoning) } : null,
        queued: inbox.filter(isFromPerson).map(({ id, content }) => ({ id, text: shortened(textOf(content)) })),
        actions: actionsOn(ctx, address),
      }
    },
    sendToChat: async (session, message) => prompt(ctx, await addressFor(session, message.mode), message),
    stopChat: async (session) => cancel(ctx, await addressFor(session, 'stop')),
  }
}

const shortened = (text: string) => clip(text, MESSAGE_CHARACTERS)

function append(entries: ChatEntry[], event: SessionEvent): void {
  const entry = entryOf(event)
  if (entry) entries.push(entry)
}

function addressOf(session: string, { meta, events }: StoredSession): ChatAddress {
  if (meta.origin !== 'subagent') return { session }
  const descriptor = events.findLast((event) => event.type === 'subagent/descriptor')
  const continuable = descriptor?.data.mode === 'continuable'
  return { session, subagent: { parent: String(meta.parentSession), continuable } }
}
