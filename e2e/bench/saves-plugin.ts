/**
 * Added to the floor, it shows what Squad's duties cost before any logic. It saves the rows that a task needs, in plain
 * tables of Squad's store, and gives workers Squad's tools. It reads and checks nothing.
 */
import type { Context } from '../../src-host/dsh/types.ts'
import { sharedTurn } from '../../src-host/engine/event-loop.ts'
import type { Feature } from '../../src-host/engine/types.ts'
import { FEATURES } from '../../src-host/features.ts'
import { Store } from '../../src-host/store/store.ts'
import { toolSchemaOf } from '../../src-host/tools/schema.ts'
import { tool } from './floor-plugin.ts'

const TABLES = ['tasks', 'attempts', 'outbox', 'events', 'ledger'] as const

/** The floor has a report of its own. */
const WORKER_TOOLS = (FEATURES as readonly Feature[])
  .flatMap(({ commands = [] }) => commands)
  .filter(({ name, callers, isOfferedTo }) => callers.includes('worker') && !isOfferedTo && name !== 'report')
  .map((command) => ({
    ...tool(`squad_${command.name}`, () => {}),
    description: command.description,
    parameters: toolSchemaOf(command),
  }))

export function apply(ctx: Context): void {
  const inHome = ctx.get('dshHomePath') as (name: string) => string
  const store = new Store(inHome('saves'), { saves: TABLES.map((table) => `CREATE TABLE ${table} (fact TEXT)`) })
  ctx.effect(() => () => store.close())
  store.acquire()
  const save = async (fact: string, ...tables: (typeof TABLES)[number][]) => {
    await store.checkpoint
    store.commit(() => tables.forEach((table) => store.db.insert(table, { fact })))
    return store.saved.then(sharedTurn)
  }

  ctx.on('agent/created', ({ agent }) => {
    if (ctx.get('agents')?.list()[0] !== agent)
      for (const definition of WORKER_TOOLS) agent.ctx.tools.register(definition)
  })
  ctx.on('llm/stream', async function* (_request, next) {
    await save('request began', 'ledger', 'outbox')
    yield* next()
    void save('request ended', 'ledger')
  })
  ctx.on('tools/execute', async ({ name }, next) => {
    await save(name, 'attempts', 'events')
    return next()
  })
  ctx.on('agent/status', ({ status }) => {
    if (status === 'idle') void save('task handed on', 'tasks', 'attempts', 'outbox', 'events')
  })
}
