/** What a script sees of one chat-completions request. */
import type { IncomingHttpHeaders } from 'node:http'

export interface WireMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | { type: string; text?: string }[]
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

interface WireBody {
  model: string
  messages: WireMessage[]
  tools?: { function: { name: string } }[]
}

export interface ToolResult {
  name: string
  text: string
  isError: boolean
}

export interface ModelRequest {
  sessionId: string
  model: string
  system: string
  /** Names of the tools on offer. */
  tools: string[]
  messages: WireMessage[]
  /** The body as sent, and its size. */
  body: string
  bytes: number
  /** All user-role and tool text since the last assistant message. */
  incoming: string
  /** Results of the calls in the last assistant message. */
  toolResults: ToolResult[]
  isCompaction: boolean
  /** Aborts when DSH hangs up before the reply is complete. */
  signal: AbortSignal
  /** The caller's name, if it is a worker. */
  worker: string | undefined
  /** The task that the session was last prompted with. */
  task: { id: number; title: string } | undefined
  /** Readings of `performance.now()`. */
  startedAt: number
  endedAt: number | undefined
}

export function textOf({ content }: WireMessage): string {
  return typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('')
}

/** Every tool result in `messages`, named after the call it answers. */
export function toolResultsIn(messages: WireMessage[]): ToolResult[] {
  const names = new Map(messages.flatMap((m) => m.tool_calls ?? []).map((call) => [call.id, call.function.name]))
  return messages
    .filter((message) => message.role === 'tool')
    .map((message) => {
      const text = textOf(message)
      return { name: names.get(message.tool_call_id ?? '') ?? '', text, isError: text.startsWith('Error:') }
    })
}

export function taskIn(message: WireMessage): ModelRequest['task'] {
  const match = message.role === 'user' ? /^Task #(\d+): (.*)$/m.exec(textOf(message)) : null
  return match ? { id: Number(match[1]), title: match[2] ?? '' } : undefined
}

export function parseRequest(headers: IncomingHttpHeaders, body: string, signal: AbortSignal): ModelRequest {
  const { model, messages, tools = [] } = JSON.parse(body) as WireBody
  const system = messages
    .filter((message) => message.role === 'system')
    .map(textOf)
    .join('\n')
  const lastReply = messages.findLastIndex((message) => message.role === 'assistant')
  const unanswered = messages.slice(lastReply + 1).filter((message) => message.role !== 'system')
  return {
    sessionId: String(headers['x-deepseek-harness-session-id'] ?? ''),
    model,
    system,
    tools: tools.map((tool) => tool.function.name),
    messages,
    body,
    bytes: Buffer.byteLength(body),
    incoming: unanswered.map(textOf).join('\n'),
    toolResults: toolResultsIn(messages.slice(Math.max(lastReply, 0))),
    isCompaction: headers['x-deepseek-harness-compact'] === '1',
    signal,
    worker: /You are the worker "([^"]+)"/.exec(system)?.[1],
    task: messages.map(taskIn).findLast((task) => task !== undefined),
    startedAt: performance.now(),
    endedAt: undefined,
  }
}
