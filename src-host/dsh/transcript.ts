import type { ChatEntry } from '../contract/chats.ts'
import { clip } from '../engine/text.ts'
import { targetOf } from './calls.ts'
import { isFromPerson, textOf } from './messages.ts'
import type { ContentBlock, SessionEvent, TurnEndReason, UserMessage } from './types.ts'

// A session's log as a person reads it. Longer text stays in DSH's own chat.

export const MESSAGE_CHARACTERS = 50_000
const DETAIL_CHARACTERS = 8_000
const LINE_CHARACTERS = 200

/** Context that DSH adds for the model's sake. */
const BACKGROUND_FORMS: unknown[] = ['instructions', 'catalog', 'snapshot']

export function entryOf(event: SessionEvent): ChatEntry | undefined {
  const { seq } = event
  // Compaction and pruning rewrite what the model reads, not what was said.
  if ('surfaceOp' in event && typeof event.surfaceOp === 'object') return undefined
  switch (event.type) {
    case 'user/message':
      return incoming(seq, event.data)
    case 'assistant/message': {
      const { content } = event.data.message
      const text = clip(textOf(content).trim(), MESSAGE_CHARACTERS)
      const reasoning = clip(reasoningOf(content).trim(), DETAIL_CHARACTERS)
      return text || reasoning ? { seq, kind: 'reply', text, reasoning } : undefined
    }
    case 'tool/call': {
      const { callId: id, name: tool, arguments: json } = event.data
      const target = clip(targetOf(json), LINE_CHARACTERS)
      return { seq, kind: 'call', id, tool, target, arguments: clip(json, DETAIL_CHARACTERS) }
    }
    case 'tool/result':
      return result(seq, event.data.message)
    case 'turn/end':
      return ending(seq, event.data.reason)
    default:
      return undefined
  }
}

const reasoningOf = (content: readonly ContentBlock[]) =>
  content.map((block) => (block.type === 'reasoning' ? block.text : '')).join('')

function incoming(seq: number, message: UserMessage): ChatEntry | undefined {
  const text = clip(textOf(message.content), MESSAGE_CHARACTERS)
  if (isFromPerson(message))
    return { seq, kind: 'person', text, images: message.content.filter(({ type }) => type === 'image').length }
  const { form, summary } = message.source as { form?: string; summary?: string }
  if (!text || BACKGROUND_FORMS.includes(form)) return undefined
  return { seq, kind: 'notice', summary: clip(summary ?? text, LINE_CHARACTERS), text }
}

function result(seq: number, message: SessionEvent<'tool/result'>['data']['message']): ChatEntry {
  // Where the result is not wrapped in a block of its own, the message is the result.
  const wrapped: object | undefined = message.content.find((block) => String(block.type) === 'tool-result')
  const { content, isError = false } = (wrapped ?? message) as { content: readonly ContentBlock[]; isError?: boolean }
  const text = clip(textOf(content), DETAIL_CHARACTERS)
  return { seq, kind: 'result', id: message.source.callId, text, failed: isError }
}

function ending(seq: number, reason: TurnEndReason): ChatEntry | undefined {
  if (reason.kind === 'error')
    return { seq, kind: 'end', how: 'error', text: clip(reason.error.message, DETAIL_CHARACTERS) }
  if (reason.kind === 'aborted') return { seq, kind: 'end', how: 'stopped', text: '' }
  return reason.kind === 'interrupted' ? { seq, kind: 'end', how: 'interrupted', text: '' } : undefined
}
