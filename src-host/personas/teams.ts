import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS, PERSONA_LIMITS } from '../contract/limits.ts'
import { Persona, type TeamSummary } from '../contract/personas.ts'
import { defineCommand } from '../engine/define.ts'
import { parseInput } from '../engine/execute.ts'
import { listed, oneLine } from '../engine/text.ts'
import type { Core, TeamLimits, Tx, View } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { addWorker, NewWorker } from '../roster/spawn.ts'
import { findWorker, openWorkers, personaOf } from '../roster/workers.ts'
import { Intake } from './import.ts'
import { definitionOf, lookUpPersona } from './library.ts'
import { delegationOf, DelegationChanges, setDelegation } from './planner.ts'
import { setupOf } from './worker-edit.ts'

const { access, tools, model, preset } = Persona.shape

const TeamWorker = z.strictObject({
  name: NewWorker.shape.name,
  /** Null for the folder of the squad that starts the team. */
  project: input.folder.nullable().default(null),
  persona: z
    .string()
    .max(LIMITS.textBytes * 2)
    .nullable()
    .default(null),
  role: input.name.nullable().default(null),
  access,
  tools,
  model,
  preset,
})

/** A template holds no tasks and no schedules, so starting one sets nothing running. */
export const Team = z.strictObject({
  name: input.name,
  workers: input.listOf(TeamWorker, LIMITS.workersPerSquad),
  personas: input.listOf(Persona, LIMITS.workersPerSquad).default([]),
  limits: z.record(z.string(), z.unknown()).default({}),
})
export type Team = z.output<typeof Team>

const SquadLimits = DelegationChanges.extend({
  concurrency: z.number().int().min(1).max(LIMITS.workersPerSquad).optional(),
})

export const squadLimits: TeamLimits = {
  name: 'squad',
  schema: SquadLimits,
  read: (view) => ({ concurrency: view.squad.concurrency, ...delegationOf(view) }),
  apply(tx, { concurrency, planner_mode, depth }: z.output<typeof SquadLimits>) {
    if (concurrency !== undefined) updateSquad(tx, { concurrency })
    // Switching planner mode off would let the squad's other workers write.
    setDelegation(tx, { depth, ...(planner_mode && { planner_mode }) })
  },
}

/** Each known part of the team's limits, checked. */
export function limitsIn(core: Core, team: Team): { part: TeamLimits; saved: unknown }[] {
  return core
    .parts('teamLimits')
    .filter(({ name }) => Object.hasOwn(team.limits, name))
    .map((part) => ({ part, saved: parseInput(part.schema, team.limits[part.name]) }))
}

export function getTeam({ db }: Pick<Core, 'db'>, name: string): Team {
  const body = db.value<string>('SELECT body FROM teams WHERE name = ?', name)
  if (body) return JSON.parse(body) as Team
  const names = db.column<string>('SELECT name FROM teams ORDER BY name')
  throw new SquadError(
    'not_found',
    `There is no team ${JSON.stringify(name)}. Saved teams: ${listed(names) || 'none'}.`,
  )
}

export const hasTeam = ({ db }: View, name: string) => db.get('SELECT 1 FROM teams WHERE name = ?', name) !== undefined

export function summaryOf({ name, workers, limits }: Team): TeamSummary {
  return {
    name,
    limits,
    workers: workers.map((worker) => ({
      name: worker.name,
      project: worker.project,
      persona: worker.persona && oneLine(worker.persona, 80),
      access: worker.access,
    })),
  }
}

export function storeTeam(tx: Tx, team: Team): void {
  if (!hasTeam(tx, team.name) && Number(tx.db.value('SELECT count(*) FROM teams')) >= PERSONA_LIMITS.teams)
    throw new SquadError('limit_reached', `At most ${PERSONA_LIMITS.teams} teams can be saved. Delete one.`)
  tx.db.run('REPLACE INTO teams VALUES (?, ?, ?)', team.name, JSON.stringify(summaryOf(team)), JSON.stringify(team))
  record(tx, 'team.saved')
}

function teamOf(view: View, name: string): Team {
  const open = openWorkers(view)
  const followed = new Set(open.flatMap((worker) => (worker.from_library ? [String(worker.role)] : [])))
  const personas = [...followed].flatMap((role) => lookUpPersona(view, role) ?? [])
  return {
    name,
    workers: open.map((worker) => {
      const { from_library: isFromLibrary, ...setup } = setupOf(view, worker)
      const project = worker.project === view.squad.project ? null : worker.project
      const role = isFromLibrary || worker.role === personaOf(view, worker) ? null : worker.role
      return { name: worker.name, project, role, ...setup }
    }),
    personas: personas.filter((persona) => !persona.built_in).map(definitionOf),
    limits: Object.fromEntries(view.core.parts('teamLimits').map((part) => [part.name, part.read(view)])),
  }
}

export const teamSave = defineCommand({
  name: 'team_save',
  description: "Save the squad's workers, their personas and its limits as a template.",
  callers: ['person'],
  input: z.strictObject({ name: input.name, replace: z.boolean().optional() }),
  run(tx, { name, replace }) {
    if (hasTeam(tx, name) && !replace)
      throw new SquadError('conflict', `There is already a team called ${name}. Replace it, or choose another name.`)
    const team = teamOf(tx, name)
    if (team.workers.length === 0) throw new SquadError('conflict', 'The squad has no workers to save. Add one first.')
    storeTeam(tx, team)
    return { team: summaryOf(team) }
  },
})

export const teamStart = defineCommand({
  name: 'team_start',
  description: "Add a template's workers to the squad and apply its limits. A worker whose name is in use is skipped.",
  callers: ['person'],
  input: z.strictObject({
    name: input.name,
    project: input.folder.optional().describe("For workers with no folder of their own. Default: the orchestrator's"),
  }),
  *run(tx, { name, project }) {
    const team = getTeam(tx, name)
    // The library's version of a persona wins; the template's copy only stands in for one that is gone.
    const intake = new Intake(tx)
    for (const persona of team.personas) if (!lookUpPersona(tx, persona.name)) intake.take(persona)
    intake.save()
    const missing = team.workers.filter((worker) => !findWorker(tx, worker.name))
    for (const worker of missing) {
      const isCapped = worker.persona !== null && lookUpPersona(tx, worker.persona)?.access === 'read-only'
      addWorker(tx, {
        name: worker.name,
        project: worker.project ?? project,
        persona: worker.persona ?? undefined,
        role: worker.role ?? undefined,
        access: isCapped ? 'read-only' : worker.access,
        tools: worker.tools ?? undefined,
        model: worker.model ?? undefined,
        preset: worker.preset ?? undefined,
      })
      yield
    }
    for (const { part, saved } of limitsIn(tx.core, team)) part.apply(tx, saved as never)
    record(tx, 'team.started')
    const names = (workers: Team['workers']) => workers.map((worker) => worker.name)
    return { added: names(missing), skipped: names(team.workers.filter((worker) => !missing.includes(worker))) }
  },
})

export const teamDelete = defineCommand({
  name: 'team_delete',
  description: 'Remove a template. Workers that came from it stay.',
  callers: ['person'],
  input: z.strictObject({ name: input.name }),
  run(tx, draft) {
    const { name } = getTeam(tx, draft.name)
    tx.db.run('DELETE FROM teams WHERE name = ?', name)
    record(tx, 'team.deleted')
    return { name }
  },
})
