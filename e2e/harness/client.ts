/** Drives a running DSH, and Squad in it, over HTTP. */
import { randomUUID } from 'node:crypto'

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: Record<string, unknown>
}

type RpcResult<T> = { ok: true; value: T } | { ok: false; error: { code: string; message: string } }
type Params = Record<string, string | number | undefined>

/** A refusal by one of Squad's routes or DSH's methods. */
export class ApiError extends Error {
  readonly status: number
  readonly code: string

  constructor(status: number, { code, message }: { code: string; message: string }) {
    super(message)
    this.status = status
    this.code = code
  }
}

const post = (body: unknown, headers: object = {}): RequestInit => ({
  method: 'POST',
  headers: { ...headers, 'content-type': 'application/json' },
  body: JSON.stringify(body),
})

async function fetchJson<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init)
  const body = await response.text()
  const isJson = response.headers.get('content-type')?.includes('json')
  if (response.ok && isJson) return JSON.parse(body) as T
  const fallback = { code: 'http', message: `${url} answered ${response.status}: ${body.slice(0, 200)}` }
  throw new ApiError(response.status, (isJson && JSON.parse(body).error) || fallback)
}

export class DshClient {
  readonly port: number
  readonly url: string
  /** Sent to Squad's routes, for a DSH with a login. */
  headers: Record<string, string> = {}

  constructor(port: number) {
    this.port = port
    this.url = `http://127.0.0.1:${port}`
  }

  /** Calls a method of DSH's own API. */
  async rpc<T = unknown>(method: string, payload: object = {}): Promise<T> {
    const envelope = { type: 'client-request', rpcId: randomUUID(), method, payload }
    const { result } = await fetchJson<{ result: RpcResult<T> }>(`${this.url}/api/${method}`, post(envelope))
    if (!result.ok) throw new ApiError(200, result.error)
    return result.value
  }

  /** Registers `folder` as a workspace, and returns the workspace's id. */
  async addWorkspace(folder: string): Promise<string> {
    const { workspace } = await this.rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path: folder })
    return workspace.workspaceId
  }

  /** Opens an ordinary chat in `folder`, and returns its session id. */
  async newChat(folder: string): Promise<string> {
    const workspaceId = await this.addWorkspace(folder)
    return (await this.rpc<{ sessionId: string }>('session.create', { workspaceId })).sessionId
  }

  /** Types as the person. Resolves once the message is accepted, not answered. */
  async prompt(sessionId: string, text: string, mode: 'queue' | 'steer' = 'queue'): Promise<void> {
    await this.rpc('session.prompt', { sessionId, mode, content: [{ type: 'text', text }] })
  }

  /** Runs a slash command such as `/squad demo`. */
  async slash(sessionId: string, line: string): Promise<{ kind: string; text?: string }> {
    const execution = await this.rpc<{ result: { kind: string; text?: string } } | undefined>('commands/execute', {
      args: { agentId: sessionId, line, images: [] },
    })
    if (!execution) throw new Error(`DSH knows no command ${line}`)
    return execution.result
  }

  /** Presses the chat's Stop button. */
  async cancel(sessionId: string): Promise<void> {
    await this.rpc('session.cancel', { sessionId })
  }

  /** For an idle session: DSH refuses to stop one that is not in memory. */
  isInMemory(sessionId: string): Promise<boolean> {
    return this.cancel(sessionId).then(
      () => true,
      () => false,
    )
  }

  /** A session's log, or only its events of one type. Leaves a cold session cold. */
  async history(sessionId: string, type?: string): Promise<SessionEvent[]> {
    const page = await this.rpc<{ events: { event: SessionEvent }[] }>('session.history', {
      sessionId,
      maxMessages: 1e4,
    })
    return page.events.map(({ event }) => event).filter((event) => type === undefined || event.type === type)
  }

  /** Reads one of Squad's routes, such as `board` or `tasks/3`. */
  get<T = unknown>(route: string, params: Params = {}): Promise<T> {
    return fetchJson(this.routeUrl(route, params), { headers: this.headers })
  }

  /** Runs one of Squad's commands as the person. */
  command<T = unknown>(name: string, args: unknown = {}, squad?: string): Promise<T> {
    return fetchJson(this.routeUrl(`commands/${name}`, { squad }), post(args, this.headers))
  }

  routeUrl(route: string, params: Params = {}): string {
    const url = new URL(`/plugin/squad/${route}`, this.url)
    for (const [name, value] of Object.entries(params))
      if (value !== undefined) url.searchParams.set(name, String(value))
    return url.href
  }
}
