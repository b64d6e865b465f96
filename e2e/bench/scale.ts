/** The board at growing sizes, in each shape, through the routes and the tools. */
import { setTimeout as sleep } from 'node:timers/promises'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { TestSquad } from '../harness/squad.ts'
import { blocks } from '../reference/markdown.ts'
import { batches, drafts, fill, pick, SHAPES, startStillSquad, untilIndexed, type Shape } from './boards.ts'
import { atMost, count, figures, kilobytes, megabytes, ratio, verdict, type Section } from './figures.ts'
import { STALL_HEAD, timeRoute, timeTool, timingRows, type Timings } from './operations.ts'
import { memoryOf, watch, withRig, type Rig } from './rig.ts'

const SIZES = [100, 1000, 10_000, 100_000]
/** How many times its cost at 100 tasks an update or a read may take. */
const GROWTH_LIMITS = new Map([
  [10_000, 2],
  [100_000, 3],
])
/** For the operations whose growth has a target. They take a few milliseconds, so a handful of samples is mostly noise. */
const SAMPLES = 101
const TOOL_SAMPLES = 51
const UPDATE = 'Edit a task'
const READ = 'Read a page of 100 cards'
const UPDATE_BY_TOOL = '`squad_task_update`'
const READ_BY_TOOL = '`squad_task_list`'

async function timeRoutes(rig: Rig, squad: TestSquad, shape: Shape, size: number): Promise<Timings> {
  // Past the first few tasks, which the workers hold.
  const some = (run: number) => 10 + pick(size + run, size - 10)
  const update = (args: object) => squad.command('task_update', args)
  const route = (send: (run: number) => Promise<unknown>, runs?: number) => timeRoute(rig, send, runs)
  return {
    [UPDATE]: await route((run) => update({ id: some(run), action: 'edit', title: `Edit ${run}` }), SAMPLES),
    'Drag a card': await route((run) => squad.command('task_move', { id: some(run), before: some(run + 50) })),
    "Change the last task's dependencies": await route(() =>
      update({ id: size, action: 'edit', blocked_by: [...SHAPES[shape](size), size - 2] }),
    ),
    'Cancel a task and reopen it': await route(async (run) => {
      await update({ id: some(run), action: 'cancel' })
      await update({ id: some(run), action: 'reopen' })
    }),
    [READ]: await route(() => squad.board(), SAMPLES),
    'Read the last page': await route(() => squad.board({ cursor: size - 90 })),
    'Read a task': await route((run) => squad.task(some(run))),
    'Read the roster': await route(() => squad.roster()),
    'Search for a common word': await route(() => squad.board({ q: 'billing' })),
    'Search for what no task has': await route(() => squad.board({ q: 'zeppelin' })),
  }
}

async function timeTools(rig: Rig, squad: TestSquad, size: number): Promise<Timings> {
  const edit = (run: number) => ({ id: size - run, action: 'edit', title: `Edit ${run}` })
  // The same call each time would trip the loop breaker.
  const list = (run: number) => ({ cursor: String(run + 1) })
  return {
    [UPDATE_BY_TOOL]: await timeTool(rig, squad, 'squad_task_update', edit, TOOL_SAMPLES),
    [READ_BY_TOOL]: await timeTool(rig, squad, 'squad_task_list', list, TOOL_SAMPLES),
    '`squad_status`': await timeTool(rig, squad, 'squad_status', undefined, 3),
  }
}

async function grow(rig: Rig, squad: TestSquad, shape: Shape, from: number, to: number): Promise<Timings> {
  const calls = batches(from, to)
  const add = (run: number) => squad.create(...drafts(shape, ...(calls[run] as [number, number])))
  return { 'Add up to 1,000 tasks in one call': await timeRoute(rig, add, calls.length) }
}

function measureShape(shape: Shape, sizes: number[]) {
  return withRig({}, async (rig) => {
    // A first pass on a squad of its own, so that the smallest board isn't the only one measured on cold code.
    const warmUp = await startStillSquad(rig, { name: 'warm-up' })
    await fill(warmUp, shape, 0, 100)
    await timeRoutes(rig, warmUp, shape, 100)

    const squad = await startStillSquad(rig)
    const columns = []
    for (const [index, size] of sizes.entries()) {
      const timings = await grow(rig, squad, shape, sizes[index - 1] ?? 0, size)
      await untilIndexed(squad, size)
      // The first tasks start, which is DSH's work.
      if (index === 0) await sleep(500)
      Object.assign(timings, await timeRoutes(rig, squad, shape, size), await timeTools(rig, squad, size))
      const page = JSON.stringify(await squad.board({ limit: LIMITS.cardsPerPage }))
      columns.push({ timings, pageBytes: Buffer.byteLength(page), heap: (await memoryOf(rig.dsh)).heap })
    }
    return { columns, idle: await watch(rig.dsh, () => sleep(2000)) }
  })
}

export const scale: Section = async ({ largest }) => {
  const sizes = SIZES.filter((size) => size <= largest)
  const shapes = Object.keys(SHAPES) as Shape[]
  const runs: Awaited<ReturnType<typeof measureShape>>[] = []
  for (const shape of shapes) runs.push(await measureShape(shape, sizes))
  const bySize = sizes.map((_, index) => runs.flatMap(({ columns }) => columns[index] ?? []))

  const growth = [UPDATE, UPDATE_BY_TOOL, READ, READ_BY_TOOL].flatMap((name) =>
    [...GROWTH_LIMITS]
      .filter(([size]) => size <= largest)
      .map(([size, limit]) => {
        const ratios = runs.map(({ columns }) => {
          const [small = NaN, large = NaN] = [0, sizes.indexOf(size)].map((at) => columns[at]?.timings[name]?.ms)
          return large / small
        })
        return [
          `${name}, ${count(size)} tasks against 100`,
          ...ratios.map(ratio),
          ...atMost(Math.max(...ratios), limit, ratio),
        ]
      }),
  )
  const pages = runs.map(({ columns }) => Math.max(...columns.map(({ pageBytes }) => pageBytes)))
  const heaps = runs.map(({ columns }) => (columns.at(-1)?.heap ?? NaN) - (columns[0]?.heap ?? NaN))
  return blocks(
    figures(
      'The board as it grows',
      "Median times by the number of tasks, for the slowest of the three shapes. A route's time is the HTTP round trip; a tool's is its handler's.",
      ['Operation', ...sizes.map(count), ...STALL_HEAD],
      timingRows(bySize.map((columns) => columns.map(({ timings }) => timings))),
    ),
    figures(
      'Growth by shape',
      '',
      ['Measure', 'Wide', 'Chain', 'Random', 'Target', 'Result'],
      [
        ...growth,
        ['Largest page', ...pages.map(kilobytes), kilobytes(50_000), verdict(Math.max(...pages) <= 50_000)],
        [`Heap gained from 100 to ${count(largest)} tasks`, ...heaps.map(megabytes), '', ''],
        ['Longest stall while idle', ...runs.map(({ idle }) => `${count(idle.stallMs)} ms`), '', ''],
      ],
    ),
  )
}
