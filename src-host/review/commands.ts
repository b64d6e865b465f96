import { z } from 'zod'
import { cardOf } from '../board/cards.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { checkList, shellCommand, type Check } from '../contract/review.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { resolveProject } from '../roster/projects.ts'
import { dossierOf } from './dossier.ts'
import { looksLikeRepository, setIsolation } from './isolation/placement.ts'
import { startChecks } from './pipeline.ts'
import { rulesOf, saveRules } from './rules.ts'
import { keepFailedChecks, keepLockedChecks } from './terms.ts'

function refuseWeakerDefaults(view: View, folder: string, checks: Check[]): void {
  const rules = rulesOf(view, folder)
  keepLockedChecks(rules.locked, checks)
  const sql = "SELECT task_id FROM review_tasks WHERE squad_id = ? AND project = ? AND standing = 'failed'"
  for (const id of view.db.column<number>(sql, view.squad.id, folder))
    if (!isFinished(getTask(view, id))) keepFailedChecks(view, id, rules.checks, checks)
}

export const project = defineCommand({
  name: 'project',
  description: 'isolate: a git checkout per writer; setup runs in it.',
  callers: ['orchestrator', 'person'],
  unlisted: ['checks'],
  input: z.strictObject({
    project: input.folder.optional(),
    isolate: z.boolean().optional(),
    setup: z
      .preprocess((command: string | null) => (command === '' ? null : command), shellCommand.nullable())
      .optional(),
    checks: checkList.optional().describe("Run on every writer's task, before its own"),
  }),
  run(tx, { project: named = tx.squad.project ?? undefined, isolate, setup, checks }) {
    if (named === undefined) throw new SquadError('invalid_input', 'Say which "project": a workspace name or a folder.')
    const folder = resolveProject(tx, named)
    if (checks?.some(({ covers }) => covers?.length))
      throw new SquadError('invalid_input', 'A project has no criteria, so its checks take no "covers".')
    if (checks && tx.caller.kind !== 'person') refuseWeakerDefaults(tx, folder, checks)
    if (checks) saveRules(tx, folder, { checks, ...(tx.caller.kind === 'person' && { locked: checks }) })
    if (setup !== undefined) saveRules(tx, folder, { setup })
    if (isolate !== undefined) setIsolation(tx, folder, isolate)
    if (isolate && !looksLikeRepository(folder))
      saveRules(tx, folder, { isolation: 'in_place', reason: 'It is not a git repository.' })
    const { isolation, reason, checks: defaults } = rulesOf(tx, folder)
    return { project: folder, isolation, reason, checks: defaults }
  },
  render: ({ project: folder, isolation, reason, checks }) =>
    lines(
      isolation === 'on' || isolation === 'pending'
        ? `Writers in ${folder} each get their own checkout from their next task on, without uncommitted files. Accepted work collects on a squad branch, and is not in that folder until the person merges it in the Review tab.`
        : `Writers in ${folder} work in place. ${reason ?? ''}`.trim(),
      checks.length > 0
        ? `Every task there must pass ${checks.length} default checks.`
        : 'To run the same checks on every task there, pass checks: [{command}].',
    ),
})

export const recheck = defineCommand({
  name: 'task_recheck',
  description: 'Run the checks again on a task that is in review, has failed them, or was done in place.',
  callers: ['person'],
  input: z.strictObject({ id: input.taskRef }),
  run(tx, { id }) {
    const task = getTask(tx, id)
    const { stage, isolated, evidence } = dossierOf(tx, task.id)
    const isOpenToIt = task.status === 'done' ? !isolated && evidence : stage === 'reviewing' || stage === 'failed'
    if (!isOpenToIt) throw new SquadError('conflict', `Task #${task.id} has no checks to run again now.`)
    startChecks(tx, task)
    return { task: cardOf(tx, task.id) }
  },
})

export const setReviewLimit = defineCommand({
  name: 'review_limit',
  description: 'Set how many tasks may wait for your review before nothing new starts.',
  callers: ['person'],
  input: z.strictObject({ limit: z.number().int().min(1).max(LIMITS.tasksPerSquad) }),
  run(tx, { limit }) {
    tx.db.run('REPLACE INTO review_limits VALUES (?, ?)', tx.squad.id, limit)
    record(tx, 'squad.configured')
    return { limit }
  },
})
