import { setImmediate } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS, PERSONA_LIMITS } from '../contract/limits.ts'
import type { ImportedPersona, ImportNote, Persona } from '../contract/personas.ts'
import { isAmong, keepsTool } from '../contract/tool-policy.ts'
import { defineCommand } from '../engine/define.ts'
import type { Tx, View } from '../engine/types.ts'
import { chooseModel, choosePreset } from '../roster/spawn.ts'
import { readAgentFile, type AgentFile } from './agent-file.ts'
import { addPersona, definitionOf, lookUpPersona, numbered } from './library.ts'

export const ImportOptions = {
  preview: z.boolean().optional().describe('Change nothing'),
  allow_write: z.boolean().optional().describe('Without this, everything imported is read-only'),
}

export const note = (code: ImportNote['code'], names: string[]): ImportNote[] =>
  names.length > 0 ? [{ code, names }] : []

/** Another encoding leaves replacement characters, but so do old slips in files that are otherwise fine. */
export function garbledLines(text: string): ImportNote[] {
  const numbers = text.split('\n').flatMap((line, index) => (line.includes('\uFFFD') ? [String(index + 1)] : []))
  return note('garbled_lines', numbers.slice(0, 20))
}

/** What `choose` gives, or why it refused. */
function orRefusal<Value>(choose: () => Value): Value | SquadError {
  try {
    return choose()
  } catch (error) {
    if (error instanceof SquadError) return error
    throw error
  }
}

type Choices = Pick<Persona, 'access' | 'tools' | 'model' | 'preset'>

/** Fits a file's choices to this DSH. Unknown tools stay listed, and come to life if a plugin adds them. */
export function fitChoices(
  view: View,
  wanted: Choices,
  allowWrite: boolean,
): { choices: Choices; notes: ImportNote[] } {
  const access = allowWrite ? wanted.access : 'read-only'
  const model = wanted.model === null ? null : orRefusal(() => chooseModel(view, String(wanted.model)))
  const preset = orRefusal(() => choosePreset(view, wanted.preset ?? undefined))
  const available = view.host.catalog().tools
  const matches = (name: string) => available.filter((tool) => isAmong([name], tool))
  const listed = wanted.tools ?? []
  const unknown = listed.filter((name) => matches(name).length === 0)
  const withheld = listed.filter((name) => matches(name).some((tool) => !keepsTool(access, listed, tool)))
  return {
    choices: {
      access,
      tools: wanted.tools,
      model: model === null || model instanceof SquadError ? null : `${model.provider}/${model.model}`,
      preset: preset instanceof SquadError ? null : preset,
    },
    notes: [
      ...note('unknown_tools', unknown),
      ...note('withheld_tools', withheld),
      ...note('unknown_model', model instanceof SquadError ? [String(wanted.model)] : []),
      ...note('unknown_preset', preset instanceof SquadError ? [String(wanted.preset)] : []),
    ],
  }
}

/** Gives each persona a name that replaces nothing, and saves them together. */
export class Intake {
  readonly #tx: Tx
  readonly #added = new Map<string, Persona>()

  constructor(tx: Tx) {
    this.#tx = tx
  }

  take(wanted: Persona): { persona: Persona; notes: ImportNote[] } {
    const holder = (name: string) => this.#added.get(name.toLowerCase()) ?? lookUpPersona(this.#tx, name)
    const name = numbered(wanted.name, (candidate) => {
      const held = holder(candidate)
      return !held || isDeepStrictEqual(definitionOf(held), definitionOf({ ...wanted, name: held.name }))
    })
    const same = holder(name)
    if (same) return { persona: definitionOf(same), notes: note('already_saved', [same.name]) }
    const persona = { ...wanted, name }
    this.#added.set(name.toLowerCase(), persona)
    return { persona, notes: note('renamed', name === wanted.name ? [] : [wanted.name]) }
  }

  save(): void {
    for (const persona of this.#added.values()) addPersona(this.#tx, persona)
  }
}

const File = z.strictObject({ name: input.line(1_000), text: z.string() })

type File = z.output<typeof File>

/** Filled before the transaction, a file at a time, since parsing many at once would hold up DSH. */
const parsed = new WeakMap<File, AgentFile | SquadError>()

async function parseFiles({ host }: View, { files }: { files: File[] }): Promise<void> {
  await host.refreshCatalog()
  const tooLarge = new SquadError('too_large', `It is larger than the limit of ${LIMITS.textBytes / 1024} kB.`)
  for (const file of files) {
    const fits = file.text.length <= LIMITS.textBytes * 2
    parsed.set(file, fits ? orRefusal(() => readAgentFile(file, host.catalog().tools)) : tooLarge)
    await setImmediate()
  }
}

function importFile(tx: Tx, intake: Intake, file: File, allowWrite: boolean): ImportedPersona {
  const read = parsed.get(file) as AgentFile | SquadError
  if (read instanceof SquadError)
    return { file: file.name, error: read.message, persona: null, wants_write: false, notes: [] }
  const fitted = fitChoices(tx, read.persona, allowWrite)
  const taken = intake.take({ ...read.persona, ...fitted.choices })
  const { prompt: _prompt, report: _report, ...persona } = taken.persona
  return {
    file: file.name,
    error: null,
    persona,
    wants_write: read.persona.access === 'write',
    notes: [...garbledLines(file.text), ...taken.notes, ...fitted.notes, ...note('ignored_fields', read.ignored)],
  }
}

export const personaImport = defineCommand({
  name: 'persona_import',
  description:
    "Add personas from markdown files, Squad's or Claude Code's. It replaces nothing, and says for each file what does not carry over, or why it can't be read.",
  callers: ['person'],
  input: z.strictObject({ files: input.listOf(File, PERSONA_LIMITS.filesPerImport), ...ImportOptions }),
  before: parseFiles,
  run(tx, { files, preview, allow_write: allowWrite = false }) {
    const intake = new Intake(tx)
    const items = files.map((file) => importFile(tx, intake, file, allowWrite))
    if (!preview) intake.save()
    return { items }
  },
})
