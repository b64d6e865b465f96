import { directToolsIn } from './code-mode.ts'
import { inPresetScope } from './forks.ts'
import type { Host, PreviewRequest } from './host.ts'
import { limitsAt, trimPrompt } from './limits.ts'
import type { Link } from './live.ts'
import { ROLE_SECTION } from './roles.ts'
import { find, need } from './services.ts'
import type { Context, PromptAssembly } from './types.ts'

/** Code mode's sections, which are empty for a worker. */
const CODE_SECTIONS = ['tools:code-only', 'tools:ptc-only', 'tools:sdk']
const PERSONA_SECTIONS = ['deployment:persona', 'deployment:persona-prefix']

export function previewRequests({ ctx, live }: Link): Pick<Host, 'preview'> {
  return {
    async preview(request) {
      const agent = request.session === undefined ? undefined : live.agent(request.session)
      const { sections, variables, tools } = agent
        ? await agent.ctx.systemPrompt.assemble({ agent, scope: agent })
        : await assembleWithoutSession(ctx, request)
      const expand = (text: string) => text.replace(/\{\{(\w+)\}\}/g, (all, name: string) => variables[name] ?? all)
      const texts = sections.map(({ text }) => expand(text))
      return { system: texts.filter(Boolean).join('\n\n'), tools }
    },
  }
}

async function assembleWithoutSession(ctx: Context, request: PreviewRequest): Promise<PromptAssembly> {
  const { role, preset, folder, provider, model } = request
  const { assembly, presetTools } = await inPresetScope(
    find(ctx, 'agentPresets'),
    preset ?? undefined,
    async (scope) => ({
      assembly: await need(ctx, 'systemPrompt').assemble(scope && { scope }),
      presetTools: await directToolsIn(ctx, scope),
    }),
  )
  const sections = assembly.sections.filter(({ name }) => !CODE_SECTIONS.includes(name))
  sections.splice(sections.findIndex(({ name }) => PERSONA_SECTIONS.includes(name)) + 1, 0, ROLE_SECTION)
  const named = [...presetTools, ...role.tools].map(
    ({ name, description, parameters }) => [name, { name, description, parameters }] as const,
  )
  const tools = [...new Map(named).values()].toSorted((a, b) => (a.name < b.name ? -1 : 1))
  const variables = { ...assembly.variables, cwd: folder, provider, model, squad_role: role.prompt }
  const whole = { ...assembly, sections, tools, variables }
  const limits = limitsAt(role, 0, role.tools)
  return limits ? trimPrompt(whole, limits) : whole
}
