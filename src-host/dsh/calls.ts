import type { Recap } from './host.ts'
import { textOf } from './messages.ts'
import type { SessionEvent } from './types.ts'

// Reading tool calls out of a session's log.

const FILE_WRITERS = ['write', 'edit']
const TARGET_FIELDS = ['command', 'file_path', 'path', 'pattern', 'query', 'url', 'description']

/** The model wrote the arguments, so they may be anything. */
function fieldsOf(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

/** What a call acts on: its command, file or query. */
export function targetOf(json: string): string {
  const fields = fieldsOf(json)
  return TARGET_FIELDS.map((name) => fields[name]).find((value) => typeof value === 'string') ?? ''
}

/** Exactly what a call would do: its command, or else all its arguments. */
export function actionOf(events: readonly SessionEvent[], callId: string | undefined): string {
  const call = events.findLast((event) => event.type === 'tool/call' && event.data.callId === callId)
  if (call?.type !== 'tool/call') return ''
  const { command, workdir } = fieldsOf(call.data.arguments)
  return typeof command === 'string' && workdir === undefined ? command : call.data.arguments
}

export function messagesIn(events: readonly SessionEvent[]): Set<string> {
  return new Set(events.filter((event) => event.type === 'user/message').map((event) => event.data.id))
}

export function recapSince(events: readonly SessionEvent[], messageId: string): Recap {
  const start = events.findLastIndex((event) => event.type === 'user/message' && event.data.id === messageId)
  const recap: Recap = { lastWords: '', files: [], commands: [] }
  for (const event of start < 0 ? [] : events.slice(start)) {
    if (event.type === 'assistant/message')
      recap.lastWords = textOf(event.data.message.content).trim() || recap.lastWords
    if (event.type !== 'tool/call') continue
    const { file_path, command } = fieldsOf(event.data.arguments)
    if (FILE_WRITERS.includes(event.data.name) && typeof file_path === 'string') recap.files.push(file_path)
    if (typeof command === 'string') recap.commands.push(command)
  }
  return { ...recap, files: [...new Set(recap.files)] }
}
