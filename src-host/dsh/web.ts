import type { IncomingMessage, ServerResponse } from 'node:http'
import { isIPv4 } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-host-webserver'

/** What later DSH versions say about who is calling. */
interface Peer {
  principal?: { kind?: string }
}

interface Connection {
  requestRejection?(request: IncomingMessage): number | undefined
  admit?: unknown
}

export interface Guards {
  connection: Connection
  /** The `host` or `host:port` entries that DSH serves besides loopback. */
  trustedHosts: readonly string[]
}

const FORBIDDEN = 403
const REFUSAL = JSON.stringify({
  error: { code: 'forbidden', message: "Squad answers only requests that DSH's own API would accept." },
})

/** Mounts Squad's routes whenever DSH has a web server. Without one, the tools still work. */
export function serveRoutes(ctx: Context, handler: (req: IncomingMessage, res: ServerResponse) => void): void {
  ctx.inject(['webServer', 'connection'], (web) => {
    const guards = (): Guards => ({
      connection: web.get('connection') as Connection,
      trustedHosts: (web.get('webRuntime') as Partial<Guards> | undefined)?.trustedHosts ?? [],
    })
    web.effect(() =>
      web.webServer.register({
        kind: 'prefix',
        path: '/plugin/squad',
        handler(req, res, peer?: Peer) {
          const status = refusalOf(req, peer, guards)
          if (status === undefined) return handler(req, res)
          res.writeHead(status, { 'content-type': 'application/json' }).end(REFUSAL)
        },
      }),
    )
  })
}

/** The status to refuse with, if any. DSH leaves a plugin's routes open, and each version guards its own differently. */
export function refusalOf(request: IncomingMessage, peer: Peer | undefined, guards: () => Guards): number | undefined {
  try {
    if (peer !== undefined) return peer.principal?.kind === 'owner' ? undefined : FORBIDDEN
    const { connection, trustedHosts } = guards()
    if (connection.requestRejection) return connection.requestRejection(request) ?? undefined
    if (connection.admit) return FORBIDDEN
    return isSameSite(request, trustedHosts) ? undefined : FORBIDDEN
  } catch {
    return FORBIDDEN
  }
}

/** The Host stops a rebound domain name; the other two headers stop another site's page. */
function isSameSite({ headers }: IncomingMessage, trustedHosts: readonly string[]): boolean {
  const { host, hostname, port } = new URL(`http://${headers.host ?? ''}`)
  const loopback = ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'))
  const trusted = trustedHosts.some((entry) => [hostname, `${hostname}:${port || 80}`].includes(entry.toLowerCase()))
  const sameOrigin = headers.origin === undefined || new URL(headers.origin).host === host
  return (loopback || trusted) && sameOrigin && headers['sec-fetch-site'] !== 'cross-site'
}
