import { readFile } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { Hono, type Context } from 'hono'
import { etag } from 'hono/etag'
import { TrieRouter } from 'hono/router/trie-router'
import { streamSSE } from 'hono/streaming'
import { z } from 'zod'
import { ERROR_STATUS, SquadError } from '../contract/errors.ts'
import { SCRIPTS } from '../contract/scripts.ts'
import type { Health } from '../contract/squad.ts'
import type { Engine } from '../engine/engine.ts'
import { execute, parseInput } from '../engine/execute.ts'
import { clip } from '../engine/text.ts'
import { squadNamed } from '../roster/squads.ts'
import { readJson } from './body.ts'
import { streamEvents } from './events.ts'

type Env = { Bindings: HttpBindings }

export interface HandlerOptions {
  /** Undefined when the database could not be opened. */
  engine: Engine | undefined
  health(): Health
  /** Resolves once DSH has loaded all its plugins. */
  loaded?: Promise<void>
  /** The folder that holds the browser's scripts. */
  assets: URL
}

const StreamInput = z.strictObject({ after: z.coerce.number().int().min(0).optional() })

/** Squad's routes. Whoever mounts the handler decides who may reach it. */
export function createHandler({
  engine,
  health,
  loaded,
  assets,
}: HandlerOptions): (req: IncomingMessage, res: ServerResponse) => void {
  // Hono's default router is compiled during the first request, which holds DSH's event loop.
  const app = new Hono<Env>({ router: new TrieRouter() }).basePath('/plugin/squad')
  app.use((c, next) => {
    c.env.outgoing.setHeader('cache-control', 'no-store').setHeader('x-content-type-options', 'nosniff')
    return next()
  })
  app.get('health', (c) => c.json(health()))
  for (const script of SCRIPTS.map((name) => `${name}.js`)) {
    app.get(`assets/${script}`, etag(), async (c) =>
      c.body(await readFile(new URL(script, assets)), 200, {
        'content-type': 'text/javascript; charset=utf-8',
        'cache-control': 'no-cache',
      }),
    )
  }
  // A panel reads everything again when its stream opens, and would keep what it saw of a half-loaded DSH.
  app.use('events', async (_c, next) => {
    await loaded
    return next()
  })
  if (engine) addSquadRoutes(app, engine)
  app.all('*', (c) => {
    if (engine) throw new SquadError('not_found', `Squad has no route ${c.req.method} ${clip(c.req.path, 100)}.`)
    const causes = health().problems.map((problem) => problem.message)
    throw new SquadError('unavailable', causes.join(' ') || 'Squad could not start.')
  })
  app.onError((error, c) => {
    const expected = error instanceof SquadError
    if (!expected && !c.env.incoming.errored) engine?.report(error)
    const { code, message } = expected ? error : unexpected(engine)
    return c.json({ error: { code, message } }, ERROR_STATUS[code])
  })
  return getRequestListener(app.fetch, { overrideGlobalObjects: false })
}

function unexpected(engine: Engine | undefined): SquadError {
  return engine?.closed.aborted
    ? new SquadError('unavailable', 'Squad is restarting. Try again in a moment.')
    : new SquadError('internal', "Squad hit an unexpected error. The details are in DSH's log.")
}

function addSquadRoutes(app: Hono<Env>, engine: Engine): void {
  const squadOf = (c: Context) => squadNamed(engine, c.req.query('squad') || undefined)

  app.use((_c, next) => engine.db.pauses.after(next))
  app.get('events', (c) => {
    const { after } = parseInput(StreamInput, { after: c.req.header('last-event-id') || c.req.query('after') })
    const squad = c.req.query('squad') ? engine.view(squadOf(c)).squad : undefined
    // Hono answers HEAD with the GET handler and drops the body, which would leave a stream that nobody reads.
    if (c.req.method === 'HEAD') return c.body(null)
    return streamSSE(c, (stream) => streamEvents(engine, stream, { squad, after }))
  })
  for (const query of engine.parts('globalQueries')) {
    app.get(query.path, async (c) => reply(c, await query.run(engine, parseInput(query.input, inputOf(c)))))
  }
  for (const query of engine.parts('queries')) {
    app.get(query.path, async (c) =>
      reply(c, await query.run(engine.view(squadOf(c)), parseInput(query.input, inputOf(c)))),
    )
  }
  for (const command of engine.parts('globalCommands')) {
    app.post(`commands/${command.name}`, async (c) =>
      reply(c, await command.run(engine, parseInput(command.input, await readJson(c.env.incoming)))),
    )
  }
  app.post('commands/:name', async (c) => {
    const name = c.req.param('name')
    const command = engine.parts('commands').find((known) => known.name === name)
    if (!command) throw new SquadError('not_found', `Squad has no command ${JSON.stringify(clip(name, 60))}.`)
    const input = await readJson(c.env.incoming)
    const { output } = await execute(engine, command, { caller: { kind: 'person' }, input, squadId: () => squadOf(c) })
    await engine.saved()
    return reply(c, output)
  })
}

function inputOf(c: Context): Record<string, string | undefined> {
  const { squad: _squad, ...fields } = c.req.query()
  return { ...fields, ...c.req.param() }
}

function reply(c: Context, output: unknown): Response {
  return output instanceof Response ? output : c.json(output ?? {})
}
