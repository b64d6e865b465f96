import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { ToolList, type WorkerSetup } from '../contract/personas.ts'
import { defineCommand, defineQuery } from '../engine/define.ts'
import type { Tx, View } from '../engine/types.ts'
import { withdrawNeedlessConsent } from '../roster/consent.ts'
import { workerView } from '../roster/queries.ts'
import { reconfine, startWorker } from '../roster/sessions.ts'
import { findPersona, NewWorker, workerSettings } from '../roster/spawn.ts'
import { renewSession } from '../roster/upkeep.ts'
import { getWorker, personaOf, updateWorker } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { toolListOf } from './policy.ts'
import { regate } from './regate.ts'

export function setupOf(view: View, worker: Worker): WorkerSetup {
  return {
    persona: worker.from_library ? worker.role : personaOf(view, worker),
    from_library: worker.from_library === 1,
    access: worker.access,
    tools: toolListOf(worker),
    model: `${worker.provider}/${worker.model}`,
    preset: worker.preset,
  }
}

export function changeWorker(tx: Tx, worker: Worker, changes: Partial<ReturnType<typeof workerSettings>>): void {
  const before = { ...worker }
  updateWorker(tx, worker, 'edited', changes)
  reconfine(tx, worker)
  if (before.access === 'read-only' && worker.access === 'write') regate(tx, worker)
  if (worker.state === 'needs_consent' && worker.access === 'read-only') {
    startWorker(tx, worker)
    withdrawNeedlessConsent(tx, worker.project)
  } else if (worker.preset !== before.preset && !worker.has_history) {
    // DSH fixes a session's preset, so one that has done work keeps its own until it is renewed.
    renewSession(tx, worker)
  }
}

const WorkerEdit = z.strictObject({
  name: input.name,
  persona: input.longText.nullable().optional().describe("A library persona's name, or the worker's own text"),
  access: NewWorker.shape.access.describe("Default: a library persona's, or as it was"),
  tools: ToolList.nullable().optional(),
  model: input.line(200).optional(),
  preset: input.line(200).nullable().optional(),
})

/** A field that is left out follows a library persona that has just been chosen, and otherwise stays as it is. */
function changesFor(view: View, worker: Worker, edit: z.output<typeof WorkerEdit>) {
  const chosen = findPersona(view, edit.persona ?? undefined)
  const kept = worker.from_library && edit.persona === undefined ? String(worker.role) : undefined
  const model = edit.model ?? chosen?.model ?? undefined
  const next = workerSettings(view, {
    persona: edit.persona ?? kept,
    ...(edit.access && { access: edit.access }),
    ...(edit.tools && { tools: edit.tools }),
    ...(edit.preset && { preset: edit.preset }),
    ...(model && { model }),
  })
  const leavesLibrary = edit.persona !== undefined && worker.from_library === 1
  return {
    ...(edit.persona !== undefined && { persona: next.persona, role: next.role, from_library: next.from_library }),
    ...((edit.access || chosen) && { access: next.access }),
    ...((edit.tools !== undefined || chosen || leavesLibrary) && { tools: edit.tools === null ? null : next.tools }),
    ...(model && { provider: next.provider, model: next.model }),
    ...((edit.preset !== undefined || chosen?.preset) && { preset: edit.preset === null ? null : next.preset }),
  }
}

export const workerEdit = defineCommand({
  name: 'worker_edit',
  description:
    "Change a worker's persona, access, tools or model from its next request, or its preset from its next session.",
  callers: ['person'],
  input: WorkerEdit,
  run(tx, edit) {
    const worker = getWorker(tx, edit.name)
    const changes = changesFor(tx, worker, edit)
    if (Object.keys(changes).length > 0) changeWorker(tx, worker, changes)
    return { worker: workerView(tx, worker) }
  },
})

export const workerSetupQuery = defineQuery({
  path: 'worker-setup',
  description: 'What `worker_edit` can change: `{persona, from_library, access, tools, model, preset}`.',
  input: z.strictObject({ name: input.name }),
  run: (view, { name }) => setupOf(view, getWorker(view, name)),
})
