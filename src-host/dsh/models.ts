import { modelSelectorOf, type ModelChoice } from './forks.ts'
import type { Link } from './live.ts'
import type { Agent } from './types.ts'

/** Keeps a worker on the model of its role. Opening its chat would otherwise give it the default model. */
export function pinModels({ ctx, live, safely }: Link): void {
  const selectAhead = (agent: Agent | undefined) =>
    void safely(() => {
      const selector = agent && modelSelectorOf(agent)
      const own = selector && live.member(agent.id)?.role.model?.()
      if (!own) return
      // Until a choice is selected it is only a default. Selecting it again keeps its reasoning effort, and costs nothing.
      const current = selector.current()
      selector.select(current && isSame(own, current) ? current : own)
    })
  // A step follows either the start of a run or a tool's result.
  ctx.on('agent/status', ({ agent, status }) => selectAhead(status === 'running' ? agent : undefined))
  ctx.on('tools/result', ({ agent }) => selectAhead(agent))

  ctx.on(
    'agent/request',
    async ({ agent }, next) => {
      const config = await next()
      if (modelSelectorOf(agent)) return config
      // A subagent inherits the model that its worker was opened with, which may have been changed since.
      const owner = live.owner(agent.id)
      const follows = owner?.agent.options.model === agent.options.model
      const own = safely(() => (follows ? owner?.role.model?.() : undefined))
      return !own || isSame(own, config) ? config : own
    },
    { prepend: true },
  )
}

const isSame = (a: ModelChoice, b: ModelChoice) => a.provider === b.provider && a.model === b.model
