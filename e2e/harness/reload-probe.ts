/** A DSH plugin that tells the harness when an edit of the profile's patch file has been applied. */
import type { Context } from '../../src-host/dsh/types.ts'

export const inject = ['loader']

/** The loader doesn't wait for a plugin that puts off its own reload, as Squad does. */
let updates: Promise<unknown> = Promise.resolve()

export function apply(ctx: Context, config: { generation: number }): void {
  const loader = ctx.get('loader') as { await(): Promise<void> }
  const announce = () => process.send?.(`generation ${config.generation}`)
  ctx.on(
    'internal/update',
    (_config, _noSave, next) => {
      const update = next()
      updates = Promise.allSettled([updates, update])
      return update
    },
    { global: true, prepend: true },
  )
  // The loader waits for this function, so waiting for the loader has to start after it returns.
  setImmediate(() => void updates.then(() => loader.await()).then(announce, announce))
}
