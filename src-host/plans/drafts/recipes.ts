import { z } from 'zod'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { PLAN_LIMITS } from '../../contract/plan-graph.ts'
import { PlanFields, type Plan } from '../../contract/plans.ts'
import { defineCommand } from '../../engine/define.ts'
import { parseInput } from '../../engine/execute.ts'
import { record } from '../../engine/writes.ts'
import { getRun, planOf } from '../runs/store.ts'
import { createPlan, getSquadPlan, stampOf } from './store.ts'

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
