/**
 * The campaign that the request, byte and time budgets are stated for. An ordinary chat starts a squad, then in one step
 * spawns its workers and creates layers of tasks, each depending on two of the layer before. A task is one model request.
 */
import type { Dsh } from './dsh.ts'
import type { ModelRequest, ScriptedModel } from './model.ts'
import { call, report, say, type Reply } from './replies.ts'
import { TestSquad } from './squad.ts'

export interface CampaignOptions {
  name?: string
  workers?: number
  layers?: number
  width?: number
  /** How long the model takes over a task. */
  workMs?: number
  /** Keeps every report back until this settles. */
  holdUntil?: PromiseLike<unknown>
}

export interface CampaignTask {
  key: string
  title: string
  blocked_by: string[]
  write_scopes: string[]
}

export interface Campaign {
  squad: TestSquad
  tasks: CampaignTask[]
  /** Resolves to the request in which the orchestrator hears that the board has drained. */
  finished: Promise<ModelRequest>
}

export function campaignTasks({ layers = 4, width = 6 }: CampaignOptions = {}): CampaignTask[] {
  const keyOf = (layer: number, column: number) => `t${layer}-${column % width}`
  return Array.from({ length: layers * width }, (_, index) => {
    const layer = Math.floor(index / width)
    const key = keyOf(layer, index)
    const blocked_by = layer === 0 ? [] : [keyOf(layer - 1, index), keyOf(layer - 1, index + 1)]
    return { key, title: `Build ${key}`, blocked_by, write_scopes: [`${key}.txt`] }
  })
}

/** The orchestrator's one step that sets the campaign up. */
export function setUpCalls(options: CampaignOptions): Reply[] {
  const { workers = 4 } = options
  const spawns = Array.from({ length: workers }, (_, index) => call('squad_spawn', { name: `w${index + 1}` }))
  return [...spawns, call('squad_task_create', { tasks: campaignTasks(options) })]
}

/** Takes over the model's script and sends the first prompt. The script reads only the chat, so DSH may restart under it. */
export async function startCampaign(dsh: Dsh, model: ScriptedModel, options: CampaignOptions = {}): Promise<Campaign> {
  const { name = 'campaign', workMs = 200, holdUntil } = options
  const tasks = campaignTasks(options)
  const folder = await dsh.project(name)
  const chat = await dsh.newChat(folder)
  const squad = new TestSquad(dsh, model, { name, folder, chat })
  const finished = Promise.withResolvers<ModelRequest>()

  async function orchestrate(request: ModelRequest): Promise<Reply | Reply[]> {
    if (!request.tools.includes('squad_spawn')) return call('squad_start', { name })
    const lastCall = request.toolResults.at(-1)?.name
    if (lastCall === 'squad_start') return setUpCalls(options)
    const { counts } = await squad.board({ limit: 1 })
    if (lastCall !== undefined || counts.done < tasks.length) return say('The squad is at work.')
    finished.resolve(request)
    return say('Everything is built.')
  }

  model.script((request) =>
    request.worker ? { ...report(`Built #${request.task?.id}.`), delayMs: workMs, holdUntil } : orchestrate(request),
  )
  await dsh.prompt(chat, 'Build everything with a squad.')
  return { squad, tasks, finished: finished.promise }
}
