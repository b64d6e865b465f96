/** A scripted model on loopback that speaks DeepSeek's streaming chat-completions protocol. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseRequest, type ModelRequest } from './model-request.ts'
import { httpError, merge, say, type Reply } from './replies.ts'

export type { ModelRequest } from './model-request.ts'
export * from './replies.ts'

/** A list of replies is one step with all their tool calls. */
export type Script = (request: ModelRequest) => Reply | Reply[] | Promise<Reply | Reply[]>

const BYTES_PER_TOKEN = 4

export class ScriptedModel {
  /** Every request but those for a session title, in order of arrival. */
  readonly requests: ModelRequest[] = []
  /** What the script threw. DSH got an HTTP 400 for each. */
  readonly errors: unknown[] = []
  #script: Script = () => say('OK.')
  readonly #cues: { sessionId: string; script: Script; text: string }[] = []
  readonly #server = createServer((incoming, response) => void this.#serve(incoming, response))

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel()
    await once(model.#server.listen(0, '127.0.0.1'), 'listening')
    return model
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** Answers every request from now on. */
  script(script: Script): void {
    this.#script = script
  }

  /** Answers the next request of one session, or its next that brings `text`, in place of the script. */
  cue(sessionId: string, script: Script, text = ''): void {
    this.#cues.push({ sessionId, script, text })
  }

  /** The requests of one worker, by name, or of one session, by id. */
  requestsOf(workerOrSession: string): ModelRequest[] {
    return this.requests.filter(({ worker, sessionId }) => worker === workerOrSession || sessionId === workerOrSession)
  }

  async stop(): Promise<void> {
    this.#server.close()
    this.#server.closeAllConnections()
    await once(this.#server, 'close')
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url !== '/chat/completions') return sendError(response, httpError(404, 'Only chat is scripted'))
    const hangUp = new AbortController()
    response.on('close', () => response.writableEnded || hangUp.abort())
    try {
      const request = parseRequest(incoming.headers, await readText(incoming), hangUp.signal)
      response.on('close', () => (request.endedAt = performance.now()))
      await send(response, request, await this.#replyTo(request))
    } catch (error) {
      if (hangUp.signal.aborted) return
      this.errors.push(error)
      if (response.headersSent) response.destroy()
      else sendError(response, httpError(400, `The script threw: ${String(error)}`))
    }
  }

  async #replyTo(request: ModelRequest): Promise<Reply> {
    const wantsTitle = request.tools.length === 0 && !request.isCompaction
    if (wantsTitle) return say('Scripted chat')
    this.requests.push(request)
    const cued = this.#cues.findIndex(
      ({ sessionId, text }) => sessionId === request.sessionId && request.incoming.includes(text),
    )
    const script = (cued >= 0 && this.#cues.splice(cued, 1)[0]?.script) || this.#script
    return merge([await script(request)].flat())
  }
}

function sendError(response: ServerResponse, { error }: Reply): void {
  response
    .writeHead(error?.status ?? 500, { 'content-type': 'application/json' })
    .end(JSON.stringify(error?.body ?? {}))
}

async function send(response: ServerResponse, request: ModelRequest, reply: Reply): Promise<void> {
  const pause = (ms?: number) => (ms ? sleep(ms, undefined, { signal: request.signal }) : undefined)
  const event = (data: object) => response.write(`data: ${JSON.stringify(data)}\n\n`)
  const { text = '', calls = [] } = reply

  await pause(reply.delayMs)
  if (reply.error) return sendError(response, reply)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const content of reply.wordMs ? text.split(/(?<=\s)/) : [text]) {
    event({ choices: [{ delta: { content } }] })
    await pause(reply.wordMs)
  }
  await reply.holdUntil
  // Ending the socket, unlike destroying it, lets the text written so far arrive.
  if (reply.breaks) return void response.socket?.end()

  const tool_calls = calls.map(({ name, args }, index) => ({
    index,
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }))
  event({
    choices: [{ delta: { tool_calls }, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }],
    usage: wireUsage(request, reply),
  })
  response.end('data: [DONE]\n\n')
}

function wireUsage(request: ModelRequest, { usage, text, calls }: Reply): object | undefined {
  if (usage === null) return undefined
  return {
    prompt_tokens: usage?.prompt ?? Math.ceil(request.bytes / BYTES_PER_TOKEN),
    completion_tokens: usage?.completion ?? Math.ceil(JSON.stringify([text, calls]).length / BYTES_PER_TOKEN),
    prompt_cache_hit_tokens: usage?.cacheHit ?? 0,
  }
}
