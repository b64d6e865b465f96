/** The campaign on the rival, the floor and Squad, and the same with 50 workers. */
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually } from '../harness/squad.ts'
import {
  compete,
  FLOOR,
  PACED_SAVING_FLOOR,
  prefixBytes,
  SAVING_FLOOR,
  SQUAD,
  type Contestant,
  type Score,
} from './contest.ts'
import {
  atMost,
  bytes,
  count,
  duration,
  figures,
  median,
  megabytes,
  middle,
  ratio,
  stall,
  verdict,
  LONGEST_STALL_MS,
  type Section,
} from './figures.ts'
import { loadPreset, memoryOf, watch, withRig, WITHOUT_SQUAD, type Rig } from './rig.ts'
import { installRival } from './rival.ts'

const RIVAL_ROUNDS = 3
const FLEET = { workers: 50, layers: 20, width: 50 }
const IN_FLEET = [FLOOR, PACED_SAVING_FLOOR, SQUAD]
const WALL_LIMIT = 1.15
const IDLE_MS = 3000
/** How much an idle heap may drift and still count as flat. */
const FLAT_BYTES = 1e6

async function barePrefix({ dsh, model }: Rig): Promise<number> {
  await dsh.prompt(await dsh.newChat(await dsh.project('campaign')), 'Hello.')
  return prefixBytes(await eventually('a request', () => model.requests[0]))
}

const besideFloor = (time: number, floor: number) => `${duration(time)} (${ratio(time / floor)})`

/** Taking turns to go first spreads the machine's drift over all. */
const inTurn = (entrants: Contestant[], round: number) => (round % 2 ? entrants.toReversed() : entrants)

export const campaign: Section = async ({ rounds, rival: tarball }) => {
  const rival = tarball === undefined ? undefined : await installRival(tarball)
  const runs = new Map<Contestant | undefined, Score[]>()
  for (let round = 0; round < rounds; round++) {
    const entrants = [FLOOR, SAVING_FLOOR, SQUAD, ...(rival && round < RIVAL_ROUNDS ? [rival] : [])]
    for (const entrant of inTurn(entrants, round)) {
      const score = await withRig(entrant.dshOptions, (rig) => compete(rig, entrant))
      runs.set(entrant, [...(runs.get(entrant) ?? []), score])
    }
  }
  const bare = await withRig({ patches: [WITHOUT_SQUAD] }, barePrefix)

  const of = (who: Contestant | undefined, key: keyof Score) => median(runs.get(who)?.map((run) => run[key]) ?? [])
  const others = (key: keyof Score, unit: (value: number) => string) => [
    rival ? unit(of(rival, key)) : 'not run',
    unit(of(FLOOR, key)),
  ]
  const counted = (label: string, key: keyof Score, unit: (value: number) => string, limit: number) => [
    label,
    ...others(key, unit),
    unit(of(SAVING_FLOOR, key)),
    unit(of(SQUAD, key)),
    ...atMost(of(SQUAD, key), limit, unit),
  ]
  const timed = (label: string, key: keyof Score, limit: number) => [
    label,
    ...others(key, duration),
    besideFloor(of(SAVING_FLOOR, key), of(FLOOR, key)),
    besideFloor(of(SQUAD, key), of(FLOOR, key)),
    `${ratio(limit)} the floor`,
    verdict(of(SQUAD, key) <= of(FLOOR, key) * limit),
  ]
  const added = (value: number) => bytes(value - bare)
  return figures(
    'The campaign',
    `Medians of ${rounds} interleaved runs${rival ? ` (${Math.min(rounds, RIVAL_ROUNDS)} for the rival)` : ''}, each on a fresh DSH. With no plugin, a chat's system prompt and tools are ${bytes(bare)}.`,
    ['Measure', 'Rival', 'Floor', 'Saving floor', 'Squad', 'Target', 'Result'],
    [
      counted('Model requests', 'requests', count, 28),
      counted('Bytes sent to the model', 'bytes', megabytes, 800_000),
      timed('Hand-off, median', 'handOffMs', 1.25),
      timed('Wall time', 'wallMs', WALL_LIMIT),
      counted("Added to an ordinary chat's requests", 'chatPrefix', added, bare + 600),
      counted("Added to a worker's", 'workerPrefix', added, bare),
      counted("Added to the orchestrator's", 'orchestratorPrefix', added, bare + 9000),
    ],
  )
}

function runFleet(entrant: Contestant) {
  return withRig({ ...entrant.dshOptions, config: { concurrency: FLEET.workers } }, async (rig) => {
    const { dsh } = rig
    await loadPreset(rig)
    const before = await memoryOf(dsh)
    const run = await watch(dsh, () => compete(rig, entrant, FLEET))
    await sleep(IDLE_MS / 2)
    const idle = await memoryOf(dsh)
    await sleep(IDLE_MS)
    const later = await memoryOf(dsh)
    await dsh.advanceClock(11 * 60_000)
    await sleep(IDLE_MS)
    return { ...run, ...run.result, before, idle, later, released: await memoryOf(dsh) }
  })
}

type FleetRun = Awaited<ReturnType<typeof runFleet>>

export const fleet: Section = async ({ rounds }) => {
  const runs = new Map<Contestant, FleetRun[]>()
  for (let round = 0; round < rounds; round++)
    for (const entrant of inTurn(IN_FLEET, round))
      runs.set(entrant, [...(runs.get(entrant) ?? []), await runFleet(entrant)])
  const runsOf = (who: Contestant) => runs.get(who) ?? []
  const middleRun = (who: Contestant) => middle(runsOf(who), 'wallMs')
  const middleStall = (who: Contestant) => middle(runsOf(who), 'stallMs')
  const stallRange = (who: Contestant) => {
    const stalls = runsOf(who).map(({ stallMs }) => stallMs)
    return `${duration(Math.min(...stalls))} to ${duration(Math.max(...stalls))}`
  }
  // Runs of one round are close in time, so the machine's drift cancels out.
  const ratios = (who: Contestant) => runsOf(who).map((run, round) => run.wallMs / Number(runsOf(FLOOR)[round]?.wallMs))
  const againstFloor = (who: Contestant) =>
    `${ratio(median(ratios(who)))} (${ratio(Math.min(...ratios(who)))} to ${ratio(Math.max(...ratios(who)))})`
  const judge = (meets: (who: Contestant) => boolean) => verdict(meets(SQUAD), meets(PACED_SAVING_FLOOR))
  const own = middleRun(SQUAD)
  const each = (label: string, cell: (run: FleetRun) => string) => [label, ...IN_FLEET.map(middleRun).map(cell)]
  const plain = (label: string, cell: (run: FleetRun) => string) => [...each(label, cell), '', '']
  const memory = (label: string, key: 'before' | 'idle' | 'later' | 'released') =>
    each(label, (run) => `${megabytes(run[key].heap)} (${megabytes(run[key].rss)})`)
  return figures(
    '50 workers, 1,000 tasks',
    `The campaign with 20 layers of 50: for each, the middle one of ${rounds} interleaved runs by wall time. Memory is the heap after a collection, with the resident size in brackets. The rival is capped at 8 workers by default.`,
    ['Measure', 'Floor', 'Paced and saving', 'Squad', 'Target', 'Result'],
    [
      plain('Model requests', ({ requests }) => count(requests)),
      plain('Bytes sent to the model', (run) => megabytes(run.bytes)),
      plain('Wall time', ({ wallMs }) => duration(wallMs)),
      [
        'Against the floor of each round, median and range',
        '',
        ...[PACED_SAVING_FLOOR, SQUAD].map(againstFloor),
        `${ratio(WALL_LIMIT)} the floor`,
        judge((who) => median(ratios(who)) <= WALL_LIMIT),
      ],
      plain("Processor time on DSH's thread", ({ cpuMs }) => duration(cpuMs)),
      [
        'Longest stall, median',
        ...IN_FLEET.map(middleStall).map(stall),
        duration(LONGEST_STALL_MS),
        judge((who) => middleStall(who).stallMs <= LONGEST_STALL_MS),
      ],
      ['The same, in the best and worst run', ...IN_FLEET.map(stallRange), '', ''],
      [...memory('Memory at the start', 'before'), '', ''],
      [...memory('Once the workers are idle', 'idle'), '', ''],
      [...memory(`${IDLE_MS / 1000} s later`, 'later'), 'flat', verdict(own.later.heap - own.idle.heap < FLAT_BYTES)],
      [...memory('With the clock moved on 11 minutes', 'released'), '', ''],
    ],
  )
}
