/**
 * A DSH plugin that plays the person and the model for the smoke test. DSH's own API and its model protocol differ
 * between versions, so this uses only services that Squad itself relies on.
 */
import { randomUUID } from 'node:crypto'
import type { Context, SessionId, StreamChunk, UserMessage } from '../../src-host/dsh/types.ts'
import { call, merge, report, say, type Reply } from './replies.ts'

export const inject = ['agents', 'webServer']

export const CHAT = 'session-smoke' as SessionId

const tasks = [1, 2, 3].map((id) => ({
  title: `Write file ${id}`,
  assignee: id === 2 ? 'bob' : 'ann',
  write_scopes: [`${id}.txt`],
  checks: [{ command: `cat ${id}.txt` }],
  blocked_by: id === 3 ? [1, 2] : [],
}))

function orchestrate(conversation: string, lastTool: string | undefined): Reply {
  if (lastTool !== 'squad_start')
    return conversation.includes('"name":"squad_start"') ? say('Noted.') : call('squad_start')
  const spawns = ['ann', 'bob'].map((name) => call('squad_spawn', { name }))
  return merge([...spawns, ...tasks.map((task) => call('squad_task_create', { tasks: [task] }))])
}

function work(conversation: string, lastTool: string | undefined): Reply {
  const id = [...conversation.matchAll(/Write file (\d+)/g)].map(([, digits]) => Number(digits))
  const file = `${Math.max(...id)}.txt`
  return lastTool === 'write' ? report(`Wrote ${file}.`) : call('write', { file_path: file, content: 'done' })
}

async function* streamOf({ text, calls = [] }: Reply): AsyncIterable<StreamChunk> {
  const blocks = text
    ? [{ type: 'text', text }]
    : calls.map(({ name, args }) => ({ type: 'tool-call', id: randomUUID(), name, arguments: JSON.stringify(args) }))
  for (const [index, block] of blocks.entries()) {
    yield { type: 'block-start', index, blockType: block.type } as StreamChunk
    yield { type: 'block-end', index, block } as StreamChunk
  }
  yield { type: 'usage', usage: { inputTokens: 100, outputTokens: 10 } }
  yield { type: 'finish', reason: { kind: text ? 'stop' : 'tool-calls' } }
}

async function startChat(ctx: Context, folder: string): Promise<void> {
  const presets = ctx.get('agentPresets')
  // The default preset may be in code mode, and this model calls tools directly.
  const agentPreset = (await presets?.resolve('standard'))?.id
  const { agent } = await ctx.agents.create({
    sessionId: CHAT,
    meta: { cwd: folder, agentPreset },
    agentOptions: ctx.get('agentDefaultModel')?.currentSelection(),
    setup: async (scope) => void (await presets?.mount(scope, agentPreset)),
  })
  const content = [{ type: 'text', text: 'Write three files with a squad.' }]
  agent.followup({ id: randomUUID(), role: 'user', content, source: { kind: 'user' } } as UserMessage)
}

export function apply(ctx: Context): void {
  const lastTools = new Map<string | undefined, string>()
  ctx.on('tools/result', ({ agent, name }) => void lastTools.set(agent?.id, name))

  // Answering here ends the chain, so this must come after every plugin's own listener.
  let stopAnswering = () => {}
  const answerLast = () => {
    stopAnswering()
    stopAnswering = ctx.on('llm/stream', ({ sessionId, purpose, messages }) => {
      if (purpose) return streamOf(say('Smoke test'))
      const reply = (sessionId === CHAT ? orchestrate : work)(JSON.stringify(messages), lastTools.get(sessionId))
      lastTools.delete(sessionId)
      return streamOf(reply)
    })
  }
  ctx.on('agent/created', answerLast)

  const actions: Record<string, (argument: string) => Promise<unknown>> = {
    start: (folder) => startChat(ctx, folder),
    read: (session) => ctx.get('sessionQuery' as string).readSession(session),
  }
  for (const [name, action] of Object.entries(actions)) {
    ctx.effect(() =>
      ctx.webServer.register({
        kind: 'exact',
        path: `/smoke/${name}`,
        handler: ({ url = '' }, response) =>
          action(new URL(url, 'http://localhost').searchParams.get('of') ?? '').then(
            (result) => void response.end(JSON.stringify(result ?? null)),
            (error: Error) => void response.writeHead(500).end(error.stack),
          ),
      }),
    )
  }
}
