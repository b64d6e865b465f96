import { actionOf } from './calls.ts'
import { logOf } from './forks.ts'
import type { Link } from './live.ts'
import type { ToolExecutionResult } from './types.ts'

/** Shows the listener what DSH would otherwise ask only in a member's own chat. */
export function shareRequestsToPerson({ ctx, live, listener }: Link): void {
  ctx.on(
    'approval/request',
    async (request, next) => {
      const { agent, toolName, callId, reason = '', signal } = request
      if (!live.member(agent.id)) return next()
      const action = actionOf(logOf(agent.session), callId)
      const allowed = await listener.permission(
        { session: agent.id, tool: toolName, action, reason, signal },
        async (ended) => {
          // DSH's own prompt comes down when the request's signal aborts.
          Object.assign(request, { signal: ended })
          const outcome = await next()
          return outcome === 'allowed-once' || outcome === 'rejected' ? outcome === 'allowed-once' : undefined
        },
      )
      if (allowed === undefined) return 'cancelled'
      return allowed ? 'allowed-once' : 'rejected'
    },
    { prepend: true },
  )

  ctx.on('tools/execute', async (exec, next) => {
    const member = exec.name === 'ask_user_question' && exec.agent ? live.member(exec.agent.id) : undefined
    if (!member || member.role.tools.some(({ name }) => name === exec.name)) return next()
    const { signal } = exec
    let native: Promise<ToolExecutionResult> | undefined
    const request = { session: member.agent.id, arguments: exec.arguments, signal }
    const answers = await listener
      .questions(request, (ended) => {
        exec.signal = ended
        return (native = next())
      })
      .catch(() => undefined)
    const nativeResult = await native
    exec.signal = signal
    if (!answers) return nativeResult ?? next()
    const { questions } = exec.arguments as { questions: { id?: string }[] }
    const value = {
      answers: answers.map((custom, index) => ({
        id: questions[index]?.id ?? '',
        selected: [],
        ...(custom && { custom }),
      })),
    }
    return { isError: false, content: [], value }
  })
}
