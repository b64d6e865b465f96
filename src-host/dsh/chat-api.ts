import { randomUUID } from 'node:crypto'
import type { ChatAction } from '../contract/chats.ts'
import { SquadError } from '../contract/errors.ts'
import { messageOf } from '../engine/text.ts'
import { logOf, type StoredSession } from './forks.ts'
import type { PersonMessage } from './host.ts'
import { find } from './services.ts'
import { inspect } from './sessions.ts'
import type { Context, SessionId } from './types.ts'

// A pane acts through the methods behind DSH's own chat, so DSH decides what is allowed and marks a message as the
// person's. They are `apiProxy` at first, and `sessionController` from 0.1.2 on.

export interface ChatAddress {
  session: string
  /** Set for a subagent. Only a continuable one takes messages. */
  subagent?: { parent: string; continuable: boolean }
}

type Method = (
  request: { rpcId: string; payload: object },
  signal: AbortSignal,
) => Promise<{ result: { ok: true } | { ok: false; error: { message: string } } }>

interface Services {
  apiProxy: { sessions: Record<'prompt' | 'cancel', Method>; subagents: Record<'prompt' | 'interrupt', Method> }
  sessionController: {
    prompt(request: object, signal: AbortSignal): Promise<unknown>
    cancel(request: object): unknown
  }
}

const service = <Name extends keyof Services>(ctx: Context, name: Name) =>
  ctx.get(name as string) as Services[Name] | undefined

const hasChatApi = (ctx: Context): boolean => Boolean(service(ctx, 'sessionController') ?? service(ctx, 'apiProxy'))

/** Wakes nothing. Undefined if there is no such session. */
export async function readLog(ctx: Context, id: string): Promise<StoredSession | undefined> {
  const live = find(ctx, 'sessions')?.get(id as SessionId)
  return live ? { meta: live.header, events: logOf(live) } : inspect(ctx, id)
}

export function actionsOn(ctx: Context, { subagent }: ChatAddress): ChatAction[] {
  if (!subagent) return hasChatApi(ctx) ? ['queue', 'steer', 'stop'] : []
  return subagent.continuable && service(ctx, 'apiProxy') ? ['queue', 'stop'] : []
}

export async function prompt(ctx: Context, address: ChatAddress, message: PersonMessage): Promise<void> {
  const { text, mode, timeZone } = message
  const content = { content: [{ type: 'text', text }], ...(timeZone && { clientTimeZone: timeZone }) }
  const request = { ...content, sessionId: address.session, mode }
  const controller = service(ctx, 'sessionController')
  const proxy = service(ctx, 'apiProxy')
  if (address.subagent) await call(proxy?.subagents.prompt, { ...content, ...childOf(address) })
  else if (controller) await controller.prompt({ ...request, requestId: randomUUID() }, never()).catch(refuse)
  else await call(proxy?.sessions.prompt, request)
}

export async function cancel(ctx: Context, address: ChatAddress): Promise<void> {
  const request = { sessionId: address.session }
  const controller = service(ctx, 'sessionController')
  const proxy = service(ctx, 'apiProxy')
  if (address.subagent) await call(proxy?.subagents.interrupt, childOf(address))
  else if (controller) await (async () => controller.cancel(request))().catch(refuse)
  else await call(proxy?.sessions.cancel, request)
}

const never = () => new AbortController().signal

const childOf = ({ session, subagent }: ChatAddress) => ({
  parentSessionId: subagent?.parent,
  childSessionId: session,
  mode: 'continuable',
})

async function call(method: Method | undefined, payload: object): Promise<void> {
  if (!method) throw new SquadError('unavailable', 'A pane cannot do that on this DSH. Open the chat itself.')
  const { result } = await method({ rpcId: randomUUID(), payload }, never())
  if (!result.ok) refuse(result.error.message)
}

function refuse(error: unknown): never {
  throw new SquadError('conflict', `DSH refused: ${messageOf(error)}`)
}
