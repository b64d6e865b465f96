import type { Context } from '../../src-host/dsh/types.ts'

/** Serves `/era/<name>?session=…`, with which a spec has the disguised DSH do something that the real one can't. */
export function serveAction(ctx: Context, name: string, act: (session: string) => Promise<unknown>): void {
  ctx.inject(['webServer'], (web) => {
    web.effect(() =>
      web.webServer.register({
        kind: 'exact',
        path: `/era/${name}`,
        handler: ({ url = '' }, response) =>
          act(new URL(url, 'http://localhost').searchParams.get('session') ?? '').then(
            (result) => void response.end(JSON.stringify(result)),
            (error: Error) => void response.end(JSON.stringify(error.stack)),
          ),
      }),
    )
  })
}
