/** Runs the campaign on one plugin, and reads its figures from what the model saw. */
import { campaignTasks, startCampaign, type CampaignOptions } from '../harness/campaign.ts'
import type { DshOptions } from '../harness/dsh.ts'
import type { ModelRequest } from '../harness/model.ts'
import { eventually } from '../harness/squad.ts'
import { median, sum } from './figures.ts'
import { pluginRow, WITHOUT_SQUAD, type Rig } from './rig.ts'

export interface Contestant {
  dshOptions: DshOptions
  /** Resolves once the first prompt is sent. `finished` is the orchestrator's last request. */
  start(rig: Rig, options: CampaignOptions): Promise<{ finished: Promise<ModelRequest> }>
  /** The number of the task, from 1, if this is the request that does its work. */
  taskOf(request: ModelRequest): number | undefined
}

export const SQUAD: Contestant = {
  dshOptions: {},
  start: ({ dsh, model }, options) => startCampaign(dsh, model, options),
  taskOf: ({ worker, task }) => (worker ? task?.id : undefined),
}

export const FLOOR: Contestant = { ...SQUAD, dshOptions: { patches: [WITHOUT_SQUAD, pluginRow('floor')] } }

export const PACED_FLOOR: Contestant = {
  ...SQUAD,
  dshOptions: { patches: [WITHOUT_SQUAD, pluginRow('floor', { paced: true })] },
}

export const SAVING_FLOOR: Contestant = {
  ...SQUAD,
  dshOptions: { patches: [WITHOUT_SQUAD, pluginRow('floor'), pluginRow('saves')] },
}

export const PACED_SAVING_FLOOR: Contestant = {
  ...SQUAD,
  dshOptions: { patches: [WITHOUT_SQUAD, pluginRow('floor', { paced: true }), pluginRow('saves')] },
}

export interface Score {
  requests: number
  bytes: number
  handOffMs: number
  wallMs: number
  /** The size of the system prompt and the tool list, by whose they are. */
  chatPrefix: number
  workerPrefix: number
  orchestratorPrefix: number
}

export function prefixBytes(request: ModelRequest | undefined): number {
  if (!request) return NaN
  return Buffer.byteLength(request.system + JSON.stringify(JSON.parse(request.body).tools))
}

export async function compete(rig: Rig, contestant: Contestant, options: CampaignOptions = {}): Promise<Score> {
  const { finished } = await contestant.start(rig, options)
  const startedAt = performance.now()
  const last = await finished
  const endedAt = await eventually('the last answer', () => last.endedAt)
  const { requests } = rig.model
  return {
    requests: requests.length,
    bytes: sum(requests.map(({ bytes }) => bytes)),
    handOffMs: median(handOffs(requests, contestant, options)),
    wallMs: endedAt - startedAt,
    chatPrefix: prefixBytes(requests[0]),
    workerPrefix: prefixBytes(requests.find(contestant.taskOf)),
    orchestratorPrefix: prefixBytes(last),
  }
}

/** For each task that has dependencies: from when they and its worker had finished, to its request. */
function handOffs(requests: ModelRequest[], { taskOf }: Contestant, options: CampaignOptions): number[] {
  const tasks = campaignTasks(options)
  const work = new Map(requests.map((request) => [tasks[(taskOf(request) ?? 0) - 1]?.key, request]))
  return tasks.flatMap(({ key, blocked_by }) => {
    const own = work.get(key)
    if (!own) throw new Error(`No worker was given the task ${key}.`)
    const previous = requests.findLast(
      ({ sessionId, startedAt }) => sessionId === own.sessionId && startedAt < own.startedAt,
    )
    const freeAt = Math.max(...[previous, ...blocked_by.map((other) => work.get(other))].map((r) => r?.endedAt ?? 0))
    return blocked_by.length > 0 ? [own.startedAt - freeAt] : []
  })
}
