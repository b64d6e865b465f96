import { basename } from 'node:path'
import { z } from 'zod'
import { countTasks, getTask } from '../board/tasks.ts'
import type { WorkerStatus, WorkerView } from '../contract/squad.ts'
import { isStopping } from '../dispatch/attempts.ts'
import { Floor } from '../dispatch/floor.ts'
import { defineGlobalQuery, defineQuery } from '../engine/define.ts'
import { gather, inTurns, type Steps } from '../engine/steps.ts'
import { clip } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'
import { accessOf } from './workers.ts'

function statusOf(floor: Floor, worker: Worker): WorkerStatus {
  const { host, squad } = floor.view
  const session = worker.session_id
  if (worker.state !== 'ready') return worker.state
  if (isStopping(floor.view, session)) return 'stopping'
  if (host.isBusy(session) && host.isPersonDriven(session)) return 'chatting'
  if (worker.paused_by || squad.paused_by) return 'paused'
  const task = floor.workOf(worker)?.task
  if (!task) return 'idle'
  return task.status === 'running' ? 'working' : 'waiting'
}

export function workerView(view: View, worker: Worker, floor = new Floor(view)): WorkerView {
  const work = floor.workOf(worker)
  const held = work && { id: work.task.id, title: getTask(view, work.task.id).title, since: work.attempt.started_at }
  const persona = worker.from_library
    ? worker.role
    : view.db.value<string | null>('SELECT substr(persona, 1, 400) FROM workers WHERE id = ?', worker.id)
  const item: WorkerView = {
    name: worker.name,
    status: statusOf(floor, worker),
    session_id: worker.session_id,
    project: worker.project,
    project_name: basename(worker.project),
    access: accessOf(view, worker),
    persona: persona ? clip(persona.trim().split('\n', 1)[0] ?? '', 80) : null,
    model: `${worker.provider}/${worker.model}`,
    task: held ?? null,
    activity: view.host.activity(worker.session_id),
    counts: countTasks(view, worker.name),
  }
  for (const fields of view.core.parts('workerFields')) Object.assign(item, fields(view, worker))
  return item
}

export function readRoster(view: View): Steps<WorkerView[]> {
  const floor = new Floor(view)
  return gather(floor.workers.values().map((worker) => workerView(view, worker, floor)))
}

export const rosterQuery = defineQuery({
  path: 'roster',
  description: 'The open workers, oldest first: `{items}`.',
  input: z.strictObject({}),
  run: async (view) => ({ items: await inTurns(readRoster(view)) }),
})

export const catalogQuery = defineGlobalQuery({
  path: 'catalog',
  description: "This DSH's `{workspaces, models, default_model, presets, tools}`.",
  input: z.strictObject({}),
  async run({ host }) {
    await host.refreshCatalog()
    return host.catalog()
  },
})
