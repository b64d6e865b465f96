import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { World } from '../../tests/world.ts'
import { createHandler } from '../app.ts'
import { streamEvents } from '../events.ts'

const { Request, Response } = globalThis
let world, server, base

beforeEach(async () => {
  world = new World()
  world.boot()
  await world.run('start', { name: 'crew' })
  server = createServer(createHandler({ engine: world.engine, health: () => ({}), assets: new URL(import.meta.url) }))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  base = `http://127.0.0.1:${server.address().port}/plugin/squad`
})

afterEach(() => {
  vi.useRealTimers()
  server.close().closeAllConnections()
  world.close()
})

test("the host's own Request and Response are left alone", () => {
  expect([globalThis.Request, globalThis.Response]).toEqual([Request, Response])
})

test('an idle stream carries only keep-alives, and stops watching once its client has left', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  const reader = (await fetch(`${base}/events`)).body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toContain('"hello"')

  world.engine.ticker.tick()
  vi.advanceTimersByTime(15_000)
  expect((await reader.read()).value).toBe(': keep-alive\n\n')

  await reader.cancel()
  await vi.waitUntil(() => !world.engine.isWatched())
  await fetch(`${base}/events`, { method: 'HEAD' })
  expect(world.engine.isWatched()).toBe(false)
})

test('a stream opens only once DSH has loaded, while other routes answer', async () => {
  const { promise: loaded, resolve } = Promise.withResolvers()
  const handler = createHandler({ engine: world.engine, health: () => ({}), loaded, assets: new URL(import.meta.url) })
  const arrived = once(server.removeAllListeners('request').on('request', handler), 'request')
  const stream = fetch(`${base}/events`)
  await arrived
  expect((await fetch(`${base}/squads`)).status).toBe(200)
  expect(world.engine.isWatched()).toBe(false)
  resolve()
  const reader = (await stream).body.pipeThrough(new TextDecoderStream()).getReader()
  expect((await reader.read()).value).toContain('"hello"')
  await reader.cancel()
})

test("a client that reads slowly gets every event, but only a worker's latest activity", async () => {
  const reading = Promise.withResolvers()
  const sent = []
  const stream = { onAbort() {}, writeSSE: ({ data }) => (sent.push(JSON.parse(data)), reading.promise) }
  const streaming = streamEvents(world.engine, stream, {})

  for (const target of ['a', 'b', 'c']) {
    await world.run('task_create', { tasks: [{ title: target, project: world.folder }] })
    world.engine.announce({ type: 'activity', squad: 'crew', worker: 'ann', activity: { target } })
  }
  expect(sent).toHaveLength(1)
  reading.resolve()

  await vi.waitUntil(() => sent.length === 3)
  world.engine.close()
  await streaming
  expect(sent.slice(1)).toMatchObject([{ cards: [{ id: 1 }, { id: 2 }, { id: 3 }] }, { activity: { target: 'c' } }])
})

test('an unexpected error is logged, and its details stay out of the answer', async () => {
  const fault = new Error('secret detail')
  vi.spyOn(world.engine, 'view').mockImplementation(() => {
    throw fault
  })

  const response = await fetch(`${base}/board`)

  expect(response.status).toBe(500)
  expect(await response.text()).toMatch(/^\{"error":\{"code":"internal"(?!.*secret)/)
  expect(world.errors).toEqual([fault])
})
