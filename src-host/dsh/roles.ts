import { readTop } from './ancestry.ts'
import type { Limits, Tool } from './host.ts'
import { limitingSteps, limitsAt, refusal, trimPrompt } from './limits.ts'
import { isSubagent, type Link } from './live.ts'
import { find } from './services.ts'
import type { Agent, ToolDefinition } from './types.ts'

/** A variable's value is not expanded again, so {{braces}} in a persona stay text. */
export const ROLE_SECTION = { name: 'squad:role', order: 1, text: '{{squad_role}}' }

interface Applied {
  limits: Limits | undefined
  disposers: (() => unknown)[]
}

/** Gives every agent the tools, prompt and limits of its role, however it came into memory. Returns `refreshRole`. */
export function applyRoles(link: Link): (session: string) => void {
  const { ctx, live, listener, safely } = link
  const applied = new Map<Agent, Applied>()
  const undo = (agent: Agent) => {
    for (const dispose of applied.get(agent)?.disposers ?? []) safely(dispose)
    applied.delete(agent)
  }

  function apply(agent: Agent): void {
    const depth = isSubagent(agent) ? (agent.session.header.delegationDepth ?? 1) : 0
    if (depth > 0) live.addSubagent(agent)
    const role = listener.roleOf(live.topOf(agent.id))
    if (depth === 0) live.setRole(agent, role)
    const limits = limitsAt(role, depth, role.tools)
    const state: Applied = { limits, disposers: [] }
    undo(agent)
    applied.set(agent, state)
    const register = (step: () => (() => unknown) | void) => {
      const dispose = applied.get(agent) === state && safely(step)
      if (dispose) state.disposers.push(dispose)
    }

    if (!find(ctx, 'tools') || !find(ctx, 'systemPrompt')) return
    const { tools, systemPrompt } = agent.ctx
    if (limits) limitingSteps(ctx, agent, limits).forEach(register)
    if (depth === 0) for (const tool of role.tools) register(() => tools.register(definitionOf(tool)))
    const prompt = depth === 0 ? role.prompt : limits?.prompt && (() => limits.prompt)
    if (!prompt) return
    register(() => systemPrompt.variable('squad_role', () => safely(prompt) ?? ''))
    register(() => systemPrompt.section(ROLE_SECTION))
    // If this fails, so will the agent's next request, and DSH shows why.
    void joinCompletePrompt(agent).then(register, () => {})
  }

  function refreshRole(session: string): void {
    const agent = live.agent(session)
    for (const affected of [...(agent ? [agent] : []), ...live.subagentsOf(session)]) apply(affected)
  }

  /** Only later versions wake a subagent without its parent, and those wait for the promise. */
  function adopt(agent: Agent): Promise<void> | undefined {
    if (!live.isStray(agent)) return void safely(() => apply(agent))
    return readTop(ctx, agent).then((top) => {
      if (live.agent(agent.id) !== agent) return
      live.addSubagent(agent, top)
      safely(() => apply(agent))
    })
  }

  // If the ancestors can't be read, DSH drops the subagent, which would otherwise run with no limits.
  ctx.on('agent/created', ({ agent }) => adopt(agent))
  link.onEvent((id, { type }) => {
    // The session can't take another event while it is telling of this one.
    if (type === 'agent-preset/selected') queueMicrotask(() => safely(() => refreshRole(id)))
  })
  ctx.on('agent/disposed', ({ agent }) => {
    applied.delete(agent)
    live.forget(agent)
  })
  // What is registered on an agent outlives the plugin.
  ctx.effect(() => () => [...applied.keys()].forEach(undo))
  for (const agent of find(ctx, 'agents')?.list() ?? []) adopt(agent)?.catch(link.log)
  enforceLimits(link, (agent) => applied.get(agent)?.limits)
  return refreshRole
}

/** A preset can declare one section to be the whole prompt, which hides the role. The step adds the role to that one. */
async function joinCompletePrompt(agent: Agent): Promise<() => (() => unknown) | void> {
  const { systemPrompt } = agent.ctx
  const { sections } = await systemPrompt.assemble({ agent, scope: agent })
  const [whole] = sections
  if (!whole || sections.some(({ name }) => name === ROLE_SECTION.name)) return () => {}
  const text = `${whole.text}\n\n${ROLE_SECTION.text}`
  return () => systemPrompt.section({ name: whole.name, order: 0, complete: true, text })
}

/** A mask covers neither tools that arrive later, nor those registered on the agent itself. */
function enforceLimits({ ctx, live, safely }: Link, limitsOf: (agent: Agent) => Limits | undefined): void {
  ctx.inject(['tools'], (scope) => {
    find(scope, 'tools')?.guard(({ agent, name, arguments: args }) => {
      const limits = agent && limitsOf(agent)
      return limits && refusal(ctx, agent, limits, name, args)
    })
  })
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const limits = agent && limitsOf(agent)
    if (!limits) return assembly
    // DSH would name the model that the session was opened with.
    const model = safely(() => live.member(agent.id)?.role.model?.())
    return { ...trimPrompt(assembly, limits), variables: { ...assembly.variables, ...model } }
  })
}

const definitions = new WeakMap<Tool, ToolDefinition>()

/** Later versions refuse a call unless its definition is the very object that the step began with. */
function definitionOf(tool: Tool): ToolDefinition {
  const definition = definitions.get(tool) ?? toDefinition(tool)
  definitions.set(tool, definition)
  return definition
}

function toDefinition({ name, description, parameters, exclusive, run }: Tool): ToolDefinition {
  return {
    name,
    description,
    parameters,
    output: { schema: { type: 'string' }, render: (_args, value) => [{ type: 'text', text: String(value) }] },
    isConcurrencySafe: () => !exclusive,
    execute: (args, exec) =>
      run(args, { session: String(exec.agent?.id), signal: exec.signal, endTurn: () => exec.concludeTurn() }),
  }
}
