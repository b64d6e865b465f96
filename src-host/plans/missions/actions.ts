import { z } from 'zod'
import { amendTask, requeueTask } from '../../board/actions.ts'
import { blockedBy, createTask } from '../../board/create.ts'
import { getTask, updateTask } from '../../board/tasks.ts'
import { refuseTwins } from '../../board/twins.ts'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { PLAN_LIMITS } from '../../contract/plan-graph.ts'
import { Budget, objective, PlanFields, scopes } from '../../contract/plans.ts'
import { Terms } from '../../contract/review.ts'
import type { Report } from '../../contract/task.ts'
import { currentAttempt, updateAttempt } from '../../dispatch/attempts.ts'
import { dropNudges } from '../../dispatch/messages.ts'
import { isSameName, listed, oneLine, paragraphs } from '../../engine/text.ts'
import type { Tx } from '../../engine/types.ts'
import { callingWorker, endTurn, getWorker } from '../../roster/workers.ts'
import type { Attempt, Task } from '../../store/rows.ts'
import { createPlan, missionOf, revisePlan, type PlanRow } from '../drafts/store.ts'
import {
  getRun,
  hasTasks,
  IS_OPEN,
  itemOf,
  itemsOf,
  runUnder,
  setBudget,
  staffOf,
  updateItem,
  type Run,
} from '../runs/store.ts'
import { listItems, unverifiedItems } from './owner.ts'
import { questionOf } from './questions.ts'

const notes = z.union(
  [input.longText, input.listOf(input.line(2_000), 50).transform((items) => items.join('\n'))],
  'must be text',
)

export const NewMission = z.strictObject({
  assignee: input.name,
  objective,
  title: input.title.optional(),
  boundaries: notes.optional(),
  inputs: notes.optional(),
  write_scopes: scopes.optional(),
  blocked_by: blockedBy.optional(),
  ...Terms.shape,
  budget: Budget.default({}),
})

export function giveMission(
  tx: Tx,
  { objective: goal, boundaries, inputs, budget, ...draft }: z.output<typeof NewMission>,
) {
  const owner = getWorker(tx, draft.assignee)
  if (staffOf(tx, owner))
    throw new SquadError(
      'forbidden',
      `${owner.name} is a temporary worker of a plan, so it can't hold a mission. Spawn a worker for it.`,
    )
  const hasBudget = Object.keys(budget).length > 0
  const description = paragraphs(
    goal,
    boundaries && `Boundaries:\n${boundaries}`,
    inputs && `Inputs:\n${inputs}`,
    hasBudget && `Budget, for you and your helpers together: ${JSON.stringify(budget)}`,
  )
  const whole = { ...draft, title: draft.title ?? oneLine(goal, 120), description }
  const task = createTask(tx, whole)
  refuseTwins(tx, [task], [whole])
  setBudget(tx, task.id, budget)
  return { id: createPlan(tx, { objective: goal, criteria: draft.criteria ?? [], budget }, task.id).id, task: task.id }
}

export interface Held {
  row: PlanRow
  mission: Task
  attempt: Attempt
}

/** The mission that the calling worker is on: itself, one of its items, or a helper's question. */
export function heldMission(tx: Tx): Held {
  const worker = callingWorker(tx)
  const attempt = currentAttempt(tx, worker)
  const item = attempt && itemOf(tx, attempt.task_id)
  const parent = attempt && (item ? getRun(tx, item.run_id).task_id : questionOf(tx, attempt.task_id)?.mission_task)
  const row = attempt && missionOf(tx, parent ?? attempt.task_id)
  const mission = row && getTask(tx, Number(row.mission_task))
  if (attempt && row && mission?.assignee === worker.name && !staffOf(tx, worker)) return { row, mission, attempt }
  throw new SquadError(
    'forbidden',
    'Your current task is not a mission of yours, so do it yourself and call squad_report.',
  )
}

/** A model may repeat these, but they are the mission's to set. */
const IGNORED = { objective: z.unknown().optional(), id: z.unknown().optional(), revision: z.unknown().optional() }

export const MissionDraft = PlanFields.pick({ tasks: true, concurrency: true })
  .required({ tasks: true })
  .extend(IGNORED)

export function draftMission(tx: Tx, { tasks, concurrency = null }: z.output<typeof MissionDraft>): PlanRow {
  return revisePlan(tx, heldMission(tx).row, { tasks, concurrency })
}

/** Hands the mission in for now. `awaitItems` takes that report, once the turn is over. */
export function waitForItems(tx: Tx, { mission, attempt }: Held, run: Run, summary: string): boolean {
  if (attempt.task_id !== mission.id || !hasTasks(tx, run, IS_OPEN)) return false
  dropNudges(tx, attempt)
  const report: Report = { status: 'done', summary, artifacts: [] }
  updateAttempt(tx, attempt, { report: JSON.stringify(report), report_state: 'saved' })
  endTurn(tx)
  return true
}

export const Verdicts = z.strictObject({
  ...IGNORED,
  accept: input.listOf(input.taskRef, PLAN_LIMITS.tasks).default([]),
  reject: z.record(z.string(), input.requiredText).default({}),
})

export function verify(tx: Tx, { accept, reject }: z.output<typeof Verdicts>): string {
  const held = heldMission(tx)
  const run = runUnder(tx, held.mission.id)
  if (!run) throw new SquadError('conflict', 'Nothing has run yet. Draft a plan and authorise it.')
  const done = itemsOf(tx, run, "t.status = 'done'")
  const idOf = (ref: input.TaskRef) => {
    const item = done.find(
      ({ key, task_id }) => isSameName(String(ref), key ?? '') || String(ref).replace('#', '') === String(task_id),
    )
    if (item) return item.task_id
    const keys = listItems(done) || 'none'
    throw new SquadError('not_found', `${JSON.stringify(ref)} is not a finished task of your plan. Those are: ${keys}.`)
  }
  for (const id of accept.map(idOf)) {
    updateItem(tx, id, { verified: 1 })
    updateTask(tx, getTask(tx, id), 'verified')
  }
  for (const [ref, note] of Object.entries(reject)) {
    const task = getTask(tx, idOf(ref))
    requeueTask(tx, task)
    amendTask(tx, task, `The earlier work was not accepted. ${note}`)
  }
  if (waitForItems(tx, held, run, `Sent back ${listed(Object.keys(reject))}.`))
    return 'Saved. Your turn ends here, and Squad sends you the mission again once the work is done.'
  const left = unverifiedItems(tx, run)
  return left.length > 0
    ? `Saved. Still to verify: ${listItems(left)}.`
    : 'Saved. Nothing is left to verify. Finish your current task, and call squad_report.'
}
