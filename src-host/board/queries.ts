import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { TASK_STATUSES, type BoardPage, type TaskDetail, type TaskLink } from '../contract/task.ts'
import { attemptHistory } from '../dispatch/attempts.ts'
import { defineQuery } from '../engine/define.ts'
import { fitting } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { assigneeNamed, UNASSIGNED } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { cardOf, toCards } from './cards.ts'
import { dependentsOf, prerequisitesOf } from './dependencies.ts'
import { countTasks, getTask, idIn, scopesOf, textsOf } from './tasks.ts'

const PAGE_BYTES = 48_000

export const cursor = z.string().regex(/^-?\d+(\.\d+)?(e-?\d+)?$/, 'must be the next_cursor of the page before')

const BoardFilter = z.strictObject({
  status: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(z.enum(TASK_STATUSES)))
    .optional()
    .describe('One status, or several with commas'),
  assignee: input.name.optional().describe(`A worker's name, or \`${UNASSIGNED}\` for unassigned tasks`),
  q: z.string().trim().max(LIMITS.titleCharacters).optional().describe('Part of a title or key, or an id'),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(100)
    .describe(`A page holds at most ${LIMITS.cardsPerPage} cards and 50 kB`),
  cursor: cursor.optional(),
})

export function readBoard(view: View, filter: z.output<typeof BoardFilter>): BoardPage {
  const limit = Math.min(filter.limit, LIMITS.cardsPerPage)
  const assignee = filter.assignee === undefined ? undefined : assigneeNamed(view, filter.assignee)
  const clauses = ['squad_id = ?', 'position > ?']
  const params: (string | number | null)[] = [view.squad.id, filter.cursor ? Number(filter.cursor) : -Number.MAX_VALUE]
  if (assignee !== undefined) {
    clauses.push('assignee IS ?')
    params.push(assignee)
  }
  if (filter.q) {
    const pattern = `%${filter.q.replace(/[\\%_]/g, '\\$&')}%`
    clauses.push("(title LIKE ? ESCAPE '\\' OR key LIKE ? ESCAPE '\\' OR id = ?)")
    params.push(pattern, pattern, idIn(filter.q) ?? null)
  }
  // One indexed read for each status, merged here, costs the same on a board of any size.
  const index = assignee === undefined ? 'tasks_by_status' : 'tasks_by_lane'
  const sql = `SELECT * FROM tasks INDEXED BY ${index} WHERE ${clauses.join(' AND ')} AND status = ? ORDER BY position LIMIT ?`
  const tasks = [...new Set(filter.status ?? TASK_STATUSES)]
    .flatMap((status) => view.db.all<Task>(sql, ...params, status, limit + 1))
    .toSorted((a, b) => a.position - b.position)
  const items = fitting(toCards(view, tasks.slice(0, limit)), PAGE_BYTES, (card) => JSON.stringify(card))
  const next_cursor = tasks.length > items.length ? String(items.at(-1)?.position) : null
  return { items, counts: countTasks(view, assignee), next_cursor }
}

export const boardQuery = defineQuery({
  path: 'board',
  description: 'A page of cards in board order, with no long text: `{items, counts, next_cursor}`.',
  input: BoardFilter,
  run: readBoard,
})

const toLink = ({ id, title, status }: Task): TaskLink => ({ id, title, status })

export const taskQuery = defineQuery({
  path: 'tasks/:id',
  description: 'The whole task: its card, description, result, links and attempts.',
  input: z.strictObject({ id: input.taskRef }),
  run(view, { id }): TaskDetail {
    const task = getTask(view, id)
    const { description, result } = textsOf(view, task.id)
    return {
      ...cardOf(view, task.id),
      description,
      result,
      persona: task.persona,
      write_scopes: scopesOf(task),
      prerequisites: prerequisitesOf(view, task.id).map(toLink),
      dependents: dependentsOf(view, task.id, { limit: 100 }).map(toLink),
      attempts: attemptHistory(view, task.id),
      created_by: task.created_by,
      created_at: task.created_at,
      ...Object.assign({}, ...view.core.parts('detailFields').map((fields) => fields(view, task))),
    }
  },
})
