/** Loaded into DSH when SQUAD_ERA is set. Hands the installed Squad a disguised DSH. */
import { registerHooks } from 'node:module'
import type { Context } from '../../src-host/dsh/types.ts'
import { disguise, without } from './disguise.ts'
import { ERAS } from './eras.ts'

type Apply = (ctx: Context, config: unknown) => Promise<void>

const eras = ERAS[process.env.SQUAD_ERA ?? ''] ?? []
if (!Object.hasOwn(ERAS, process.env.SQUAD_ERA ?? ''))
  throw new Error(`SQUAD_ERA must be one of ${Object.keys(ERAS).join(', ')}.`)

registerHooks({
  load(url, context, nextLoad) {
    if (!url.endsWith('/dsh-squad/lib/index.js')) return nextLoad(url, context)
    const source = `
      import * as squad from ${JSON.stringify(`${url}?real`)}
      import { inDisguise } from ${JSON.stringify(import.meta.url)}
      export const { name } = squad, apply = inDisguise(squad.apply)`
    return { format: 'module', source, shortCircuit: true }
  },
})

/** Also serves `/era/without?name=…`, which starts Squad again with that much of DSH missing. */
export function inDisguise(apply: Apply): Apply {
  return async (ctx, config) => {
    const start = (missing: string[]) =>
      ctx.plugin({ apply: (scope: Context) => apply(disguise(scope, [...eras, ...missing.map(without)]), config) })
    let running = start([])
    await running
    async function restart(missing: string[]): Promise<void> {
      await running.dispose()
      await (running = start(missing))
    }
    ctx.inject(['webServer'], (web) => {
      web.effect(() =>
        web.webServer.register({
          kind: 'exact',
          path: '/era/without',
          handler: ({ url = '' }, response) =>
            restart(new URL(url, 'http://localhost').searchParams.getAll('name')).then(
              () => void response.end('started'),
              (error: Error) => void response.end(error.stack),
            ),
        }),
      )
    })
  }
}
