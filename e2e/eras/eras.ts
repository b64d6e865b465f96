/** What each later DSH took away, added and began to refuse, as read in its source. Each era includes those before it. */
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Agent, Context, Session, SessionId, ShellExecSpec, UserMessage } from '../../src-host/dsh/types.ts'
import { withEnvironments } from './environments.ts'
import { withLoneSubagents } from './subagent-trees.ts'
import { withCodeByDefault, withToolRoots } from './tool-roots.ts'

/** Members to show in place of the real ones. `undefined` takes one away. */
export type Members = Record<string, unknown>

/** Arguments and results are the real objects throughout. */
export interface Era {
  /** `null` takes the whole service away. */
  services?(ctx: Context): Record<string, Members | null>
  agent?(agent: Agent): Members
  session?(session: Session): Members
  /** Stands between an event and Squad's listener. The last argument of a waterfall is `next`. */
  listeners?: Record<string, (listener: (...args: unknown[]) => unknown, ...args: never[]) => unknown>
  /** Adds behaviour to the real DSH. */
  install?(ctx: Context): void
}

/** A request counts as the signed-in owner's unless this header says `nobody` or `guest`. */
export const CALLER_HEADER = 'x-test-caller'

type Handler = (request: IncomingMessage, response: ServerResponse, peer?: object) => void
type Answer = { result: { ok: true; value: unknown } | { ok: false; error: { message: string } } }

const header = (version: number) => (session: Session) => ({ header: { ...session.header, version } })

async function chatApi(ctx: Context, method: string, payload: object): Promise<unknown> {
  const { result }: Answer = await ctx.get('apiProxy' as string).sessions[method]({ rpcId: 'era', payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

const withLogin: Era = {
  session: (session) => ({ ...header(3)(session), events: undefined, snapshotEvents: () => session.events }),
  services: (ctx) => ({
    apiProxy: null,
    sessionPersistence: { inspect: undefined },
    sessionQuery: {
      async observeSession(id: SessionId) {
        const { meta, events } = (await ctx.get('sessionPersistence')?.inspect(id)) ?? {}
        return { header: meta, events, [Symbol.dispose]() {} }
      },
    },
    sessionController: {
      resolveAgent: (sessionId: SessionId) =>
        chatApi(ctx, 'models', { sessionId }).then(
          () => ({ agent: ctx.get('agents')?.get(sessionId) }),
          (error: Error) => ({ error }),
        ),
      prompt: (request: object) => chatApi(ctx, 'prompt', request),
      cancel: (request: object) => chatApi(ctx, 'cancel', request),
    },
    connection: { requestRejection: ({ headers }: IncomingMessage) => (headers[CALLER_HEADER] ? 401 : undefined) },
  }),
}

function refuseOldSource(message: UserMessage): UserMessage {
  if (message.source.kind === 'plugin') throw new Error('This log format has no source kind "plugin".')
  return message
}

function ownerOf(ctx: Context, caller: unknown): Agent | undefined {
  if (typeof caller !== 'string') throw new TypeError("A job's caller is a session id.")
  return ctx.get('agents')?.get(caller as SessionId)
}

const withFourthLogFormat: Era = {
  session: header(4),
  agent: (agent) => ({
    followup: (message: UserMessage) => agent.followup(refuseOldSource(message)),
    steer: (message: UserMessage) => agent.steer(refuseOldSource(message)),
    inject: (message: UserMessage) => agent.inject(refuseOldSource(message)),
  }),
  listeners: {
    async 'agent/pre-step'(listener, payload: unknown, next: unknown) {
      const decision = (await listener(payload, next)) as { messages?: UserMessage[] }
      for (const message of decision.messages ?? [])
        if (Object(message.source).plugin === 'squad') refuseOldSource(message)
      return decision
    },
  },
  services: (ctx) => ({
    webRuntime: null,
    shell: { run: undefined, execute: async (spec: ShellExecSpec) => ({ result: () => ctx.get('shell')?.run(spec) }) },
    jobs: {
      readAt() {},
      list: (caller: unknown) =>
        ctx
          .get('jobs')
          ?.list(ownerOf(ctx, caller))
          .map(({ ownerSession, ...job }) => ({ ...job, owner: ownerSession })),
      kill: (id: never, caller: unknown, reason: string) => ctx.get('jobs')?.kill(id, ownerOf(ctx, caller), reason),
      wait: (id: never, ms: number, caller: unknown) => ctx.get('jobs')?.wait(id, ms, ownerOf(ctx, caller)),
    },
    agentPresets: {
      standingKeyFor: undefined,
      acquireScope: async (id?: string) => ({
        key: await ctx.get('agentPresets')?.standingKeyFor(id),
        async [Symbol.asyncDispose]() {},
      }),
    },
    workspaceRegistry: { unarchiveSession() {} },
  }),
  install(ctx) {
    ctx.on('agent/pre-step', async ({ agent }, next) =>
      ctx.get('workspaceRegistry')?.archivedSessionIds.includes(agent.id) ? { kind: 'reject' } : next(),
    )
  },
}

type Choice = { provider: string; model: string }
const routeOf = ({ provider, model }: Partial<Choice>) => ({ provider, model })
const selected = new WeakMap<Agent, Choice>()
const captured = new WeakMap<Agent, Choice | undefined>()

const withStepPreparation: Era = {
  agent: (agent) => ({
    model: {
      current: () => selected.get(agent) ?? routeOf(agent.session.requestHeader()?.config ?? agent.options),
      select: (choice: Choice) => void selected.set(agent, choice),
    },
  }),
  services: () => ({ tools: { presentAs: undefined } }),
  listeners: {
    async 'agent/request'(listener, payload: unknown, next: () => Promise<Choice>) {
      const prepared = await next()
      const config = (await listener(payload, async () => prepared)) as Choice
      if (config.provider !== prepared.provider || config.model !== prepared.model)
        throw new Error('A request hook may not change the model.')
      return config
    },
    async 'system-prompt/assemble'(listener, assembly: object, context: unknown, next: () => Promise<Members>) {
      const { tools, ...shown } = await next()
      return { ...Object(await listener({ ...assembly, tools: undefined }, context, async () => shown)), tools }
    },
  },
  install(ctx) {
    // A choice made after the prompt is assembled comes too late for that step.
    ctx.on('system-prompt/assemble', (_assembly, { agent }, next) => {
      if (agent) captured.set(agent, selected.get(agent))
      return next()
    })
    ctx.on('agent/request', async ({ agent }, next) => ({ ...(await next()), ...captured.get(agent) }))
  },
}

const withPeers: Era = {
  services: (ctx) => ({
    connection: { requestRejection: undefined, admit() {} },
    webServer: {
      register: ({ handler, ...route }: { kind: 'prefix'; path: string; handler: Handler }) =>
        ctx.get('webServer')?.register({
          ...route,
          handler(request, response) {
            const kind = request.headers[CALLER_HEADER] ?? 'owner'
            if (kind === 'nobody') response.writeHead(401).end()
            else handler(request, response, { principal: { kind } })
          },
        }),
    },
  }),
}

export const PAGE_ADDRESS = 'The page is at http://127.0.0.1/era.'

const withAddressAsContext: Era = {
  install(ctx) {
    ctx.inject(['systemPrompt'], ({ systemPrompt }) => {
      systemPrompt.context({ name: 'app:web-surface', order: 210, text: PAGE_ADDRESS })
    })
  },
}

const UP_TO_0_2 = [withLogin, withFourthLogFormat, withStepPreparation, withLoneSubagents]
const UP_TO_0_3 = [...UP_TO_0_2, withPeers, withToolRoots, withAddressAsContext]

export const ERAS: Record<string, Era[]> = {
  '0.1.0-rc.8': [],
  '0.1.5': [withLogin],
  '0.2.0': [withLogin, withFourthLogFormat],
  '0.2.2': UP_TO_0_2,
  '0.3.0': UP_TO_0_3,
  '0.4.1': [...UP_TO_0_3, withEnvironments, withCodeByDefault],
}
