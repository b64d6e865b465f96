/** A DSH plugin that measures the process from within: event-loop stalls, memory, and how long tool calls take. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { Context } from '../../src-host/dsh/types.ts'

export const inject = ['webServer']

const BEAT_MS = 2

export interface Reading {
  /** The longest that the event loop went without a turn. */
  stallMs: number
  /** The same by the thread's own processor time, which other programs on the machine do not inflate. */
  stallCpuMs: number
  cpuMs: number
  toolMs: number[]
}

export interface Memory {
  heap: number
  rss: number
}

interface WebServer {
  register(route: { kind: 'exact'; path: string; handler(req: IncomingMessage, res: ServerResponse): void }): () => void
}

export function serveJson(ctx: Context, path: string, answer: () => unknown): void {
  const handler = (_request: IncomingMessage, response: ServerResponse) =>
    void response.setHeader('content-type', 'application/json').end(JSON.stringify(answer() ?? {}))
  ctx.effect(() => (ctx.get('webServer') as WebServer).register({ kind: 'exact', path, handler }))
}

function clocks(): { wall: number; cpu: number } {
  const { user, system } = process.threadCpuUsage()
  return { wall: performance.now(), cpu: (user + system) / 1000 }
}

const blank = (): Reading => ({ stallMs: 0, stallCpuMs: 0, cpuMs: 0, toolMs: [] })

export function apply(ctx: Context): void {
  let reading = blank()
  let last = clocks()
  let timer: NodeJS.Timeout | undefined

  function beat(): void {
    const now = clocks()
    reading.stallMs = Math.max(reading.stallMs, now.wall - last.wall)
    reading.stallCpuMs = Math.max(reading.stallCpuMs, now.cpu - last.cpu)
    reading.cpuMs += now.cpu - last.cpu
    last = now
  }

  serveJson(ctx, '/probe/start', () => {
    reading = blank()
    last = clocks()
    timer = setInterval(beat, BEAT_MS).unref()
  })
  serveJson(ctx, '/probe/stop', () => (clearInterval(timer), beat(), reading))
  serveJson(ctx, '/probe/memory', (): Memory => {
    setFlagsFromString('--expose-gc')
    runInNewContext('gc')()
    const { heapUsed, rss } = process.memoryUsage()
    return { heap: heapUsed, rss }
  })
  ctx.on('tools/execute', async (_call, next) => {
    const start = performance.now()
    const result = await next()
    reading.toolMs.push(performance.now() - start)
    return result
  })
}
