import { readLog } from './chat-api.ts'
import type { Agent, Context } from './types.ts'

/** The chat at the top of a subagent's tree, read from the logs of ancestors that need not be in memory. */
export async function readTop(ctx: Context, subagent: Agent): Promise<string> {
  let session = String(subagent.session.header.parentSession)
  for (let depth = subagent.session.header.delegationDepth ?? 1; depth > 1; depth--) {
    const parent = (await readLog(ctx, session))?.meta.parentSession
    if (parent === undefined) break
    session = parent
  }
  return session
}
