/** Seeded boards of any size in three shapes, and a squad to put them on. */
import { LIMITS } from '../../src-host/contract/limits.ts'
import { call, gate, say } from '../harness/replies.ts'
import { startSquad, type TestSquad } from '../harness/squad.ts'
import { waitFor, type Rig } from './rig.ts'

const VERBS = ['Fix', 'Add', 'Remove', 'Document', 'Test', 'Rename', 'Speed up', 'Translate', 'Review', 'Migrate']
const NOUNS = ['the login form', 'billing export', 'search index', 'retry logic', '设置页面', 'audit log', 'CSV import']

/** The same whole number below `limit` for the same seed. */
export function pick(seed: number, limit: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x85ebca6b)
  return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % limit
}

export const sentence = (seed: number) => `${VERBS[pick(seed, VERBS.length)]} ${NOUNS[pick(seed + 7, NOUNS.length)]}`

/** The tasks that the task with this id waits for. */
export const SHAPES = {
  wide: () => [],
  chain: (id) => (id > 1 ? [id - 1] : []),
  random: (id) => (id > 3 ? [0, 1, 2].slice(pick(id, 3)).map((link) => 1 + pick(id * 3 + link, id - 1)) : []),
} satisfies Record<string, (id: number) => number[]>

export type Shape = keyof typeof SHAPES

export function drafts(shape: Shape, first: number, last: number) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).map((id) => ({
    key: `k${id}`,
    title: `${sentence(id)}, part ${id}`,
    description: `${[1, 2, 3, 4, 5, 6].map((line) => sentence(id * line)).join('. ')}.`,
    blocked_by: SHAPES[shape](id).map((other) => `k${other}`),
    // Three scopes for four workers, so that one always looks in vain for something to start.
    write_scopes: [`src/module-${id % 3}/**`],
  }))
}

/** The first and last id of each call that takes a board from one size to another. */
export function batches(from: number, to: number): [number, number][] {
  const size = LIMITS.tasksPerCall
  const firsts = Array.from({ length: Math.ceil((to - from) / size) }, (_, index) => from + 1 + index * size)
  return firsts.map((first) => [first, Math.min(first + size - 1, to)])
}

/** New tasks are indexed for search in the background, in order. */
export const untilIndexed = (squad: TestSquad, lastId: number) =>
  waitFor('the search index', async () => (await squad.board({ q: `part k${lastId}` })).items.length > 0)

export async function fill(squad: TestSquad, shape: Shape, from: number, to: number): Promise<void> {
  for (const [first, last] of batches(from, to)) await squad.create(...drafts(shape, first, last))
  await untilIndexed(squad, to)
}

/** Workers whose model never answers, so that the board stands still. */
export function startStillSquad(
  { dsh, model }: Rig,
  { name = 'crew', workers = ['ada', 'ben', 'cy', 'dee'] } = {},
): Promise<TestSquad> {
  model.script(({ worker }) => (worker ? { holdUntil: gate() } : say('Noted.')))
  return startSquad(dsh, model, { name, workers })
}

/** As a campaign's `workMs`, it keeps each worker in the middle of its first request. */
export const HOUR_MS = 3_600_000

export const PLAN_OBJECTIVE = 'Rebuild the shop'

export const planOf = (tasks: number, shape: Shape = 'random') => ({
  objective: PLAN_OBJECTIVE,
  roles: [{ name: 'builder' }],
  tasks: drafts(shape, 1, tasks).map((task) => ({ ...task, role: 'builder', write_scopes: [`src/${task.key}/**`] })),
})

export const preflight = (squad: TestSquad) =>
  squad.command<{ warnings: { id: string }[] }>('plan', { action: 'preflight', id: 1 })

/** Takes the squad's first plan as far as its start, and returns the command for that. */
export async function approvePlan(squad: TestSquad): Promise<() => Promise<unknown>> {
  const stamp = { id: 1, revision: 1 }
  for (const { id } of (await preflight(squad)).warnings) await squad.command('plan_accept', { ...stamp, warning: id })
  await squad.command('plan_approve', stamp)
  const { confirmation } = await squad.command<{ confirmation: string }>('plan_confirm', stamp)
  return () => squad.command('plan_run', { ...stamp, confirmation })
}

/** Lengthens the orchestrator's chat by steps of a paragraph and ten tool calls. */
export async function talk({ dsh, model }: Rig, squad: TestSquad, steps: number): Promise<void> {
  await squad.untilAtRest(squad.chat)
  const before = model.requestsOf(squad.chat).length
  for (let step = 0; step < steps; step++) {
    const looks = Array.from({ length: 10 }, (_, at) => call('squad_memory', { search: `k${step * 10 + at}` }))
    model.cue(squad.chat, () => [say(`**Step ${step}.** ${drafts('wide', step, step)[0]?.description}`), ...looks])
  }
  await dsh.prompt(squad.chat, 'Think aloud.')
  await waitFor('the chat', () => model.requestsOf(squad.chat)[before + steps]?.endedAt !== undefined)
}

export const countsOf = async (squad: TestSquad) => (await squad.board({ limit: 1 })).counts
