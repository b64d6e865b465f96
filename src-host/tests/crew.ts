import { expect, onTestFinished, vi } from 'vitest'
import { getTask } from '../board/tasks.ts'
import { messages } from '../messages/index.ts'
import { objective } from '../objective/index.ts'
import { getWorker } from '../roster/workers.ts'
import { schedules } from '../schedules/index.ts'
import { spend } from '../spend/index.ts'
import { toolsFor } from '../tools/project.ts'
import { World } from './world.ts'

export const CHAT = 'chat'

/** A simulated squad with an orchestrator and the writers ann and bo, in which slow work finishes at once. */
export async function openCrew() {
  vi.useFakeTimers({ toFake: ['Date'] })
  const world = new World()
  const { host } = world
  onTestFinished(() => {
    world.close()
    vi.useRealTimers()
    expect(world.errors).toEqual([])
  })
  world.extras = [spend, schedules, objective, messages]
  world.boot()
  host.sessions.set(CHAT, { log: [], folder: world.folder })

  async function flush() {
    await world.settle()
    while (host.pending.length > 0) {
      await host.pending.shift()()
      await world.settle()
    }
  }
  const sessionOf = (name) => (name === CHAT ? CHAT : getWorker(world.view, name).session_id)
  const crew = {
    world,
    sessionOf,
    task: (id) => getTask(world.view, id),
    lastRead: (name) => host.sessions.get(sessionOf(name)).log.at(-1).text,
    async person(name, input = {}) {
      expect(await world.run(name, input), name).toBe(true)
      await flush()
    },
    /** What the model reads after calling a tool. */
    async tool(name, args = {}, caller = CHAT) {
      const tools = toolsFor(world.engine, caller === CHAT ? 'orchestrator' : 'worker')
      const { run } = tools.find((tool) => tool.name === `squad_${name}`)
      const call = { session: sessionOf(caller), signal: new AbortController().signal, endTurn() {} }
      const text = await run(args, call).catch((error) => `Error: ${error.message}`)
      await flush()
      return text
    },
    async endTurn(name, end = { kind: 'finished' }) {
      host.rest(sessionOf(name), end)
      await flush()
    },
    async pass(ms) {
      world.tick(ms)
      await flush()
    },
    personWrites: () => host.listener.heard(CHAT, 'person'),
  }
  await crew.person('start', { name: 'crew', session_id: CHAT })
  for (const name of ['ann', 'bo']) await crew.person('spawn', { name })
  return crew
}
