/**
 * Added to the floor, it shows what durability costs by itself: one synced row before and after each model request,
 * one for a report, and one when a worker comes to rest and is given its next task. It reads and checks nothing.
 */
import { DatabaseSync } from 'node:sqlite'
import type { Context } from '../../src-host/dsh/types.ts'

export function apply(ctx: Context): void {
  const inHome = ctx.get('dshHomePath') as (name: string) => string
  const db = new DatabaseSync(inHome('saves.db'))
  ctx.effect(() => () => db.close())
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE facts (fact TEXT)')
  const insert = db.prepare('INSERT INTO facts VALUES (?)')

  ctx.on('llm/stream', async function* (_request, next) {
    insert.run('request began')
    yield* next()
    insert.run('request ended')
  })
  ctx.on('tools/result', ({ name }) => void insert.run(name))
  ctx.on('agent/status', ({ status }) => void (status === 'idle' && insert.run('task handed on')))
}
