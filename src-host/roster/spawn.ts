import { z } from 'zod'
import { withdrawAsks } from '../asks/asks.ts'
import { finishUnassigning } from '../board/fan-out.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { personaText, ToolList, type Persona } from '../contract/personas.ts'
import { defineCommand } from '../engine/define.ts'
import { isSameName, lines, listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Worker } from '../store/rows.ts'
import { askConsent, needsConsent } from './consent.ts'
import { resolveProject, saveProject } from './projects.ts'
import { workerView } from './queries.ts'
import { retryWorker, startWorker, workerUnavailable } from './sessions.ts'
import { countWorkers, findWorker, getWorker, newSessionId, personaOf, UNASSIGNED, writeBan } from './workers.ts'

const RESERVED = ['person', 'orchestrator', 'squad', UNASSIGNED]

export const workerName = input.name.refine(
  (name) => !RESERVED.includes(name.toLowerCase()),
  'is reserved; choose another',
)

export const NewWorker = z.strictObject({
  name: workerName,
  project: input.folder.optional().describe('Workspace name or folder. Default: yours'),
  persona: input.longText
    .optional()
    .describe('implementer, reviewer, auditor, researcher, a saved name, or your own text'),
  access: z
    .enum(['read-only', 'write'])
    .optional()
    .describe("Default: the persona's, or write. read-only has no shell"),
  model: input.line(200).optional(),
  preset: input.line(200).optional(),
  tools: ToolList.optional().describe('The only tools it keeps'),
  role: input.name.optional().describe("What a task's persona must say to go to it. Default: its persona's name"),
})
export type NewWorker = z.output<typeof NewWorker>

export const spawn = defineCommand({
  name: 'spawn',
  description:
    'Add a worker: an agent with its own chat, confined to one project folder. A name in use returns that worker.',
  callers: ['orchestrator', 'person'],
  input: NewWorker,
  unlisted: ['tools', 'role'],
  run(tx, draft) {
    const existing = findWorker(tx, draft.name)
    const worker = existing ? reuseWorker(tx, existing, draft) : addWorker(tx, draft)
    return { worker: workerView(tx, worker), created: !existing }
  },
  render: ({ worker: { name }, created }, view) => describeSpawn(view, getWorker(view, name), created),
})

function describeSpawn(view: View, worker: Worker, created: boolean): string {
  const kind = worker.access === 'write' ? 'a writer' : 'read-only'
  const ban = writeBan(view, worker)
  const library = view.core.parts('personas').flatMap((personas) => personas.names(view))
  const isUnknownName = created && !worker.from_library && /^\S{1,60}$/.test(personaOf(view, worker) ?? '')
  return lines(
    created
      ? `Added ${worker.name}, ${kind} in ${worker.project}.`
      : `${worker.name} already exists, ${kind} in ${worker.project}, and was left as it is.`,
    worker.state === 'needs_consent' &&
      'The person has been asked to allow that folder. Create its tasks now; they start once it is allowed.',
    ban && `It can't write ${ban}.`,
    created &&
      worker.access === 'read-only' &&
      worker.role &&
      `It takes only tasks assigned to it, or with the persona "${worker.role}".`,
    isUnknownName &&
      library.length > 0 &&
      `No saved persona has that name, so that one word is all its persona says. Saved: ${listed(library, 20)}.`,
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
  if (countWorkers(tx) >= LIMITS.workersPerSquad) {
    throw new SquadError(
      'limit_reached',
      `A squad has at most ${LIMITS.workersPerSquad} workers. Close one, or queue the task for one that exists.`,
    )
  }
  const named = draft.project ?? tx.squad.project
  if (named === null)
    throw new SquadError('invalid_input', 'The worker needs a "project": a workspace name or a folder.')
  const project = resolveProject(tx, named)
  const settings = workerSettings(tx, draft)
  const mustAsk = settings.access === 'write' && needsConsent(tx, project)
  saveProject(tx, project)
  finishUnassigning(tx, draft.name)
  tx.db.insert('workers', {
    ...settings,
    squad_id: tx.squad.id,
    name: draft.name,
    project,
    session_id: newSessionId(),
    state: 'needs_consent',
    created_by: tx.actor,
    created_at: tx.now,
  })
  const worker = getWorker(tx, draft.name)
  record(tx, 'worker.added', { project, worker: worker.name })
  if (mustAsk) askConsent(tx, worker)
  else startWorker(tx, worker)
  return worker
}

export function findPersona(view: View, name: string | undefined): Persona | undefined {
  if (name === undefined || name.length > LIMITS.nameCharacters * 2) return undefined
  return view.core
    .parts('personas')
    .map((library) => library.find(view, name.trim()))
    .find(Boolean)
}

/** The columns that make a worker what it is. A library persona supplies whatever the draft leaves out. */
export function workerSettings(view: View, draft: Omit<NewWorker, 'name' | 'project'>) {
  const saved = findPersona(view, draft.persona)
  if (saved?.access === 'read-only' && draft.access === 'write') {
    throw new SquadError(
      'invalid_input',
      `The persona ${saved.name} is read-only. Leave out "access", or use a persona that writes, such as implementer.`,
    )
  }
  const own = draft.persona?.trim() ? draft.persona : null
  const role = draft.role ?? saved?.name ?? input.name.safeParse(own).data ?? null
  const tools = draft.tools ?? saved?.tools
  return {
    ...chooseModel(view, draft.model ?? saved?.model ?? undefined),
    access: draft.access ?? saved?.access ?? 'write',
    preset: choosePreset(view, draft.preset ?? saved?.preset ?? undefined),
    role,
    from_library: saved && role === saved.name ? 1 : 0,
    tools: tools ? JSON.stringify(tools) : null,
    persona: saved ? personaText(saved) : own,
  } satisfies Partial<Worker> & { persona: string | null }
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
    throw new SquadError('not_found', `There is no model ${JSON.stringify(named)}. Name one of ${listed(choices, 20)}.`)
  }
  const [provider = '', ...model] = chosen.split('/')
  return { provider, model: model.join('/') }
}

export function choosePreset({ host }: View, named: string | undefined): string | null {
  if (named === undefined) return null
  const { presets } = host.catalog()
  const preset = presets.find((id) => isSameName(id, named))
  if (preset) return preset
  throw new SquadError('not_found', `There is no DSH preset ${JSON.stringify(named)}. Name one of ${listed(presets)}.`)
}
