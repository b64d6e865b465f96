import type { Health, HostService, Problem } from '../contract/squad.ts'
import { PermanentError } from './host.ts'
import { lackedBy, lackedByAgent, lackedMinor } from './methods.ts'
import type { Agent, Context } from './types.ts'

/** Squad injects none of these, because an unmet injection would stop DSH from booting. */
const SERVICES = {
  agents: 'no worker can run',
  sessions: 'no worker can run',
  tools: 'chats get no Squad tools',
  systemPrompt: 'no worker can run',
  sessionPersistence: 'no worker can run',
  permissionPresets: 'no worker can run, as none could be confined',
  sandboxPolicy: "workers are read-only, as the orchestrator's access is unknown",
  agentDefaultModel: 'a worker with no model named gets the first one listed',
  llm: 'only the default model can be chosen',
  agentPresets: "workers get the profile's own tools",
  workspaceRegistry: "workers are missing from DSH's sidebar",
  sessionTitle: "workers' chats have no titles",
  jobs: "a worker's background jobs are neither awaited nor stopped",
  goals: "DSH's own goals are not held back while workers run",
  shell: 'no check can run',
  commands: 'there is no /squad command',
  sessionController: 'panes can show chats but not write to them',
} as const satisfies Record<HostService, string>

type ServiceName = keyof typeof SERVICES

/** The services found to have all their methods. Looking takes time, and every task asks several times. */
const found = new WeakMap<Context, Map<string, unknown>>()

/** Has `find` remember each service until one comes or goes. */
export function rememberServices(ctx: Context): void {
  const services = new Map<string, unknown>()
  ctx.on('internal/service', (name) => void services.delete(name))
  ctx.effect(() => (found.set(ctx, services), () => void found.delete(ctx)))
}

/** The service, if this DSH has it with every method that Squad can't do without. */
export function find<Name extends ServiceName & keyof Context>(ctx: Context, name: Name): Context[Name] | undefined {
  const services = found.get(ctx)
  if (services?.has(name)) return services.get(name) as Context[Name]
  const service = ctx.get(name) as Context[Name] | undefined
  if (!service || lackedBy(ctx, name).length > 0) return undefined
  services?.set(name, service)
  return service
}

export function need<Name extends ServiceName & keyof Context>(ctx: Context, name: Name): Context[Name] {
  const service = find(ctx, name)
  if (!service) throw new PermanentError(problemWith(ctx, name)?.message)
  return service
}

/** Throws unless Squad can drive the agent, and hold it to a role. */
export function needToDrive(ctx: Context, agent: Agent): void {
  for (const name of ['sessions', 'tools', 'systemPrompt'] as const) need(ctx, name)
  const problem = problemWithAgent(agent)
  if (problem) throw new PermanentError(problem.message)
}

function missingMethods(calls: string[], loss: string): Problem | undefined {
  const subject = calls.join(', ')
  return subject ? { code: 'missing_method', subject, message: `This DSH has no ${subject}, so ${loss}.` } : undefined
}

function problemWith(ctx: Context, name: ServiceName): Problem | undefined {
  if (ctx.get(name)) return missingMethods(lackedBy(ctx, name), SERVICES[name])
  // The chat API had another name at first.
  if (name === 'sessionController' && ctx.get('apiProxy')) return undefined
  return { code: 'missing_service', subject: name, message: `This DSH has no "${name}" service, so ${SERVICES[name]}.` }
}

const problemWithAgent = (agent: Agent) => missingMethods(lackedByAgent(agent), 'no worker can run')

export function missingServices(ctx: Context): Health['problems'] {
  const [anyAgent] = find(ctx, 'agents')?.list() ?? []
  return [
    ...(Object.keys(SERVICES) as ServiceName[]).map((name) => problemWith(ctx, name)),
    ...lackedMinor(ctx).map(({ call, loss }) => missingMethods([call], loss)),
    anyAgent && problemWithAgent(anyAgent),
  ].filter((problem) => problem !== undefined)
}

export function dataFolder(ctx: Context): string {
  const inHome = ctx.get('dshHomePath') as ((name: string) => string) | undefined
  if (!inHome) throw new Error('This DSH has no "dshHomePath" service, so Squad has nowhere to keep its data.')
  return inHome('squad')
}
