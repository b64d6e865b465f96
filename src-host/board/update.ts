import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { Terms } from '../contract/review.ts'
import type { TaskStatus } from '../contract/task.ts'
import { activeAttempt } from '../dispatch/attempts.ts'
import { normalizeScopes } from '../dispatch/scopes.ts'
import { isEligible } from '../dispatch/wait-reason.ts'
import { defineCommand } from '../engine/define.ts'
import { paragraphs, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import { getWorker, UNASSIGNED } from '../roster/workers.ts'
import type { Task, Worker } from '../store/rows.ts'
import { amendTask, announceChange, assignTask, cancelTask, parkTask, requeueTask, submitTask } from './actions.ts'
import { cardOf } from './cards.ts'
import { blockedBy, setTerms, writeScopes } from './create.ts'
import { cycleThrough, refuseFound } from './cycles.ts'
import { reviewDeadEnds } from './dead-ends.ts'
import { prerequisiteIds, setPrerequisites } from './dependencies.ts'
import { describeUpdated } from './describe.ts'
import { labelList, priority, rankOf, setLabels } from './marks.ts'
import { getTask, textsOf, updateTask, updateTexts } from './tasks.ts'

const Fields = z.strictObject({
  assignee: input.name.nullable().optional(),
  title: input.title.optional(),
  description: input.longText.optional(),
  blocked_by: blockedBy.optional(),
  write_scopes: writeScopes.optional(),
  ...Terms.shape,
  priority: priority.optional(),
  labels: labelList.optional(),
  summary: input.longText.optional(),
  note: input.requiredText.optional(),
})
type Fields = z.output<typeof Fields>

interface Action {
  takes: (keyof Fields)[]
  run(tx: Tx, task: Task, fields: Fields): void
}

const verdict = (name: 'accept' | 'reject'): Action => ({
  takes: ['note'],
  run: (tx, task, { note }) => tx.core.parts('onVerdict').forEach((decide) => decide(tx, task, name, note)),
})

const ACTIONS = {
  assign: { takes: ['assignee'], run: assign },
  edit: {
    takes: ['title', 'description', 'blocked_by', 'write_scopes', 'criteria', 'checks', 'review', 'priority', 'labels'],
    run: edit,
  },
  claim: { takes: ['assignee'], run: claim },
  complete: { takes: ['summary'], run: (tx, task, { summary }) => markDone(tx, task, summary) },
  reopen: { takes: ['note', 'assignee'], run: reopen },
  park: { takes: [], run: (tx, task) => parkTask(tx, task) },
  cancel: { takes: [], run: cancelTask },
  accept: verdict('accept'),
  reject: verdict('reject'),
} satisfies Record<string, Action>

export const taskUpdate = defineCommand({
  name: 'task_update',
  description:
    'Change one task. assign (assignee, "-" for none) stops the old worker first; edit (title, description, blocked_by, write_scopes, checks); ' +
    'claim: you will do it yourself; complete (summary); reopen (note, assignee) retries or resumes it; park; cancel; reject (note).',
  unlisted: [...Object.keys(Terms.shape), 'priority', 'labels'],
  callers: ['orchestrator', 'person'],
  input: z.strictObject({
    id: input.taskRef,
    action: z.enum(Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]),
    expected_revision: z.number().int().optional(),
    ...Fields.shape,
  }),
  *readAhead(core, { id, blocked_by }, squadId) {
    if (!blocked_by) return
    const view = core.view(squadId())
    yield* cycleThrough(view, getTask(view, id).id, idsOf(view, blocked_by))
  },
  run(tx, { id, action: name, expected_revision, ...fields }) {
    const action: Action = ACTIONS[name]
    const stray = Object.keys(fields).find((field) => !action.takes.some((taken) => taken === field))
    if (stray) {
      throw new SquadError(
        'invalid_input',
        `The action "${name}" does not take "${stray}". It takes ${action.takes.join(', ') || 'no other field'}.`,
      )
    }
    const task = getTask(tx, id, expected_revision)
    action.run(tx, task, fields)
    return { task: cardOf(tx, task.id) }
  },
  render: ({ task }, view) => describeUpdated(view, task.id),
})

export function workerOrNobody(tx: Tx, name: string | null): Worker | null {
  return name === null || name === UNASSIGNED ? null : getWorker(tx, name)
}

export function markDone(tx: Tx, task: Task, summary?: string): void {
  submitTask(tx, task, { text: summary || `Marked done by ${who(tx.actor)}, with no report.`, by: tx.actor })
}

/** Takes a task that nobody has. Of several claims at once, the first wins. */
export function claimFor(tx: Tx, task: Task, worker: Worker | null): void {
  if (task.status !== 'todo' || activeAttempt(tx, task.id) || (worker && task.assignee !== null)) {
    const holder = task.assignee ? ` and belongs to ${task.assignee}` : ''
    throw new SquadError('conflict', `Task #${task.id} can't be claimed: it is ${task.status}${holder}.`)
  }
  if (tx.caller.kind === 'worker' && task.persona !== null && !isEligible(task, tx.caller.worker)) {
    throw new SquadError('forbidden', `Task #${task.id} is for a worker with the persona "${task.persona}". Leave it.`)
  }
  assignTask(tx, task, worker)
  if (worker) return
  parkTask(tx, task, { code: 'claimed' })
  // Nothing else would move a task that the orchestrator claims and then forgets.
  notify({ ...tx, caller: { kind: 'squad' } }, { taskId: task.id, text: claimReminder(task), essential: true })
}

const claimReminder = ({ id }: Task) =>
  `You claimed #${id}. If it is still open, do it and complete it with squad_task_update, or reopen it for a worker.`

export function dropClaimReminder({ db, squad, caller }: Tx, task: Task, previous: TaskStatus): void {
  if (caller.kind !== 'orchestrator' || previous !== 'backlog') return
  db.run('DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND text = ?', squad.id, claimReminder(task))
}

function assign(tx: Tx, task: Task, { assignee }: Fields): void {
  if (assignee === undefined) {
    throw new SquadError(
      'invalid_input',
      `assign needs "assignee": a worker's name, or "${UNASSIGNED}" for any free worker.`,
    )
  }
  assignTask(tx, task, workerOrNobody(tx, assignee))
}

function claim(tx: Tx, task: Task, { assignee }: Fields): void {
  if (!assignee && tx.caller.kind === 'person')
    throw new SquadError('invalid_input', 'claim needs "assignee": the worker that takes the task.')
  claimFor(tx, task, assignee ? getWorker(tx, assignee) : null)
}

function reopen(tx: Tx, task: Task, { note, assignee }: Fields): void {
  if (task.status === 'todo' || task.status === 'running') {
    throw new SquadError('conflict', `Task #${task.id} is already ${task.status}; there is nothing to reopen.`)
  }
  requeueTask(tx, task)
  if (assignee !== undefined) assignTask(tx, task, workerOrNobody(tx, assignee))
  if (note) amendTask(tx, task, note)
}

function edit(tx: Tx, task: Task, fields: Fields): void {
  if (Object.keys(fields).length === 0) {
    throw new SquadError('invalid_input', `edit needs at least one of ${ACTIONS.edit.takes.join(', ')}.`)
  }
  const oldDescription = textsOf(tx, task.id).description
  const { title = task.title, description = oldDescription } = fields
  const briefChanged = title !== task.title || description !== oldDescription
  const scopes = fields.write_scopes
    ? JSON.stringify(normalizeScopes(task.project, fields.write_scopes))
    : task.write_scopes
  if (scopes !== task.write_scopes) refuseWhileHeld(tx, task, 'write_scopes')
  if (fields.blocked_by) relink(tx, task, idsOf(tx, fields.blocked_by))
  updateTexts(tx, task.id, { description })
  updateTask(tx, task, 'edited', {
    title,
    write_scopes: scopes,
    ...(fields.priority && { priority: rankOf(fields.priority) }),
  })
  if (fields.labels) setLabels(tx, task.id, fields.labels)
  setTerms(tx, task, fields)
  if (briefChanged) announceChange(tx, task, paragraphs(`It now reads: ${title}`, description))
}

const idsOf = (view: View, refs: input.TaskRef[]) => refs.map((ref) => getTask(view, ref).id)

function relink(tx: Tx, task: Task, ids: number[]): void {
  const before = prerequisiteIds(tx, task.id)
  if (ids.some((id) => !before.includes(id))) refuseWhileHeld(tx, task, 'blocked_by')
  refuseFound(cycleThrough(tx, task.id, ids))
  setPrerequisites(tx, task, ids)
  reviewDeadEnds(tx, [...before, ...ids])
}

function refuseWhileHeld(tx: Tx, task: Task, field: string): void {
  if (!activeAttempt(tx, task.id)) return
  throw new SquadError(
    'conflict',
    `${task.assignee} has started #${task.id}, so its ${field} can't change. Park the task, edit it, then reopen it.`,
  )
}
