import { z } from 'zod'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { PLAN_LIMITS } from '../../contract/plan-graph.ts'
import { objective, PlanFields, type Plan } from '../../contract/plans.ts'
import { defineCommand } from '../../engine/define.ts'
import { parseInput } from '../../engine/execute.ts'
import { paragraphs } from '../../engine/text.ts'
import type { Tx } from '../../engine/types.ts'
import { record } from '../../engine/writes.ts'
import { notify } from '../../orchestrator/notices.ts'
import { getRun, planOf, runsOf } from '../runs/store.ts'
import { adviceFor, DRAFT_HELP } from './help.ts'
import {
  createPlan,
  findOwnTwin,
  getSquadPlan,
  PLANS,
  readPlan,
  revisePlan,
  updatePlan,
  type PlanRow,
} from './store.ts'

export const Draft = z.strictObject({
  id: input.numericId.optional(),
  revision: z.number().int().optional(),
  ...PlanFields.shape,
})

export const stampOf = ({ id, revision }: PlanRow) => ({ id, revision })

export function saveDraft(tx: Tx, { id, revision, ...fields }: z.output<typeof Draft>): PlanRow {
  if (id === undefined) return createPlan(tx, fields)
  const row = getSquadPlan(tx, id, revision)
  // Without a revision, a draft could undo an edit that its writer never saw.
  if (revision === undefined && row.task_count > 0 && row.updated_by !== tx.actor) {
    throw new SquadError(
      'stale_revision',
      `Someone else has edited plan ${id}. Read it with the action "show", then pass its "revision".`,
    )
  }
  return revisePlan(tx, row, fields)
}

/** A model may leave out the id of the plan that it was asked for, or repeat its call. Neither makes another plan. */
export function saveOrchestratorDraft(tx: Tx, draft: z.output<typeof Draft>): PlanRow {
  const { id, revision: _revision, ...fields } = draft
  if (id !== undefined) return saveDraft(tx, draft)
  const wanted = tx.db.get<PlanRow>(`${PLANS} WHERE squad_id = ? AND awaits_draft = 1 ORDER BY id`, tx.squad.id)
  if (wanted) {
    throw new SquadError(
      'conflict',
      `Nothing was saved: the person waits for your draft of plan ${wanted.id}, ${JSON.stringify(wanted.title)}. Draft that one first, by passing "id": ${wanted.id}.`,
    )
  }
  return findOwnTwin(tx, fields) ?? createPlan(tx, fields)
}

export const planSave = defineCommand({
  name: 'plan_save',
  description: 'Make a plan, or save the given fields over one as its next revision.',
  callers: ['person'],
  input: Draft,
  run: (tx, draft) => stampOf(saveDraft(tx, draft)),
})

export const planGoal = defineCommand({
  name: 'plan_goal',
  description: 'Make an empty plan, and ask the orchestrator to draft it.',
  callers: ['person'],
  input: PlanFields.pick({ pattern: true, aim: true }).extend({ objective }),
  run(tx, fields) {
    if (tx.squad.orchestrator_session === null)
      throw new SquadError('conflict', 'This squad has no orchestrator to draft a plan. Start one by hand.')
    const row = createPlan(tx, fields)
    updatePlan(tx, row, 'requested', { awaits_draft: 1 })
    const text = paragraphs(
      `The person wants a plan for this goal:\n${fields.objective}`,
      `Look at the project if you need to, then call squad_plan with the action "draft", the id ${row.id} and your tasks. Do none of the work, and add no workers or tasks. ${adviceFor(readPlan(tx, row))}`,
      DRAFT_HELP,
    )
    notify(tx, { urgent: true, text })
    return stampOf(row)
  },
})

export const planDelete = defineCommand({
  name: 'plan_delete',
  description: 'Delete a plan that has never run.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    const row = getSquadPlan(tx, id)
    if (runsOf(tx, id).length > 0) throw new SquadError('conflict', `Plan ${id} has run, so it stays as the record.`)
    tx.db.run('DELETE FROM plan_revisions WHERE plan_id = ?', id)
    tx.db.run('DELETE FROM plans WHERE id = ?', id)
    record(tx, 'plan.deleted')
    if (row.updated_by === 'orchestrator') notify(tx, { text: `The person deleted plan ${id}. Do not draft it again.` })
    return { id }
  },
})

/** A link to the board would name an unrelated task in another squad. */
function withoutBoardLinks(plan: Plan): Plan {
  const keys = new Set(plan.tasks.map(({ key }) => key))
  const inPlan = (links: string[]) => links.filter((link) => keys.has(link))
  const tasks = plan.tasks.map((task) => ({ ...task, blocked_by: inPlan(task.blocked_by), after: inPlan(task.after) }))
  return { ...plan, tasks }
}

export const recipeSave = defineCommand({
  name: 'recipe_save',
  description: 'Keep the plan of a finished run as a recipe, for any squad.',
  callers: ['person'],
  input: z.strictObject({ run: input.numericId, name: input.name }),
  run(tx, { run: runId, name }) {
    const { db } = tx
    const run = getRun(tx, runId)
    getSquadPlan(tx, run.plan_id)
    if (run.state === 'running') throw new SquadError('conflict', 'Only a plan whose run is over can be a recipe.')
    if (db.get('SELECT 1 FROM plan_recipes WHERE name = ?', name))
      throw new SquadError('conflict', `There is already a recipe called "${name}". Use another name.`)
    if (Number(db.value('SELECT count(*) FROM plan_recipes')) >= PLAN_LIMITS.recipes)
      throw new SquadError('limit_reached', `Squad keeps at most ${PLAN_LIMITS.recipes} recipes. Delete one.`)
    const plan = withoutBoardLinks(planOf(tx, run))
    record(tx, 'plan.recipe_saved')
    return { id: db.insert('plan_recipes', { name, task_count: plan.tasks.length, plan: JSON.stringify(plan) }) }
  },
})

export const recipeUse = defineCommand({
  name: 'recipe_use',
  description: 'Make a new draft from a recipe. It needs preflight and approval like any other.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    const json = tx.db.value<string>('SELECT plan FROM plan_recipes WHERE id = ?', id)
    if (json === undefined) throw new SquadError('not_found', `There is no recipe ${id}.`)
    return stampOf(createPlan(tx, parseInput(PlanFields, JSON.parse(json))))
  },
})

export const recipeDelete = defineCommand({
  name: 'recipe_delete',
  description: 'Delete a recipe.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    if (tx.db.run('DELETE FROM plan_recipes WHERE id = ?', id) === 0)
      throw new SquadError('not_found', `There is no recipe ${id}.`)
    record(tx, 'plan.recipe_deleted')
    return { id }
  },
})
