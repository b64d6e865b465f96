import { randomUUID } from 'node:crypto'
import { SquadError } from '../contract/errors.ts'
import type { Access } from '../contract/squad.ts'
import { listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { remembered } from '../store/remembered.ts'
import type { Worker } from '../store/rows.ts'

/** Stands for "no worker" wherever a worker's name is expected. */
export const UNASSIGNED = '-'

export const WORKERS = `SELECT id, squad_id, name, project, folder, session_id, state, has_history, access, provider, model, preset,
  role, from_library, tools, paused_by, created_by, closed_at FROM workers`

export const newSessionId = () => `session-${randomUUID()}`

/** Where the worker's session runs. */
export const folderOf = (worker: Worker): string => worker.folder ?? worker.project

const OPEN = 'INDEXED BY open_workers WHERE squad_id = ? AND closed_at IS NULL'

const allOpen = remembered(['workers'], (db, squadId: number) =>
  db.all<Worker>(`${WORKERS} ${OPEN} ORDER BY id`, squadId),
)

const openByName = remembered(['workers'], (db, squadId: number, name: string) =>
  db.get<Worker>(`${WORKERS} ${OPEN} AND name = ?`, squadId, name),
)

export function openWorkers({ db, squad }: View): Worker[] {
  return allOpen(db, squad.id).map((worker) => ({ ...worker }))
}

export const countWorkers = ({ db, squad }: View): number =>
  Number(db.value(`SELECT count(*) FROM workers ${OPEN}`, squad.id))

/** Letter case does not matter. */
export function findWorker({ db, squad }: View, name: string): Worker | undefined {
  const worker = openByName(db, squad.id, name)
  return worker && { ...worker }
}

export function getWorker(view: View, name: string): Worker {
  const worker = findWorker(view, name)
  if (worker) return worker
  const names = openWorkers(view).map((open) => open.name)
  const choices = names.length > 0 ? `The workers are ${listed(names, 30)}.` : 'The squad has no workers yet.'
  throw new SquadError(
    'not_found',
    `There is no worker ${JSON.stringify(name)}. ${choices} Spawn a worker before you name it.`,
  )
}

/** A name as tasks spell it, which may be that of a closed worker; null for unassigned. */
export function assigneeNamed(view: View, name: string): string | null {
  if (name === UNASSIGNED) return null
  const sql = 'SELECT name FROM workers WHERE squad_id = ? AND name = ? ORDER BY id DESC'
  return view.db.value<string>(sql, view.squad.id, name) ?? getWorker(view, name).name
}

const personaById = remembered(['workers'], (db, id: number) =>
  db.value<string | null>('SELECT persona FROM workers WHERE id = ?', id),
)

export function personaOf({ db }: View, worker: Worker): string | null {
  return personaById(db, worker.id) ?? null
}

/** Why a writer can't write for now. A worker never gets more than the orchestrator has. */
export function writeBan(view: View, worker: Worker): string | undefined {
  if (worker.access !== 'write') return undefined
  if (view.squad.orchestrator_access === 'read-only') return 'while this chat is read-only'
  return view.core
    .parts('writeBans')
    .map((ban) => ban(view, worker))
    .find(Boolean)
}

export function accessOf(view: View, worker: Worker): Access {
  return writeBan(view, worker) ? 'read-only' : worker.access
}

export function updateWorker(
  tx: Tx,
  worker: Worker,
  event: string,
  changes: Partial<Worker & { persona: string | null }>,
): void {
  tx.db.update('workers', { id: worker.id }, changes)
  Object.assign(worker, changes)
  record(tx, `worker.${event}`, { project: worker.project, worker: worker.name })
}

export function refuseOtherProject(worker: Worker, project: string): void {
  if (worker.project === project) return
  throw new SquadError(
    'conflict',
    `${worker.name} works in ${worker.project}, but the task belongs to ${project}. Choose a worker of that project.`,
  )
}

export function refuseIfPaused({ caller }: Tx, worker: Worker | undefined): void {
  if (caller.kind !== 'orchestrator' || worker?.paused_by !== 'person') return
  throw new SquadError(
    'forbidden',
    `The person paused ${worker.name}. Leave it and its task as they are until they resume it.`,
  )
}

export function callingWorker({ caller }: Tx): Worker {
  if (caller.kind === 'worker') return caller.worker
  throw new SquadError('forbidden', 'Only a worker can do this.')
}

/** Ends the calling agent's turn with no further model request. */
export function endTurn({ caller }: Tx): void {
  if ('call' in caller) caller.call.endTurn()
}
