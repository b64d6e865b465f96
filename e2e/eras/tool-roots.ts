/** From 0.3, a scope's root decides which tools its model is offered, and a step runs only what it was offered. */
import type { Agent, Context } from '../../src-host/dsh/types.ts'
import type { Era } from './eras.ts'

interface Source {
  get(name: string, scope?: unknown): unknown
  getAll(scope?: unknown): readonly { name: string }[]
}

/** A preset whose root allows only these tools, whatever else is registered. */
const CHAT = { id: 'chat', allows: ['web_search', 'web_fetch'] }

/** `undefined` once the root has been taken away, which leaves the scope with no tools. */
const roots = new WeakMap<object, Source | undefined>()

function setRoot(ctx: Context, root: Source & { include(source: Source): unknown }): () => void {
  const { agent, tools } = ctx
  if (!agent) throw new Error('The host has a root already.')
  if (roots.get(agent)) throw new Error('A scope takes one root.')
  if (!roots.has(agent)) tools.presentAs('native')
  root.include({ get: (name) => tools.get(name, agent), getAll: () => tools.schemas(agent) })
  roots.set(agent, root)
  return () => void roots.set(agent, undefined)
}

function getAll(ctx: Context, scope: Agent | undefined): readonly { name: string }[] {
  if (scope && roots.has(scope)) {
    const root = roots.get(scope)
    if (!root) throw new Error('The root of this scope is gone.')
    return root.getAll(scope)
  }
  const all = ctx.get('tools')?.schemas(scope) ?? []
  if (scope?.session?.header.agentPreset === CHAT.id) return all.filter(({ name }) => CHAT.allows.includes(name))
  const program = all.filter(({ name }) => name === 'run_code')
  return program.length > 0 ? program : all
}

export const withToolRoots: Era = {
  services(ctx) {
    const presets = () => ctx.get('agentPresets')
    return {
      tools: {
        schemas: undefined,
        getAll: (scope?: Agent) => getAll(ctx, scope),
        setRoot: (root: Parameters<typeof setRoot>[1]) => setRoot(ctx, root),
      },
      agentPresets: {
        list: async () => [...((await presets()?.list()) ?? []), { id: CHAT.id }],
        resolve: async (id?: string) => (id === CHAT.id ? { id } : presets()?.resolve(id)),
        mount: (scope: Context, id?: string) => presets()?.mount(scope, id === CHAT.id ? 'standard' : id),
      },
    }
  },
  install(ctx) {
    const declared = new WeakMap<Agent, Set<unknown>>()
    ctx.on('agent/pre-step', ({ agent }, next) => {
      const { tools } = agent.ctx
      declared.set(agent, new Set(tools.schemas(agent).map(({ name }) => tools.get(name, agent))))
      return next()
    })
    ctx.inject(['tools'], ({ tools }) => {
      tools.guard(({ agent, name }) =>
        agent && declared.get(agent)?.has(tools.get(name, agent)) === false ? `unknown tool "${name}"` : undefined,
      )
    })
  },
}

/** From 0.4.1, the default preset is the one in code mode. */
export const withCodeByDefault: Era = {
  services(ctx) {
    const presets = () => ctx.get('agentPresets')
    return {
      tools: { getRegistration: (name: string, scope?: Agent) => ctx.get('tools')?.get(name, scope) },
      agentPresets: {
        resolve: async (id = 'code') => (id === CHAT.id ? { id } : presets()?.resolve(id)),
        acquireScope: async (id = 'code') => ({
          key: await presets()?.standingKeyFor(id),
          async [Symbol.asyncDispose]() {},
        }),
      },
    }
  },
}
