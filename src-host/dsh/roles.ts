import type { Role, Tool } from './host.ts'
import { isSubagent, type Link } from './live.ts'
import type { Agent, ToolDefinition } from './types.ts'

/** DSH gives these to a subagent itself, for handing back its result, and no mask can name them. */
const SUBAGENT_OWN = ['report', 'structured_output']
/** Sections that only make sense with the person at DSH's page. The first also shows the page's URL. */
const PERSON_SECTIONS = ['app:web-surface', 'harness:source']
/** The tool that a prompt section explains, where their names differ. */
const SECTION_TOOLS: Record<string, string> = { goal: 'create_goal', jobs: 'job_output' }

function admits({ mask, tools }: Role, name: string): boolean {
  if (!mask || SUBAGENT_OWN.includes(name) || tools.some((tool) => tool.name === name)) return true
  return 'allow' in mask ? mask.allow.includes(name) : !mask.deny.includes(name)
}

/** Gives every agent the tools, prompt and mask of its role, however it came into memory. Returns `refreshRole`. */
export function applyRoles(link: Link): (session: string) => void {
  const { ctx, live, listener, safely } = link
  const applied = new Map<Agent, (() => unknown)[]>()
  const undo = (agent: Agent) => {
    for (const dispose of applied.get(agent) ?? []) safely(dispose)
    applied.delete(agent)
  }
  const apply = (agent: Agent) => {
    undo(agent)
    if (isSubagent(agent)) live.addSubagent(agent)
    const role = listener.roleOf(live.topOf(agent.id))
    if (!isSubagent(agent)) live.setRole(agent, role)
    applied.set(
      agent,
      registrations(link, agent, role).flatMap((register) => safely(register) ?? []),
    )
  }

  ctx.on('agent/created', ({ agent }) => void safely(() => apply(agent)))
  ctx.on('agent/disposed', ({ agent }) => {
    applied.delete(agent)
    live.forget(agent)
  })
  // What is registered on an agent outlives the plugin.
  ctx.effect(() => () => [...applied.keys()].forEach(undo))
  for (const agent of ctx.get('agents')?.list() ?? []) safely(() => apply(agent))
  enforceMasks(link)

  return (session) => {
    const agent = live.agent(session)
    for (const affected of [...(agent ? [agent] : []), ...live.subagentsOf(session)]) apply(affected)
  }
}

function registrations({ safely }: Link, agent: Agent, role: Role): (() => () => unknown)[] {
  const { tools, systemPrompt } = agent.ctx
  const { mask, prompt } = role
  const steps: (() => () => unknown)[] = []
  if (mask) {
    // A name that this DSH lacks would throw.
    const names = tools.schemas(agent).map(({ name }) => name)
    const present = (wanted: readonly string[]) => names.filter((name) => wanted.includes(name))
    steps.push(() => tools.restrict('allow' in mask ? { allow: present(mask.allow) } : { deny: present(mask.deny) }))
  }
  if (isSubagent(agent)) return steps
  steps.push(...role.tools.map((tool) => () => tools.register(toDefinition(tool))))
  if (prompt) {
    // A variable's value is not expanded again, so {{braces}} in a persona stay text.
    steps.push(() => systemPrompt.variable('squad_role', () => safely(prompt) ?? ''))
    steps.push(() => systemPrompt.section({ name: 'squad:role', order: 1, text: '{{squad_role}}' }))
  }
  return steps
}

/** A mask does not cover tools registered on the agent itself, nor the prompt text about hidden tools. */
function enforceMasks({ ctx, live }: Link): void {
  ctx.inject(['tools'], (scope) => {
    scope.tools.guard(({ agent, name }) => {
      const role = live.owner(agent?.id)?.role
      return !role || admits(role, name)
        ? undefined
        : `Your role in the squad does not include the tool ${name}. Do without it, or say in your report what is needed.`
    })
  })
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const role = live.owner(agent?.id)?.role
    if (!role?.mask) return assembly
    const isUseful = (section: string) => {
      const [, subject] = /^tool:(.+)/.exec(section) ?? []
      return subject ? admits(role, SECTION_TOOLS[subject] ?? subject) : !PERSON_SECTIONS.includes(section)
    }
    return {
      ...assembly,
      sections: assembly.sections.filter(({ name }) => isUseful(name)),
      ...(assembly.tools && { tools: assembly.tools.filter(({ name }) => admits(role, name)) }),
    }
  })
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
