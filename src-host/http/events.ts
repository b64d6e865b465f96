import { setTimeout as sleep } from 'node:timers/promises'
import type { SSEStreamingApi } from 'hono/streaming'
import { countOpenAsks } from '../asks/asks.ts'
import { toCards } from '../board/cards.ts'
import { findTask } from '../board/tasks.ts'
import type { StoredEvent, StreamMessage } from '../contract/squad.ts'
import type { Engine } from '../engine/engine.ts'
import type { View } from '../engine/types.ts'

const COALESCE_MS = 20
const KEEP_ALIVE_MS = 15_000
const EVENTS_PER_READ = 500
const CARDS_PER_MESSAGE = 50
/** A client further behind than this is better off reading everything again. */
const LONGEST_REPLAY = 10_000

export interface Subscription {
  /** Undefined for every squad. */
  squad: { id: number; name: string } | undefined
  /** The last sequence number that the client saw. */
  after: number | undefined
}

type Row = StoredEvent & { squad_id: number }

/**
 * Streams until the client leaves or Squad closes. Each write waits for the client, and the events table is the
 * buffer, so a slow client holds no more memory than the latest unstored message of each worker.
 */
export async function streamEvents(engine: Engine, stream: SSEStreamingApi, { squad, after }: Subscription) {
  const left = new AbortController()
  const ended = AbortSignal.any([engine.closed, left.signal])
  const unstored = new Map<string, StreamMessage>()
  let woken = Promise.withResolvers<void>()
  let keepAliveDue = false

  const send = (message: StreamMessage) =>
    stream.writeSSE({ data: JSON.stringify(message), ...('seq' in message && { id: String(message.seq) }) })
  const unwatch = engine.watch((message) => {
    if (message && 'squad' in message && (!squad || message.squad === squad.name)) {
      unstored.set(JSON.stringify([message.squad, 'worker' in message && message.worker]), message)
    }
    if (message?.type === 'chat' && !squad) unstored.set(message.session, message)
    woken.resolve()
  })
  const keepAlive = setInterval(() => ((keepAliveDue = true), woken.resolve()), KEEP_ALIVE_MS).unref()
  stream.onAbort(() => left.abort())
  ended.addEventListener('abort', () => woken.resolve())

  try {
    const hello = greet(engine, after)
    let seq = hello.seq
    await send(hello)
    while (!ended.aborted) {
      woken = Promise.withResolvers()
      const rows = eventsAfter(engine, seq, squad?.id)
      const messages = [...runsOfOneSquad(rows).map((run) => toChange(engine, run)), ...unstored.values()]
      unstored.clear()
      seq = rows.at(-1)?.seq ?? seq
      for (const message of messages) await send(message)
      if (keepAliveDue) {
        keepAliveDue = false
        await stream.write(': keep-alive\n\n')
      }
      // The pause follows a send, so that a lone change goes out at once and a burst is gathered.
      await sleep(messages.length > 0 ? COALESCE_MS : 0)
      if (rows.length < EVENTS_PER_READ) await woken.promise
      await engine.db.pauses.current
    }
  } catch (error) {
    engine.report(error)
  } finally {
    unwatch()
    clearInterval(keepAlive)
  }
}

function greet(engine: Engine, after: number | undefined): Extract<StreamMessage, { type: 'hello' }> {
  const latest = engine.db.value<number>('SELECT ifnull(max(seq), 0) FROM events') ?? 0
  const resumed = after !== undefined && after <= latest && latest - after <= LONGEST_REPLAY
  return { type: 'hello', seq: resumed ? after : latest, resumed, open_asks: countOpenAsks(engine) }
}

function eventsAfter({ db }: Engine, seq: number, squadId: number | undefined): Row[] {
  const select = 'SELECT seq, squad_id, at, type, actor, task_id AS task, worker FROM events WHERE seq > ?'
  return squadId === undefined
    ? db.all<Row>(`${select} ORDER BY seq LIMIT ?`, seq, EVENTS_PER_READ)
    : db.all<Row>(`${select} AND squad_id = ? ORDER BY seq LIMIT ?`, seq, squadId, EVENTS_PER_READ)
}

/** Grouping by squad alone would send sequence numbers out of order, and a resume would then skip events. */
function runsOfOneSquad(rows: Row[]): [Row, ...Row[]][] {
  const runs: [Row, ...Row[]][] = []
  for (const row of rows) {
    const run = runs.at(-1)
    if (run?.[0].squad_id === row.squad_id) run.push(row)
    else runs.push([row])
  }
  return runs
}

function toChange(engine: Engine, run: [Row, ...Row[]]): StreamMessage {
  const view = engine.view(run[0].squad_id)
  const ids = [...new Set(run.flatMap((event) => event.task ?? []))]
  const tasks = ids.length > CARDS_PER_MESSAGE ? null : ids.flatMap((id) => findTask(view, id) ?? [])
  return {
    type: 'change',
    seq: (run.at(-1) ?? run[0]).seq,
    squad: view.squad.name,
    events: run.map(({ squad_id: _squad, ...event }) => event),
    cards: tasks && toCards(view, tasks),
    open_asks: countOpenAsks(engine),
    new_ask: hasNewAsk(view, run),
  }
}

/** An event does not say whom its ask is for, so the open asks are looked at. */
function hasNewAsk({ db, squad }: View, run: Row[]): boolean {
  if (run.some(({ type }) => type === 'ask.escalated')) return true
  const opened = run.filter(({ type }) => type === 'ask.opened').map(({ at }) => at)
  const sql = `SELECT 1 FROM asks INDEXED BY open_asks
    WHERE state = 'open' AND audience = 'person' AND squad_id = ? AND created_at BETWEEN ? AND ?`
  return opened.length > 0 && db.get(sql, squad.id, Math.min(...opened), Math.max(...opened)) !== undefined
}
