/** Times operations through the routes and the tools, and sets sizes side by side. */
import { call, say, type Reply } from '../harness/replies.ts'
import type { TestSquad } from '../harness/squad.ts'
import { duration, LONGEST_STALL_MS, median, middle, repeat, stall, timed, verdict } from './figures.ts'
import { watch, type Rig } from './rig.ts'

export interface Timing {
  ms: number
  /** Left out where it can't be told from DSH's own. */
  stallMs?: number
  stallCpuMs?: number
}

/** By the operation's name. */
export type Timings = Record<string, Timing>

/** The median round trip of a request, and the longest stall during any of them. */
export async function timeRoute({ dsh }: Rig, send: (run: number) => Promise<unknown>, runs = 9): Promise<Timing> {
  const { result, ...reading } = await watch(dsh, () => repeat(runs, (run) => timed(() => send(run))))
  return { ...reading, ms: median(result) }
}

/** The median time in a tool's handler, with the orchestrator making one call a step. */
export async function timeTool(
  { dsh, model }: Rig,
  squad: TestSquad,
  tool: string,
  args: (run: number) => object = () => ({}),
  runs = 5,
): Promise<Timing> {
  await squad.untilAtRest(squad.chat)
  const finished = Promise.withResolvers<void>()
  const cue = (reply: () => Reply) =>
    model.cue(squad.chat, ({ toolResults }) => {
      const failure = toolResults.find(({ isError }) => isError)
      if (failure) finished.reject(new Error(`${tool}: ${failure.text}`))
      return reply()
    })
  for (let run = 0; run < runs; run++) cue(() => call(tool, args(run)))
  cue(() => (finished.resolve(), say('Done.')))
  const reading = await watch(dsh, () => Promise.all([dsh.prompt(squad.chat, 'Go ahead.'), finished.promise]))
  return { ...reading, ms: median(reading.toolMs) }
}

/** Of several rounds of the same operations, each one's median time and median stall. */
export function mediansOf(rounds: Timings[]): Timings {
  const medians = Object.keys(rounds[0] ?? {}).map((name) => {
    const runs = rounds.flatMap((timings) => timings[name] ?? [])
    return [name, { ...middle(runs, 'stallMs'), ms: middle(runs, 'ms').ms }]
  })
  return Object.fromEntries(medians)
}

export const STALL_HEAD = ['Longest stall', `Under ${LONGEST_STALL_MS} ms`]

const isTooLong = (timing: Timing | undefined) => Number(timing?.stallMs) > LONGEST_STALL_MS

function stallCells(timings: Timing[], floorMeets: boolean): string[] {
  const stallMs = Math.max(...timings.map((timing) => timing.stallMs ?? NaN))
  const stallCpuMs = Math.max(...timings.map((timing) => timing.stallCpuMs ?? NaN))
  if (Number.isNaN(stallMs)) return ['', '']
  return [stall({ stallMs, stallCpuMs }), verdict(!timings.some(isTooLong), floorMeets)]
}

/**
 * A row for each operation: its time in each column, the slowest of that column's runs, and its longest stall. `floor`
 * has a floor's timings for each column.
 */
export function timingRows(columns: Timings[][], floor: Timings[] = []): string[][] {
  const names = new Set(columns.flat().flatMap((timings) => Object.keys(timings)))
  return [...names].map((name) => {
    const cells = columns.map((runs) => runs.flatMap((timings) => timings[name] ?? []))
    const floorMeets = cells.some((runs, column) => runs.some(isTooLong) && !isTooLong(floor[column]?.[name]))
    return [
      name,
      ...cells.map((runs) => (runs.length > 0 ? duration(Math.max(...runs.map(({ ms }) => ms))) : '')),
      ...stallCells(cells.flat(), floorMeets),
    ]
  })
}

/** The floor's figures are there to compare with, and have no target. */
export const floorRows = (columns: Timings[][], floor = 'The floor'): string[][] =>
  timingRows(columns).map(([name, ...cells]) => [`${floor}: ${name}`, ...cells.with(-1, '')])
