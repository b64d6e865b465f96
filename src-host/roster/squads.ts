import { z } from 'zod'
import { countOpenAsks } from '../asks/asks.ts'
import { countTasks } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import type { SquadView } from '../contract/squad.ts'
import { defineCommand, defineGlobalQuery } from '../engine/define.ts'
import { listed } from '../engine/text.ts'
import type { Core, Tx, View } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { openWorkers } from './workers.ts'

export function findSquad({ db }: Core, name: string): number | undefined {
  return db.value('SELECT id FROM squads WHERE name = ?', name)
}

/** With no name, the only squad there is. */
export function squadNamed(core: Core, name: string | undefined): number {
  const id = name === undefined ? undefined : findSquad(core, name)
  if (id !== undefined) return id
  const squads = core.db.all<{ id: number; name: string }>(
    'SELECT id, name FROM squads WHERE NOT importing ORDER BY id',
  )
  if (name === undefined && squads.length === 1 && squads[0]) return squads[0].id
  if (squads.length === 0) throw new SquadError('not_found', 'There is no squad yet. Start one first.')
  const choices = `The squads are ${listed(squads.map((squad) => squad.name))}.`
  if (name === undefined) throw new SquadError('invalid_input', `Say which squad, with ?squad=<name>. ${choices}`)
  throw new SquadError('not_found', `There is no squad ${JSON.stringify(name)}. ${choices}`)
}

export function toSquadView(view: View): SquadView {
  const { squad } = view
  return {
    name: squad.name,
    objective: squad.objective,
    orchestrator_session_id: squad.orchestrator_session,
    project: squad.project,
    concurrency: squad.concurrency,
    paused: squad.paused_by !== null,
    counts: countTasks(view),
    workers: openWorkers(view).length,
    open_asks: countOpenAsks(view.core, squad.id),
    created_at: squad.created_at,
  }
}

export function setObjective(tx: Tx, objective: string | null): void {
  updateSquad(tx, { objective: objective?.trim() || null })
  record(tx, 'squad.objective_set')
  for (const listener of tx.core.parts('onObjective')) listener(tx)
}

export const configure = defineCommand({
  name: 'configure',
  description: "Change the squad's objective, or how many tasks it runs at once.",
  callers: ['person'],
  input: z.strictObject({
    objective: input.longText.nullable().optional(),
    concurrency: z.number().int().min(1).max(LIMITS.workersPerSquad).optional(),
  }),
  run(tx, { objective, concurrency }) {
    if (objective !== undefined && objective !== tx.squad.objective) setObjective(tx, objective)
    if (concurrency !== undefined) updateSquad(tx, { concurrency })
    record(tx, 'squad.configured')
    return { squad: toSquadView(tx) }
  },
})

export const squadsQuery = defineGlobalQuery({
  path: 'squads',
  description: 'Every squad, oldest first: `{items}`.',
  input: z.strictObject({}),
  run: (core) => ({
    items: core.db
      .column<number>('SELECT id FROM squads WHERE NOT importing ORDER BY id')
      .map((id) => toSquadView(core.view(id))),
  }),
})
