/** A DSH plugin that makes each new tab open on the demo's chat instead of a blank one. */
import { CHAT_ID } from './story.ts'

interface Context {
  effect(start: () => () => void): void
  webServer: { tapIndex(transform: (html: string) => string): () => void }
}

const SELECT_CHAT = `<script>
  if (!sessionStorage.squadDemo) localStorage['dsh.sessions.current'] = '${JSON.stringify({ sessionId: CHAT_ID })}'
  sessionStorage.squadDemo = 'seen'
</script>`

export const inject = ['webServer']

export function apply(ctx: Context): void {
  ctx.effect(() => ctx.webServer.tapIndex((html) => html.replace('</head>', `${SELECT_CHAT}</head>`)))
}
