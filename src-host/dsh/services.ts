import type { Health } from '../contract/squad.ts'
import { PermanentError } from './host.ts'
import type { Context } from './types.ts'

/** Squad injects none of these, because an unmet injection would stop DSH from booting. */
const SERVICES = {
  agents: 'no worker can run',
  sessions: 'no worker can run',
  tools: 'chats get no Squad tools',
  systemPrompt: 'no worker can run',
  sessionPersistence: 'no worker can run',
  permissionPresets: 'no worker can run, as none could be confined',
  sandboxPolicy: "workers are read-only, as the orchestrator's access is unknown",
  agentDefaultModel: 'each worker needs a model named',
  llm: 'only the default model can be chosen',
  agentPresets: "workers get the profile's own tools",
  workspaceRegistry: "workers are missing from DSH's sidebar",
  sessionTitle: "workers' chats have no titles",
  shell: 'no check can run',
  commands: 'there is no /squad command',
} as const

type ServiceName = keyof typeof SERVICES

export function need<Name extends ServiceName>(ctx: Context, name: Name): Context[Name] {
  const service = ctx.get(name)
  if (!service) throw new PermanentError(missing(name))
  return service as Context[Name]
}

const missing = (name: ServiceName) => `This DSH has no "${name}" service, so ${SERVICES[name]}.`

export function missingServices(ctx: Context): Health['problems'] {
  const names = Object.keys(SERVICES) as ServiceName[]
  return names.filter((name) => !ctx.get(name)).map((name) => ({ code: 'missing_service', message: missing(name) }))
}

export function dataFolder(ctx: Context): string {
  const inHome = ctx.get('dshHomePath') as ((name: string) => string) | undefined
  if (!inHome) throw new Error('This DSH has no "dshHomePath" service, so Squad has nowhere to keep its data.')
  return inHome('squad')
}
