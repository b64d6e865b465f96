import { z } from 'zod'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { objective, PlanFields } from '../../contract/plans.ts'
import { defineCommand } from '../../engine/define.ts'
import { paragraphs } from '../../engine/text.ts'
import type { Tx } from '../../engine/types.ts'
import { record } from '../../engine/writes.ts'
import { notify } from '../../orchestrator/notices.ts'
import { runsOf } from '../runs/store.ts'
import { adviceFor, DRAFT_HELP } from './help.ts'
import {
  createPlan,
  findOwnTwin,
  getSquadPlan,
  PLANS,
  readPlan,
  revisePlan,
  stampOf,
  updatePlan,
  type PlanRow,
} from './store.ts'

export const Draft = z.strictObject({
  id: input.numericId.optional(),
  revision: z.number().int().optional(),
  ...PlanFields.shape,
})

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
