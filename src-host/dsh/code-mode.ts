import { inPresetScope, toolsIn, type Scope, type ToolSchema } from './forks.ts'
import { PermanentError, type Tool } from './host.ts'
import { find, need } from './services.ts'
import type { Agent, Context } from './types.ts'

// In code mode a model sees one tool, and calls the others from a program. Workers call theirs directly.

interface ToolSource {
  get(name: string, scope?: Scope): ToolSchema | undefined
  getAll(scope?: Scope): readonly ToolSchema[]
}

/** A root decides what a scope's model is offered, out of the registrations that DSH hands to its `include`. */
interface Root extends ToolSource {
  include(source: ToolSource): () => void
}

interface Tools {
  presentAs?(mode: 'native'): () => void
  setRoot?(root: Root): unknown
  getRegistration?(name: string, scope: Scope): ToolSchema | undefined
}

/** DSH's own preset with the usual tools, called directly. */
const DIRECT_PRESET = 'standard'

const isCodeMode = (tools: readonly ToolSchema[]) => tools.some(({ name }) => name === 'run_code')

/** Takes the agent out of code mode, where this DSH allows it. Returns how to undo that, if it can be undone. */
export function callDirectly(agent: Agent): (() => void) | undefined {
  const tools: Tools = agent.ctx.tools
  if (tools.presentAs) return tools.presentAs('native')
  // Any other root may hold a list of allowed tools, which replacing it would lift.
  // A scope whose root is taken away has no tools at all, so this one stays for as long as the agent does.
  if (isCodeMode(toolsIn(agent.ctx.tools, agent))) tools.setRoot?.(directRoot())
  return undefined
}

function directRoot(): Root {
  let registrations: ToolSource | undefined
  return {
    include(source) {
      registrations = source
      return () => void (registrations = undefined)
    },
    get: (name, scope) => registrations?.get(name, scope),
    getAll: (scope) => registrations?.getAll(scope) ?? [],
  }
}

/** Refuses a worker that could not call its own tools, and so could never report. */
export async function refuseToolless(agent: Agent, ownTools: Tool[]): Promise<void> {
  const { tools, systemPrompt } = agent.ctx
  if ((tools as Tools).presentAs) return
  const remedy = `Close the worker, and add it again with another preset, such as "${DIRECT_PRESET}".`
  if (isCodeMode((await systemPrompt.assemble({ agent, scope: agent })).tools))
    throw new PermanentError(`Its DSH preset offers tools only through run_code, which workers may not use. ${remedy}`)
  const offered = new Set(toolsIn(tools, agent).map(({ name }) => name))
  if (!ownTools.every(({ name }) => offered.has(name)))
    throw new PermanentError(`Its DSH preset does not allow Squad's tools, so it could not report. ${remedy}`)
}

/** What a preset's scope gives a worker, before its role takes any away. */
export async function directToolsIn(ctx: Context, scope: Scope): Promise<readonly ToolSchema[]> {
  const registry = need(ctx, 'tools')
  const tools: Tools = registry
  const offered = toolsIn(registry, scope)
  if (!tools.setRoot || !isCodeMode(offered)) return offered
  // The tools behind a program can't be listed, so their names come from another preset.
  const usual = await inPresetScope(find(ctx, 'agentPresets'), DIRECT_PRESET, (other) =>
    toolsIn(registry, other),
  ).catch(() => toolsIn(registry, undefined))
  return tools.getRegistration ? usual.flatMap(({ name }) => tools.getRegistration?.(name, scope) ?? []) : usual
}
