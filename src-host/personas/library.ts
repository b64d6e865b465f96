import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS, PERSONA_LIMITS } from '../contract/limits.ts'
import { Persona, personaText, type PersonaDetail, type PersonaSummary } from '../contract/personas.ts'
import { defineCommand } from '../engine/define.ts'
import { listed } from '../engine/text.ts'
import type { Core, Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { chooseModel, choosePreset } from '../roster/spawn.ts'
import { updateWorker, WORKERS } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { BUILT_IN } from './built-in.ts'
import { changeWorker } from './worker-edit.ts'

// The library belongs to the DSH home, so every squad shares it.

type Reader = Pick<Core, 'db'>
type Row<Shape> = Omit<Shape, 'tools'> & { tools: string | null; revision: number }

const fromRow = <Shape>({ tools, ...row }: Row<Shape>) => ({
  ...row,
  tools: tools === null ? null : (JSON.parse(tools) as string[]),
  built_in: false,
})
const shipped = (persona: Persona) => ({ ...persona, built_in: true, revision: 0 })

export function savedNames({ db }: Reader): string[] {
  return db.column('SELECT name FROM personas ORDER BY name')
}

export const personaNames = (reader: Reader) => [...BUILT_IN.map(({ name }) => name), ...savedNames(reader)]

export function lookUpPersona({ db }: Reader, name: string): Omit<PersonaDetail, 'workers'> | undefined {
  const builtIn = BUILT_IN.find((persona) => persona.name === name.toLowerCase())
  if (builtIn) return shipped(builtIn)
  const row = db.get<Row<Persona>>('SELECT * FROM personas WHERE name = ?', name)
  return row && fromRow<Persona>(row)
}

export function getPersona(reader: Reader, name: string): PersonaDetail {
  const persona = lookUpPersona(reader, name)
  if (persona) return { ...persona, workers: followersOf(reader, persona.name).length }
  throw new SquadError(
    'not_found',
    `There is no persona ${JSON.stringify(name)}. The library has ${listed(personaNames(reader), 20)}.`,
  )
}

export function listPersonas({ db }: Reader): PersonaSummary[] {
  const rows = db.all<Row<Omit<Persona, 'prompt' | 'report'>>>(
    'SELECT name, description, access, tools, model, preset, revision FROM personas ORDER BY name',
  )
  const roles = db.column<string>('SELECT role FROM workers WHERE from_library AND closed_at IS NULL')
  const followers = Map.groupBy(roles, (role) => role)
  const builtIn = BUILT_IN.map(shipped).map(({ prompt: _prompt, report: _report, ...summary }) => summary)
  return [...builtIn, ...rows.map(fromRow<Omit<Persona, 'prompt' | 'report'>>)].map((persona) => ({
    ...persona,
    workers: followers.get(persona.name)?.length ?? 0,
  }))
}

/** The persona without what the library knows about it. */
export function definitionOf({ name, description, prompt, report, access, tools, model, preset }: Persona): Persona {
  return { name, description, prompt, report, access, tools, model, preset }
}

const toRow = (persona: Persona) => ({
  ...definitionOf(persona),
  tools: persona.tools && JSON.stringify(persona.tools),
})

export function addPersona(tx: Tx, persona: Persona): void {
  if (lookUpPersona(tx, persona.name))
    throw new SquadError('conflict', `There is already a persona called ${persona.name}. Choose another name.`)
  if (Number(tx.db.value('SELECT count(*) FROM personas')) >= PERSONA_LIMITS.personas)
    throw new SquadError('limit_reached', `The library holds at most ${PERSONA_LIMITS.personas} personas. Delete one.`)
  tx.db.insert('personas', toRow(persona))
  record(tx, 'persona.added')
}

/** `wanted`, or else the first of wanted-2, wanted-3… that `fits`. */
export function numbered(wanted: string, fits: (name: string) => boolean): string {
  const stem = [...wanted].slice(0, LIMITS.nameCharacters - 5).join('')
  let name = wanted
  for (let count = 2; !fits(name); count++) name = `${stem}-${count}`
  return name
}

function followersOf({ db }: Reader, name: string): Worker[] {
  return db.all(`${WORKERS} WHERE from_library AND role = ? AND closed_at IS NULL`, name)
}

function forEachFollower(tx: Tx, name: string, change: (tx: Tx, worker: Worker) => void): void {
  for (const [squadId, workers] of Map.groupBy(followersOf(tx, name), (worker) => worker.squad_id)) {
    const theirs = squadId === tx.squad.id ? tx : { ...tx, ...tx.core.view(squadId) }
    for (const worker of workers) change(theirs, worker)
  }
}

function ownPersona(view: View, name: string): PersonaDetail {
  const persona = getPersona(view, name)
  if (!persona.built_in) return persona
  throw new SquadError('forbidden', `${persona.name} comes with Squad and can't be changed. Make a copy of it.`)
}

function withKnownChoices(view: View, persona: Persona): Persona {
  const model = persona.model === null ? undefined : chooseModel(view, persona.model)
  const preset = choosePreset(view, persona.preset ?? undefined)
  return { ...persona, model: model ? `${model.provider}/${model.model}` : null, preset }
}

/** Passes on only what changed, so that a worker keeps a model or tools that were chosen for it alone. */
function editPersona(tx: Tx, old: PersonaDetail, edited: Persona): void {
  const row = toRow({ ...edited, name: old.name })
  tx.db.update('personas', { name: old.name }, { ...row, revision: old.revision + 1 })
  record(tx, 'persona.edited')
  const changes = {
    persona: personaText(edited),
    // Some of its workers may be in a folder where the person never allowed a writer.
    ...(edited.access === 'read-only' && { access: edited.access }),
    ...(row.tools !== toRow(old).tools && { tools: row.tools }),
    ...(edited.model !== old.model && chooseModel(tx, edited.model ?? undefined)),
    ...(edited.preset !== old.preset && { preset: edited.preset }),
  }
  forEachFollower(tx, old.name, (theirs, worker) => changeWorker(theirs, worker, changes))
}

export const personaSave = defineCommand({
  name: 'persona_save',
  description:
    'Add a persona to the library or, with `expected_revision`, replace one. Its workers follow from their next request, but never gain access.',
  callers: ['person'],
  input: Persona.extend({ expected_revision: z.number().int().min(0).optional() }),
  run(tx, { expected_revision: expected, ...draft }) {
    const old = expected === undefined ? undefined : ownPersona(tx, draft.name)
    if (old && old.revision !== expected)
      throw new SquadError('stale_revision', `${old.name} has been edited since you opened it. Open it again.`)
    if (old) editPersona(tx, old, withKnownChoices(tx, draft))
    else addPersona(tx, withKnownChoices(tx, draft))
    return { persona: getPersona(tx, draft.name) }
  },
})

export const personaDelete = defineCommand({
  name: 'persona_delete',
  description: 'Remove a persona from the library. Its workers keep its text and settings as their own.',
  callers: ['person'],
  input: z.strictObject({ name: input.name }),
  run(tx, draft) {
    const { name } = ownPersona(tx, draft.name)
    forEachFollower(tx, name, (theirs, worker) => updateWorker(theirs, worker, 'edited', { from_library: 0 }))
    tx.db.run('DELETE FROM personas WHERE name = ?', name)
    record(tx, 'persona.deleted')
    return { name }
  },
})
