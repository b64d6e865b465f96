/** From 0.2.2, a message wakes a subagent without waking the subagents above it. */
import { randomUUID } from 'node:crypto'
import type { Context, SessionId } from '../../src-host/dsh/types.ts'
import type { Era } from './eras.ts'
import { serveAction } from './routes.ts'

/** What Squad's listener returned for the latest agent. Later versions wait for it. */
let creation: unknown

async function createChild(ctx: Context, parentSession: SessionId, delegationDepth: number) {
  const handle = await ctx.get('agents')?.create({
    sessionId: randomUUID() as SessionId,
    meta: { cwd: process.cwd(), origin: 'subagent', parentSession, delegationDepth },
    setup: async (scope) => void (await ctx.get('agentPresets')?.mount(scope, 'standard')),
  })
  if (!handle) throw new Error('There is no agents service.')
  await creation
  return handle
}

export const withLoneSubagents: Era = {
  listeners: { 'agent/created': (listener, payload: unknown) => (creation = listener(payload)) },
  install(ctx) {
    // Answers with the tools of a subagent two levels below the session, whose own parent has been unloaded.
    serveAction(ctx, 'lone-subagent', async (session) => {
      const parent = await createChild(ctx, session as SessionId, 1)
      await ctx.get('sessions')?.flush(parent.agent.session)
      await parent.dispose()
      const lone = await createChild(ctx, parent.agent.id, 2)
      const tools = lone.agent.ctx.tools.schemas(lone.agent).map(({ name }) => name)
      await lone.dispose()
      return tools
    })
  },
}
