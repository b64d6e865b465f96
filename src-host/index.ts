import { Settings } from './contract/settings.ts'
import type { Health } from './contract/squad.ts'
import { addSlashCommand, aroundReload, connect, whenLoaded } from './dsh/connect.ts'
import { dataFolder } from './dsh/services.ts'
import type { Context } from './dsh/types.ts'
import { serveRoutes } from './dsh/web.ts'
import { Engine } from './engine/engine.ts'
import { ownTurn, wholeTurn } from './engine/event-loop.ts'
import { parseInput } from './engine/execute.ts'
import { messageOf } from './engine/text.ts'
import { FEATURES } from './features.ts'
import { createHandler } from './http/app.ts'
import { listenerFor } from './listener.ts'
import { refuseDamaged } from './store/integrity.ts'
import { migrationsOf } from './store/schema.ts'
import { Store } from './store/store.ts'
import { prepareTools } from './tools/project.ts'
import { slashCommand } from './tools/slash.ts'

export const name = 'squad'

/** Never throws, and exports no `Config`, because either would stop DSH from booting. Trouble shows in `health`. */
export async function apply(ctx: Context, config: unknown): Promise<void> {
  const problems: Health['problems'] = []
  const log = (error: unknown) => console.error('[squad]', error)

  let settings = Settings.parse({})
  try {
    settings = parseInput(Settings, config ?? {}, "Squad's config is invalid, so the defaults apply")
  } catch (error) {
    problems.push({ code: 'bad_config', message: messageOf(error) })
  }

  let engine: Engine | undefined
  try {
    await refuseDamaged(dataFolder(ctx))
    engine = await run(ctx, settings, log)
  } catch (error) {
    log(error)
    problems.push({ code: 'not_running', subject: (error as NodeJS.ErrnoException).code, message: messageOf(error) })
  }

  const health = (): Health => {
    const all = [...problems, ...(engine?.problems() ?? []), ...(engine?.host.problems() ?? [])]
    return {
      ok: all.length === 0,
      problems: all,
      version: __SQUAD_VERSION__,
      build: __SQUAD_BUILD__,
      runtime: `Node ${process.versions.node}, ${process.platform} ${process.arch}`,
      read_only: !engine?.writable,
      banner: settings.banner ?? null,
    }
  }
  const loaded = new Promise<void>((resolve) => whenLoaded(ctx, resolve))
  serveRoutes(ctx, createHandler({ engine, health, loaded, assets: new URL('.', import.meta.url) }))
}

async function run(ctx: Context, settings: Settings, log: (error: unknown) => void): Promise<Engine> {
  const store = new Store(dataFolder(ctx), migrationsOf(FEATURES))
  ctx.effect(() => () => store.handOver(log))
  store.acquire()

  const engine = connect(
    ctx,
    log,
    (host) => new Engine({ store, host, settings, features: FEATURES, log }),
    listenerFor,
  )
  ctx.effect(() => () => engine.close())
  // DSH would unload all workers' sessions, and load Squad again, in one turn of its event loop.
  aroundReload(ctx, (reload) =>
    engine.outbox.holdDuring(async () => {
      await engine.host.unloadWorkers().catch(log)
      await ownTurn()
      await engine.whenFree(reload)
    }),
  )
  // A reload has held the event loop, and nothing from here on guards a worker.
  await wholeTurn()
  addSlashCommand(ctx, slashCommand(engine))
  whenLoaded(ctx, () => {
    engine.ticker.start()
    prepareTools(engine).catch(log)
  })
  return engine
}
