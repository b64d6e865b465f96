import type { Agent, Context } from './types.ts'

// What Squad calls on each of DSH's services. `a|b` is one call that has another name in later versions.

/** A service that lacks one of these is not used at all. */
const ESSENTIAL: Record<string, string[]> = {
  agents: ['create', 'resume', 'get', 'list'],
  sessions: ['flush', 'get'],
  tools: ['register', 'restrict', 'guard', 'schemas|getAll'],
  systemPrompt: ['section', 'variable', 'assemble'],
  sessionPersistence: ['inspect|sessionQuery.observeSession'],
  permissionPresets: ['set'],
  sandboxPolicy: ['resolve'],
  agentDefaultModel: ['currentSelection'],
  llm: ['listProviders', 'listModels'],
  agentPresets: ['resolve', 'mount', 'serviceFor'],
  workspaceRegistry: ['list', 'create', 'resolveByPath', 'archivedSessionIds'],
  sessionTitle: ['rename'],
  shell: ['resolve', 'run|execute'],
  commands: ['register'],
  jobs: ['list', 'kill', 'wait'],
  sessionController: ['prompt', 'cancel'],
  goals: ['get', 'disarm', 'resume'],
}

/** Without one of these, only the thing named is lost. */
const MINOR = {
  'agentPresets.list': 'no preset can be chosen',
  'agentPresets.standingKeyFor|acquireScope': "a persona's prompt and tools can't be previewed",
  'workspaceRegistry.archiveSession': "closed workers stay in DSH's sidebar",
  'workspaceRegistry.delete': "emptied workspaces stay in DSH's sidebar",
  'commands.execute': "a worker's chat can't be compacted",
}

const ON_AGENT = [
  'followup',
  'steer',
  'inject',
  'cancel',
  'whenIdle',
  'inbox.remove',
  'inbox.prepend',
  'session.requestHeader',
  'session.events|session.snapshotEvents',
]

const memberOf = (owner: unknown, path: string[]): unknown => path.reduce((at, key) => Object(at)[key], owner)
const firstName = (call: string) => call.replace(/\|.*/, '')

/** `call` starts with the service's name. */
export function canCall(ctx: Context, call: string): boolean {
  const [own = ''] = call.split('.')
  return call.split('|').some((name) => {
    const [service = '', ...path] = name.includes('.') ? name.split('.') : [own, name]
    return memberOf(ctx.get(service), path) !== undefined
  })
}

export function lackedBy(ctx: Context, service: string): string[] {
  const calls = (ESSENTIAL[service] ?? []).map((method) => `${service}.${method}`)
  return calls.filter((call) => !canCall(ctx, call)).map(firstName)
}

export function lackedByAgent(agent: Agent): string[] {
  const isThere = (name: string) => memberOf(agent, name.split('.')) !== undefined
  return ON_AGENT.filter((call) => !call.split('|').some(isThere)).map((call) => `agent.${firstName(call)}`)
}

export function lackedMinor(ctx: Context): { call: string; loss: string }[] {
  return Object.entries(MINOR)
    .filter(([call]) => ctx.get(call.replace(/\..*/, '')) && !canCall(ctx, call))
    .map(([call, loss]) => ({ call: firstName(call), loss }))
}
