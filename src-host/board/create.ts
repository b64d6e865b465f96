import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { Terms } from '../contract/review.ts'
import { normalizeScopes } from '../dispatch/scopes.ts'
import { defineCommand } from '../engine/define.ts'
import { atOnce, type Steps } from '../engine/steps.ts'
import { listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { recordEach, updateSquad } from '../engine/writes.ts'
import { resolveProject } from '../roster/projects.ts'
import { getWorker, openWorkers, refuseOtherProject } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { refuseCycles } from './cycles.ts'
import { reviewDeadEnds } from './dead-ends.ts'
import { describeCreated } from './describe.ts'
import { labelList, priority, rankOf, setLabels } from './marks.ts'
import { findStatuses, idIn, isFinished, lastPosition, type Standing } from './tasks.ts'
import { refuseTwins } from './twins.ts'

export const blockedBy = input.listOf(input.taskRef, LIMITS.dependenciesPerTask)
export const writeScopes = input.listOf(input.line(500), LIMITS.scopesPerTask)

export const NewTask = z.strictObject({
  key: input
    .line(100)
    .refine(
      (key) => idIn(key) === undefined,
      'must not be a number, because numbers are task ids; use a word such as "t1"',
    )
    .optional()
    .describe('A word for blocked_by to refer to'),
  title: input.title,
  description: input.longText.optional().describe('The whole brief: the worker sees nothing of this chat'),
  assignee: input.name.optional().describe('Default: any free writer of the project'),
  project: input.folder.optional(),
  persona: input.name.optional().describe('Only a worker with this persona takes it'),
  blocked_by: blockedBy.optional().describe('Keys or ids; their results are passed on'),
  write_scopes: writeScopes.optional().describe('Paths or globs it may change. Default: the whole folder'),
  ...Terms.shape,
  // A model leaves it out for normal.
  priority: priority.meta({ enum: ['urgent', 'high', 'low'] }).optional(),
  labels: labelList.optional().meta({ unlisted: true }),
  status: z.enum(['todo', 'backlog']).optional(),
})
export type NewTask = z.output<typeof NewTask>

export const taskCreate = defineCommand({
  name: 'task_create',
  description: 'Add tasks, all or none. Each starts by itself once its blocked_by tasks are done and a worker is free.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({
    tasks: input
      .listOfTasks(NewTask, LIMITS.tasksPerCall)
      .refine((tasks) => tasks.length > 0, 'must hold at least one task'),
  }),
  readAhead: (core, { tasks }, squadId) => void findNamed(core.view(squadId()), tasks),
  *run(tx, { tasks: drafts }) {
    const tasks = yield* createTasks(tx, drafts)
    refuseTwins(tx, tasks, drafts)
    return { tasks: tasks.map(({ id, key, title }) => ({ id, key, title })) }
  },
  render: ({ tasks }, view) =>
    describeCreated(
      view,
      tasks.map(({ id }) => id),
    ),
})

function findNamed(view: View, drafts: readonly NewTask[]) {
  return findStatuses(
    view,
    drafts.flatMap(({ key, blocked_by = [] }) => (key === undefined ? blocked_by : [key, ...blocked_by])),
  )
}

export const createTask = (tx: Tx, draft: NewTask) => atOnce(createTasks(tx, [draft]))[0] as Task

/** With `namesNewIds`, a draft may wait for another by the id that it will get. A model could only guess that. */
export function* createTasks(tx: Tx, drafts: readonly NewTask[], { namesNewIds = false } = {}): Steps<Task[]> {
  const firstId = tx.squad.last_task_id + 1
  if (tx.squad.last_task_id + drafts.length > LIMITS.tasksPerSquad) {
    throw new SquadError('limit_reached', `A squad holds at most ${LIMITS.tasksPerSquad} tasks. Start a new squad.`)
  }
  const label = (id: number) => JSON.stringify(drafts[id - firstId]?.key ?? drafts[id - firstId]?.title)
  const onBoard = findNamed(tx, drafts)
  const keys = indexKeys(drafts, firstId, onBoard)
  if (namesNewIds)
    drafts.forEach(({ status = 'todo' }, index) => keys.set(String(firstId + index), { id: firstId + index, status }))
  const prerequisites = drafts.map(({ blocked_by = [] }, index) =>
    blocked_by.map(
      (ref) => keys.get(String(ref).toLowerCase()) ?? onBoard.get(ref) ?? refuseUnknown(ref, label(firstId + index)),
    ),
  )
  const edges = prerequisites.map(idsOf)
  // The lowest task of a cycle waits for itself or a higher one.
  const suspects = edges.flatMap((ids, index) => (ids.some((id) => id >= firstId + index) ? firstId + index : []))
  refuseCycles(suspects, (id) => edges[id - firstId] ?? [], label)

  const unmet = prerequisites.map((tasks) => idsOf(tasks.filter(({ status }) => status !== 'done')).length)
  const tasks = yield* insertTasks(tx, drafts, unmet)
  yield* tx.db.inserting(
    'dependencies',
    edges.flatMap((ids, index) =>
      ids.map((id) => ({ squad_id: tx.squad.id, task_id: firstId + index, prerequisite_id: id })),
    ),
  )
  for (const [index, task] of tasks.entries()) {
    const draft = drafts[index] as NewTask
    if (draft.labels?.length) setLabels(tx, task.id, draft.labels)
    setTerms(tx, task, draft)
    yield
  }
  reviewDeadEnds(tx, idsOf(prerequisites.flat().filter(({ status }) => status === 'cancelled')))
  return tasks
}

const idsOf = (tasks: readonly Standing[]) => [...new Set(tasks.map(({ id }) => id))]

function indexKeys(drafts: readonly NewTask[], firstId: number, onBoard: Map<input.TaskRef, Standing>) {
  const keys = new Map<string, Standing>()
  for (const [index, { key, status = 'todo' }] of drafts.entries()) {
    if (key === undefined) continue
    if (keys.has(key.toLowerCase()))
      throw new SquadError('invalid_input', `Two tasks have the key "${key}". Give each its own.`)
    // This is also what keeps a repeated call from doubling the work.
    const holder = onBoard.get(key)
    if (holder && !isFinished(holder)) {
      throw new SquadError(
        'conflict',
        `Task #${holder.id} already has the key "${key}" and is ${holder.status}. If this is new work, use another key.`,
      )
    }
    keys.set(key.toLowerCase(), { id: firstId + index, status })
  }
  return keys
}

function refuseUnknown(ref: input.TaskRef, dependent: string): never {
  throw new SquadError(
    'not_found',
    `Task ${dependent} is blocked by ${JSON.stringify(ref)}, which is neither a key in this call nor a task on the board.`,
  )
}

/** A task's project is the one named, else its assignee's, else the workers' only one. */
function placer(tx: Tx): (draft: NewTask) => Pick<Task, 'project' | 'assignee'> {
  const folders = new Map<string, string>()
  const candidates = [...new Set(openWorkers(tx).map((worker) => worker.project))]
  if (candidates.length === 0 && tx.squad.project) candidates.push(tx.squad.project)
  return (draft) => {
    const worker = draft.assignee === undefined ? undefined : getWorker(tx, draft.assignee)
    if (draft.project !== undefined && !folders.has(draft.project))
      folders.set(draft.project, resolveProject(tx, draft.project))
    const project =
      folders.get(draft.project ?? '') ?? worker?.project ?? (candidates.length === 1 ? candidates[0] : undefined)
    if (project === undefined) {
      const choices = candidates.length > 0 ? ` Projects: ${listed(candidates)}.` : ''
      throw new SquadError(
        'invalid_input',
        `Task ${JSON.stringify(draft.title)} needs a project or an assignee.${choices}`,
      )
    }
    if (worker) refuseOtherProject(worker, project)
    return { project, assignee: worker?.name ?? null }
  }
}

/** A table at a time, so that many rows share a statement. */
function* insertTasks(tx: Tx, drafts: readonly NewTask[], unmet: number[]): Steps<Task[]> {
  const { db, squad } = tx
  const firstId = squad.last_task_id + 1
  const firstPosition = Math.floor(lastPosition(tx)) + 1
  const place = placer(tx)
  const tasks: Task[] = []
  for (const [index, draft] of drafts.entries()) {
    const { project, assignee } = place(draft)
    tasks.push({
      id: firstId + index,
      key: draft.key ?? null,
      title: draft.title,
      project,
      assignee,
      persona: draft.persona ?? null,
      status: draft.status ?? 'todo',
      hold: null,
      unmet: unmet[index] ?? 0,
      unread: 0,
      priority: rankOf(draft.priority ?? 'normal'),
      archived: 0,
      vetoed: 0,
      position: firstPosition + index,
      revision: 1,
      created_by: tx.actor,
      created_at: tx.now,
      updated_at: tx.now,
      write_scopes: JSON.stringify(normalizeScopes(project, draft.write_scopes ?? [])),
    })
    yield
  }
  yield* db.inserting(
    'tasks',
    tasks.map((task) => ({ squad_id: squad.id, ...task })),
  )
  yield* db.inserting(
    'task_texts',
    drafts.map(({ description = '' }, index) => ({ squad_id: squad.id, task_id: firstId + index, description })),
  )
  recordEach(
    tx,
    'task.created',
    tasks.map(({ id, project, assignee }) => ({ project, task_id: id, worker: assignee })),
  )
  updateSquad(tx, { last_task_id: squad.last_task_id + drafts.length })
  return tasks
}

export function setTerms(tx: Tx, task: Task, { criteria, checks, review }: Terms): void {
  if (criteria === undefined && checks === undefined && review === undefined) return
  for (const save of tx.core.parts('onTerms')) save(tx, task, { criteria, checks, review })
}
