import { callDirectly } from './code-mode.ts'
import { toolsIn } from './forks.ts'
import type { Limits, Role } from './host.ts'
import { isSubagent } from './live.ts'
import { find, need } from './services.ts'
import type { Agent, Context, PromptAssembly } from './types.ts'

/** DSH gives these to a subagent itself, for handing back its result. */
const SUBAGENT_OWN = ['report', 'structured_output']
/** Prompt parts that only make sense with the person at DSH's page. The first also shows the page's URL. */
const PERSON_SECTIONS = [
  'app:web-surface',
  'harness:source',
  'context:file-reference',
  'ui:deliverable-file-references',
  'computer-use:dsh-cua',
]
/** The tool that a prompt section explains, where their names differ. */
const SECTION_TOOLS: Record<string, string> = {
  schedule: 'schedule_create',
  goal: 'create_goal',
  jobs: 'job_output',
  cordis: 'cordis_run',
}

/** The role's limits at one depth, with room for the tools that an agent there needs to hand back its work. */
export function limitsAt(role: Pick<Role, 'limits'>, depth: number, ownTools: { name: string }[]): Limits | undefined {
  const limits = role.limits?.(depth)
  const own = depth === 0 ? ownTools.map(({ name }) => name) : SUBAGENT_OWN
  return limits && { ...limits, keeps: (tool) => own.includes(tool) || limits.keeps(tool) }
}

/** Each step returns how to undo it. */
export function limitingSteps(ctx: Context, agent: Agent, limits: Limits): (() => (() => unknown) | void)[] {
  const { tools } = agent.ctx
  const hide = (names: string[]): (() => void)[] => {
    try {
      return names.length > 0 ? [tools.restrict({ deny: names })] : []
    } catch {
      // DSH can't mask a tool that was registered on the agent itself. The guard and `trimPrompt` cover those.
      return names.length > 1 ? names.flatMap((name) => hide([name])) : []
    }
  }
  const hideUnkept = () => {
    const undoers = hide(toolsIn(tools, agent).flatMap(({ name }) => (limits.keeps(name) ? [] : name)))
    return () => undoers.forEach((undo) => undo())
  }
  return [
    () => (limits.access === 'read-only' ? lowerPermission(ctx, agent) : undefined),
    // Early versions run code mode's program inside DSH, where no sandbox applies. Later ones list no tool behind it.
    () => (limits.access ? callDirectly(agent) : undefined),
    hideUnkept,
  ]
}

function lowerPermission(ctx: Context, agent: Agent): void {
  const { session } = agent
  if (find(ctx, 'sandboxPolicy')?.resolve({ session }).mode === 'read-only') return
  // A permission preset would also let the subagent ask for approvals, which DSH has switched off for it.
  if (isSubagent(agent)) session.append('sandbox/mode', { mode: 'read-only' })
  else need(ctx, 'permissionPresets').set(session, 'read-only')
}

/** Why the agent may not make the call. */
export function refusal(ctx: Context, agent: Agent, limits: Limits, tool: string, args: unknown): string | undefined {
  if (!limits.keeps(tool))
    return `Your role in the squad does not include the tool ${tool}. Do without it, or say in your report what is needed.`
  if (!limits.access || !changesFiles(tool, args)) return undefined
  if (limits.access === 'read-only')
    return 'You are read-only, so you can only view files. Say in your report what should change.'
  // A preset can bring a file system of its own that ignores the sandbox, as DSH's minimal preset does.
  const files = find(ctx, 'agentPresets')?.serviceFor(agent, 'fs' as never) as { sandboxMode?: string } | undefined
  return files && files.sandboxMode === undefined
    ? `In this preset ${tool} is not confined to your folder, so it can't change files for you. Use the shell for that.`
    : undefined
}

function changesFiles(tool: string, args: unknown): boolean {
  if (tool === 'str_replace_editor') return (args as { command?: unknown } | null)?.command !== 'view'
  return tool === 'write' || tool === 'edit' || tool === 'apply_patch'
}

/** Drops hidden tools, those that arrived after the mask too, and the prompt text about them. */
export function trimPrompt(assembly: PromptAssembly, limits: Limits): PromptAssembly {
  const suitsRole = (part: string) => !limits.access || !PERSON_SECTIONS.includes(part)
  const isUseful = (section: string) => {
    const [, subject] = /^tool:(.+)/.exec(section) ?? []
    if (subject) return limits.keeps(SECTION_TOOLS[subject] ?? subject)
    return suitsRole(section)
  }
  return {
    ...assembly,
    sections: assembly.sections.filter(({ name }) => isUseful(name)),
    // Later versions give the page's URL here.
    contexts: assembly.contexts.filter(({ name }) => suitsRole(name)),
    // Later versions show no tools here.
    ...(assembly.tools && { tools: assembly.tools.filter(({ name }) => limits.keeps(name)) }),
  }
}
