import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import { PERSONA_LIMITS } from '../contract/limits.ts'
import type { Delegation } from '../contract/personas.ts'
import { defineCommand, defineQuery } from '../engine/define.ts'
import { isWithin } from '../engine/paths.ts'
import { listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { reconfine, refreshRole } from '../roster/sessions.ts'
import { openWorkers } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { regate } from './regate.ts'

declare module '../store/rows.ts' {
  interface Squad {
    /** The folder that planner mode covers; null while it is off. */
    planner_folder: string | null
    delegation_depth: number
  }
}

/** A worker in a folder above can write in this one too. */
const overlaps = (folder: string, { project }: Worker) => isWithin(folder, project) || isWithin(project, folder)

export function isPlannerCovered({ squad }: View, worker: Worker): boolean {
  return squad.planner_folder !== null && overlaps(squad.planner_folder, worker)
}

export const plannerBan = (view: View, worker: Worker) =>
  isPlannerCovered(view, worker) ? 'while planner mode is on: it reports changes, and you make them' : undefined

export function delegationOf({ squad }: View): Delegation {
  return { planner_mode: squad.planner_folder !== null, depth: squad.delegation_depth }
}

export const DelegationChanges = z.strictObject({
  planner_mode: z.boolean().optional(),
  depth: z.number().int().min(1).max(PERSONA_LIMITS.depth).optional().describe('Levels below the orchestrator'),
})

export function setDelegation(tx: Tx, { planner_mode, depth }: z.output<typeof DelegationChanges>): void {
  if (depth !== undefined) updateSquad(tx, { delegation_depth: depth })
  if (planner_mode === true && tx.squad.planner_folder === null) cover(tx, plannerFolder(tx))
  if (planner_mode === false) cover(tx, null)
  applyToMembers(tx)
}

function plannerFolder(tx: Tx): string {
  const { project: folder, orchestrator_session: session, id } = tx.squad
  if (session === null || folder === null)
    throw new SquadError('conflict', 'Planner mode needs an orchestrator chat, since only that may change files.')
  const held = `SELECT 1 FROM tasks WHERE squad_id = ? AND assignee = ? AND status IN ('todo', 'running', 'waiting', 'review')`
  const busy = openWorkers(tx)
    .filter((worker) => worker.access === 'write' && overlaps(folder, worker) && tx.db.get(held, id, worker.name))
    .map(({ name }) => name)
  if (busy.length === 0) return folder
  throw new SquadError(
    'conflict',
    `Planner mode can't start while writers hold tasks in ${folder}: ${listed(busy)}. Let those finish, or park or cancel them.`,
  )
}

function cover(tx: Tx, folder: string | null): void {
  const freed = openWorkers(tx).filter((worker) => worker.access === 'write' && isPlannerCovered(tx, worker))
  updateSquad(tx, { planner_folder: folder })
  for (const worker of freed) regate(tx, worker)
}

function applyToMembers(tx: Tx): void {
  record(tx, 'squad.delegation_set')
  reconfine(tx)
  if (tx.squad.orchestrator_session !== null) refreshRole(tx, tx.squad.orchestrator_session)
}

/** A chat in another folder can take the squad over. */
export function followOrchestratorFolder(tx: Tx): void {
  const { planner_folder: covered, project } = tx.squad
  if (covered === null || project === null || covered === project) return
  cover(tx, project)
  applyToMembers(tx)
}

export const delegationSet = defineCommand({
  name: 'delegation_set',
  description: 'Switch planner mode, or set how many levels of agents may work below the orchestrator.',
  callers: ['person'],
  input: DelegationChanges,
  run(tx, changes) {
    setDelegation(tx, changes)
    return delegationOf(tx)
  },
})

export const delegationQuery = defineQuery({
  path: 'delegation',
  description: '`{planner_mode, depth}`.',
  input: z.strictObject({}),
  run: delegationOf,
})
