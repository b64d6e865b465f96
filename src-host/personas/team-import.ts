import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import type { ImportNote } from '../contract/personas.ts'
import { defineCommand } from '../engine/define.ts'
import { parseInput } from '../engine/execute.ts'
import { clip, messageOf } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { realFolder } from '../roster/projects.ts'
import { fitChoices, garbledLines, ImportOptions, Intake, note } from './import.ts'
import { numbered } from './library.ts'
import { cleanText } from './markdown.ts'
import { hasTeam, limitsIn, storeTeam, summaryOf, Team } from './teams.ts'

function readTeam(file: string): { team: Team; ignored: string[] } {
  const text = cleanText(file)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw new SquadError('invalid_input', `It is not a team's JSON file: ${clip(messageOf(error), 200)}`)
  }
  const team = parseInput(z.object(Team.shape), value)
  const names = team.workers.map(({ name }) => name.toLowerCase())
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice) throw new SquadError('invalid_input', `Two of its workers are called ${twice}. Give each its own name.`)
  return { team, ignored: Object.keys(value as object).filter((field) => !Object.hasOwn(Team.shape, field)) }
}

/** Joins the notes of each kind, since many workers tend to have the same one. */
function merged(notes: ImportNote[]): ImportNote[] {
  return [...Map.groupBy(notes, ({ code }) => code)].flatMap(([code, same]) =>
    note(code, [...new Set(same.flatMap(({ names }) => names))]),
  )
}

function fitTeam(tx: Tx, intake: Intake, wanted: Team, allowWrite: boolean): { team: Team; notes: ImportNote[] } {
  const notes: ImportNote[] = []
  const noted = <Result extends { notes: ImportNote[] }>(result: Result) => (notes.push(...result.notes), result)
  const personas = new Map(
    wanted.personas.map((persona) => [
      persona.name.toLowerCase(),
      noted(intake.take({ ...persona, ...noted(fitChoices(tx, persona, allowWrite)).choices })).persona,
    ]),
  )
  const workers = wanted.workers.map((worker) => {
    const project = worker.project !== null && isAbsolute(worker.project) ? realFolder(worker.project) : undefined
    if (worker.project !== null && !project) notes.push(...note('missing_folder', [worker.project]))
    return {
      ...worker,
      ...noted(fitChoices(tx, worker, allowWrite)).choices,
      project: project ?? null,
      persona: personas.get(worker.persona?.toLowerCase() ?? '')?.name ?? worker.persona,
    }
  })
  const name = numbered(wanted.name, (candidate) => !hasTeam(tx, candidate))
  const limits = Object.fromEntries(limitsIn(tx.core, wanted).map(({ part, saved }) => [part.name, saved]))
  const unknownLimits = Object.keys(wanted.limits).filter((part) => !Object.hasOwn(limits, part))
  notes.push(...note('renamed', name === wanted.name ? [] : [wanted.name]), ...note('ignored_fields', unknownLimits))
  return { team: { name, workers, personas: [...personas.values()], limits }, notes }
}

export const teamImport = defineCommand({
  name: 'team_import',
  description: "Add a template, and its personas, from a team's JSON file. It replaces nothing and starts nothing.",
  callers: ['person'],
  input: z.strictObject({
    text: z.string(),
    ...ImportOptions,
    allow_limits: z.boolean().optional().describe('Without this, starting it leaves the limits alone'),
  }),
  before: ({ host }) => host.refreshCatalog(),
  run(tx, { text, preview, allow_write: allowWrite = false, allow_limits: allowLimits }) {
    const { team: wanted, ignored } = readTeam(text)
    const intake = new Intake(tx)
    const { team, notes } = fitTeam(tx, intake, wanted, allowWrite)
    if (!preview) {
      intake.save()
      storeTeam(tx, allowLimits ? team : { ...team, limits: {} })
    }
    return {
      team: summaryOf(team),
      wants_write: [...wanted.workers, ...wanted.personas].some(({ access }) => access === 'write'),
      notes: merged([...garbledLines(text), ...notes, ...note('ignored_fields', ignored)]),
    }
  },
})
