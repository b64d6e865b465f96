import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { upstreamOf } from '../contract/plan-graph.ts'
import { defineCommand } from '../engine/define.ts'
import { parseInput } from '../engine/execute.ts'
import { clip, fitting, isSameName, lines, paragraphs } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { mendArguments } from '../tools/arguments.ts'
import { schemaOf, type Schema as Shape } from '../tools/schema.ts'
import { runPreflight } from './drafts/approval.ts'
import { Draft, saveDraft, saveOrchestratorDraft } from './drafts/commands.ts'
import { ORCHESTRATOR_HELP, OWNER_HELP } from './drafts/help.ts'
import { getPlan, readPlan, stampOf, type PlanRow } from './drafts/store.ts'
import {
  draftMission,
  giveMission,
  heldMission,
  MissionDraft,
  NewMission,
  Verdicts,
  verify,
} from './missions/actions.ts'
import { authorise } from './missions/authorise.ts'
import { holdsMission } from './missions/owner.ts'
import { describePreflight, inspect } from './preflight/preflight.ts'
import { listPlans, summaryOf } from './queries.ts'

const SHOWN_BYTES = 12_000

/** `message` is what a model reads; the route gives the other fields too. */
type Outcome = { message: string } & Record<string, unknown>
type Action = (tx: Tx, fields: object) => Outcome

const helpFor = ({ caller }: Tx) => (caller.kind === 'worker' ? OWNER_HELP : ORCHESTRATOR_HELP)

/** The tool's schema says little, so a model's slips are mended here, and a wrong shape is answered with all of it. */
function action<Schema extends z.ZodType>(schema: Schema, run: (tx: Tx, fields: z.output<Schema>) => Outcome): Action {
  let shape: Shape | undefined
  return (tx, fields) => {
    if (tx.caller.kind === 'person') return run(tx, parseInput(schema, fields))
    let parsed: z.output<Schema>
    try {
      parsed = parseInput(schema, mendArguments(fields, (shape ??= schemaOf(schema))))
    } catch (error) {
      if (!(error instanceof SquadError)) throw error
      throw new SquadError(error.code, paragraphs(error.message, helpFor(tx)))
    }
    return run(tx, parsed)
  }
}

function saved(tx: Tx, row: PlanRow, next: string): Outcome {
  const preflight = inspect(tx, row)
  const message = lines(
    `Saved: ${JSON.stringify(stampOf(row))}`,
    describePreflight(preflight),
    preflight.errors.length > 0 ? 'Draft again with that id and revision to mend the errors.' : next,
  )
  return { ...stampOf(row), message }
}

function show(view: View, row: PlanRow, key: string | undefined): Outcome {
  const { tasks, ...settings } = readPlan(view, row)
  const task = tasks.find((known) => isSameName(known.key, key))
  if (task) return { message: clip(JSON.stringify(task), SHOWN_BYTES) }
  if (key !== undefined)
    throw new SquadError('not_found', `Plan ${row.id} has no task "${key}". Leave out "key" to list them.`)
  const whole = JSON.stringify(tasks)
  const outline = tasks.map(
    (one) => `${one.key}: ${clip(one.title, 60)} (after ${upstreamOf(one).join(', ') || 'nothing'})`,
  )
  const message = lines(
    `Plan ${row.id}, revision ${row.revision}, ${summaryOf(view, row).state}: ${clip(JSON.stringify(settings), SHOWN_BYTES / 2)}`,
    whole.length <= SHOWN_BYTES
      ? `Tasks: ${whole}`
      : lines(`${tasks.length} tasks; pass a "key" to read one.`, ...fitting(outline, SHOWN_BYTES)),
  )
  return { ...stampOf(row), message }
}

function list(view: View): Outcome {
  const plans = listPlans(view).map(
    ({ id, revision, state, title }) => `Plan ${id}, revision ${revision}, ${state}: ${title}`,
  )
  return { message: lines(...fitting(plans, 4_000)) || 'There are no plans.' }
}

const help: Action = (tx) => ({ message: helpFor(tx) })
const Show = z.looseObject({ id: input.numericId.optional(), key: input.line(60).optional() })

const SQUAD_ACTIONS: Record<string, Action> = {
  help,
  draft: action(Draft, (tx, draft) =>
    saved(
      tx,
      tx.caller.kind === 'person' ? saveDraft(tx, draft) : saveOrchestratorDraft(tx, draft),
      'The person approves and runs it under Plans in the Squad panel. Tell them so, and start none of its work.',
    ),
  ),
  preflight: action(
    z.strictObject({ id: input.numericId, revision: z.number().int().optional() }),
    (tx, { id, revision }) => {
      const preflight = runPreflight(tx, getPlan(tx, id, revision))
      return { ...preflight, message: describePreflight(preflight) }
    },
  ),
  show: action(Show, (tx, { id, key }) => (id === undefined ? list(tx) : show(tx, getPlan(tx, id), key))),
  mission: action(NewMission, (tx, draft) => {
    const mission = giveMission(tx, draft)
    return {
      ...mission,
      message: `Gave the mission as #${mission.task}. Its owner plans and runs it, and Squad wakes you with the report.`,
    }
  }),
}

const OWNER_ACTIONS: Record<string, Action> = {
  help,
  draft: action(MissionDraft, (tx, draft) =>
    saved(tx, draftMission(tx, draft), 'To start it, call the action "authorise" with that revision.'),
  ),
  authorise: action(z.looseObject({ revision: z.number().int() }), (tx, { revision }) => ({
    message: authorise(tx, revision),
  })),
  verify: action(Verdicts, (tx, verdicts) => ({ message: verify(tx, verdicts) })),
  show: action(Show, (tx, { key }) => show(tx, heldMission(tx).row, key)),
}

const objects = z.array(z.looseObject({})).optional()

export const plan = defineCommand({
  name: 'plan',
  description:
    'Plan and run your mission. action: draft (tasks), authorise (revision), verify (accept, reject), show, or help for every field.',
  forOrchestrator: {
    description:
      'action draft: a plan for the person to approve (tasks as in squad_task_create). preflight, show: by id. mission: a whole module that assignee breaks down. help: all fields.',
    omit: ['revision', 'accept', 'reject'],
  },
  callers: ['orchestrator', 'worker', 'person'],
  isOfferedTo: holdsMission,
  // So that a report in the same step follows the verdicts.
  exclusive: true,
  input: z.looseObject({
    action: z.string().toLowerCase(),
    id: input.numericId.optional(),
    objective: z.string().optional(),
    tasks: objects,
    roles: objects,
    assignee: z.string().optional(),
    revision: z.number().int().optional(),
    accept: z.array(input.taskRef).optional(),
    reject: z.looseObject({}).optional(),
  }),
  before: async ({ host }, { action: name }) =>
    void (['draft', 'preflight', 'authorise'].includes(name) && (await host.refreshCatalog())),
  run(tx, { action: name, ...fields }) {
    const actions = tx.caller.kind === 'worker' ? OWNER_ACTIONS : SQUAD_ACTIONS
    const known = name === 'authorize' ? 'authorise' : name
    if (Object.hasOwn(actions, known)) return (actions[known] as Action)(tx, fields)
    throw new SquadError(
      'invalid_input',
      paragraphs(`There is no action ${JSON.stringify(clip(name, 40))}.`, helpFor(tx)),
    )
  },
  render: ({ message }) => message,
})
