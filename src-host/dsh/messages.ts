import { randomUUID } from 'node:crypto'
import { isSourceOf, sourceOf } from './forks.ts'
import type { Message } from './host.ts'
import type { ContentBlock, Session, SessionEvent, UserMessage } from './types.ts'

const PLUGIN = 'squad'
const ASIDE = 'aside-'

export function toUserMessage(session: Session, { id, text, summary }: Message): UserMessage {
  return {
    id,
    role: 'user',
    content: [{ type: 'text', text }],
    source: { ...sourceOf(session, PLUGIN), form: 'notice', summary },
  } as unknown as UserMessage
}

/** A remark within a turn, which the outbox does not track. */
export function toAside(session: Session, text: string): UserMessage {
  return toUserMessage(session, { id: `${ASIDE}${randomUUID()}`, text, summary: text.slice(0, 120) })
}

/** Whether the outbox sent the message. */
export function isFromSquad({ id, source }: UserMessage): boolean {
  return isSourceOf(source, PLUGIN) && !id.startsWith(ASIDE)
}

/** Later versions can share a chat, and name a sender who is not its owner. A guest lacks the person's authority. */
export function isFromPerson({ source }: UserMessage): boolean {
  return source.kind === 'user' && !('principal' in source)
}

/** DSH's page sends its time zone with each prompt. */
export function lastTimeZone(events: readonly SessionEvent[]): string | undefined {
  const zoneOf = (event?: SessionEvent) =>
    event?.type === 'user/message' ? (event.data.source as { clientTimeZone?: string }).clientTimeZone : undefined
  return zoneOf(events.findLast(zoneOf))
}

export function textOf(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
}
