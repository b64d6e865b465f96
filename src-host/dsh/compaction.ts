import { logOf } from './forks.ts'
import type { Host } from './host.ts'
import type { Link } from './live.ts'
import { need } from './services.ts'

/** Shrinks what a session's model reads, and says what is left of it. */
export function compactSessions({ ctx, live }: Link): Pick<Host, 'compact' | 'messagesInContext'> {
  const unloading = new AbortController()
  ctx.effect(() => () => unloading.abort())
  return {
    async compact(session) {
      const agent = live.agent(session)
      if (!agent) throw new Error('The session was unloaded.')
      // A preset keeps its compaction service to itself, so its command is the only way in.
      const execution = await need(ctx, 'commands').execute(agent, '/compact', [], unloading.signal)
      if (!execution) return { state: 'unsupported' }
      const { result } = execution
      if (result.kind === 'error') return { state: 'failed', error: result.text }
      return { state: result.sourceEventSeq === undefined ? 'needless' : 'done' }
    },
    messagesInContext(id) {
      const session = live.agent(id)?.session
      if (!session) return []
      const events = logOf(session)
      return session.surface.nodes.flatMap((seq) => {
        const event = events[seq]
        return event?.type === 'user/message' ? [event.data.id] : []
      })
    },
  }
}
