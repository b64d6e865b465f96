import { z } from 'zod'
import { withdrawAsks } from '../asks/asks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { defineCommand } from '../engine/define.ts'
import { lines, listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Worker } from '../store/rows.ts'
import { askConsent, needsConsent } from './consent.ts'
import { resolveProject, saveProject } from './projects.ts'
import { workerView } from './queries.ts'
import { retryWorker, startWorker, workerUnavailable } from './sessions.ts'
import { accessOf, findWorker, getWorker, newSessionId, openWorkers, UNASSIGNED } from './workers.ts'

const RESERVED = ['person', 'orchestrator', 'squad', UNASSIGNED]

export const NewWorker = z.strictObject({
  name: input.name.refine((name) => !RESERVED.includes(name.toLowerCase()), 'is reserved; choose another'),
  project: input.folder.optional().describe('Workspace name or folder. Default: yours'),
  persona: input.longText.optional().describe('Its role and standing instructions'),
  access: z.enum(['read-only', 'write']).optional().describe('Default write. read-only has no shell'),
  model: input.line(200).optional(),
  preset: input.line(200).optional(),
})
export type NewWorker = z.output<typeof NewWorker>

export const spawn = defineCommand({
  name: 'spawn',
  description:
    'Add a worker: an agent with its own chat, confined to one project folder. A name in use returns that worker.',
  callers: ['orchestrator', 'person'],
  input: NewWorker,
  run(tx, draft) {
    const existing = findWorker(tx, draft.name)
    const worker = existing ? reuseWorker(tx, existing, draft) : addWorker(tx, draft)
    return { worker: workerView(tx, worker), created: !existing }
  },
  render: ({ worker: { name }, created }, view) => describeSpawn(view, getWorker(view, name), created),
})

function describeSpawn(view: View, worker: Worker, created: boolean): string {
  const kind = worker.access === 'write' ? 'a writer' : 'read-only'
  return lines(
    created
      ? `Added ${worker.name}, ${kind} in ${worker.project}.`
      : `${worker.name} already exists, ${kind} in ${worker.project}, and was left as it is.`,
    worker.state === 'needs_consent' &&
      'The person has been asked to allow that folder. Create its tasks now; they start once it is allowed.',
    accessOf(view, worker) !== worker.access && "It can't write while this chat is read-only.",
  )
}

function reuseWorker(tx: Tx, worker: Worker, draft: NewWorker): Worker {
  const project = draft.project === undefined ? worker.project : resolveProject(tx, draft.project)
  if (project !== worker.project || (draft.access ?? worker.access) !== worker.access) {
    throw new SquadError(
      'conflict',
      `${worker.name} already exists, with ${worker.access} access in ${worker.project}. Use another name, or close it first.`,
    )
  }
  if (worker.state === 'unavailable') {
    withdrawAsks(tx, workerUnavailable, worker.name)
    retryWorker(tx, worker)
  }
  return worker
}

export function addWorker(tx: Tx, draft: NewWorker): Worker {
  if (openWorkers(tx).length >= LIMITS.workersPerSquad) {
    throw new SquadError(
      'limit_reached',
      `A squad has at most ${LIMITS.workersPerSquad} workers. Close one, or queue the task for one that exists.`,
    )
  }
  const named = draft.project ?? tx.squad.project
  if (named === null)
    throw new SquadError('invalid_input', 'The worker needs a "project": a workspace name or a folder.')
  const project = resolveProject(tx, named)
  const access = draft.access ?? 'write'
  const mustAsk = access === 'write' && needsConsent(tx, project)
  const persona = draft.persona?.trim() ? draft.persona : null
  saveProject(tx, project)
  tx.db.insert('workers', {
    ...chooseModel(tx, draft.model),
    squad_id: tx.squad.id,
    name: draft.name,
    project,
    session_id: newSessionId(),
    state: 'needs_consent',
    access,
    preset: choosePreset(tx, draft.preset),
    role: input.name.safeParse(persona).data ?? null,
    persona,
    created_by: tx.actor,
    created_at: tx.now,
  })
  const worker = getWorker(tx, draft.name)
  record(tx, 'worker.added', { project, worker: worker.name })
  if (mustAsk) askConsent(tx, worker)
  else startWorker(tx, worker)
  return worker
}

/** Takes `provider/model`, or a model's id alone. */
export function chooseModel({ host }: View, named: string | undefined): Pick<Worker, 'provider' | 'model'> {
  const { models, default_model } = host.catalog()
  const choices = [...new Set([...(default_model ? [default_model] : []), ...models])]
  const spellings = (choice: string) =>
    [choice, choice.slice(choice.indexOf('/') + 1)].map((text) => text.toLowerCase())
  const chosen =
    named === undefined ? choices[0] : choices.find((choice) => spellings(choice).includes(named.toLowerCase()))
  if (chosen === undefined) {
    if (choices.length === 0)
      throw new SquadError('unavailable', "DSH has no model set up. The person must choose one in DSH's settings.")
    throw new SquadError(
      'not_found',
      `There is no model ${JSON.stringify(named)}. Leave it out for the default, or use one of ${listed(choices, 20)}.`,
    )
  }
  const [provider = '', ...model] = chosen.split('/')
  return { provider, model: model.join('/') }
}

export function choosePreset({ host }: View, named: string | undefined): string | null {
  if (named === undefined) return null
  const { presets } = host.catalog()
  const preset = presets.find((id) => id.toLowerCase() === named.toLowerCase())
  if (preset) return preset
  throw new SquadError(
    'not_found',
    `There is no DSH preset ${JSON.stringify(named)}. Leave it out for the default, or use one of ${listed(presets)}.`,
  )
}
