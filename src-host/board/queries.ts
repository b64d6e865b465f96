import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { TASK_STATUSES, type BoardPage, type Card, type TaskDetail, type TaskLink } from '../contract/task.ts'
import { attemptHistory } from '../dispatch/attempts.ts'
import { defineQuery } from '../engine/define.ts'
import { fitting } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { assigneeNamed, UNASSIGNED } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { cardOf, eachCard } from './cards.ts'
import { dependentsOf, prerequisitesOf } from './dependencies.ts'
import { findTasks, sievesFor } from './filters.ts'
import { label, priority } from './marks.ts'
import { untilIndexed } from './search.ts'
import { countTasks, getTask, scopesOf, textsOf } from './tasks.ts'

const PAGE_BYTES = 48_000
/** A card takes as long to make as its task has prerequisites. */
const PAGE_LINKS = 10_000

export const cursor = z.string().regex(/^-?\d+(\.\d+)?(e-?\d+)?$/, 'must be the next_cursor of the page before')

const BoardFilter = z.strictObject({
  status: z
    .string()
    .transform((list) => list.split(','))
    .pipe(z.array(z.enum(TASK_STATUSES)))
    .optional()
    .describe('One status, or several with commas'),
  assignee: input.name.optional().describe(`A worker's name, or \`${UNASSIGNED}\` for unassigned tasks`),
  q: z
    .string()
    .trim()
    .max(LIMITS.titleCharacters)
    .optional()
    .describe('Words of a title, key or description, or an id'),
  label: label.optional(),
  priority: priority.optional(),
  archived: z.stringbool().optional().describe('`true` lists archived tasks instead'),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(100)
    .describe(`A page holds at most ${LIMITS.cardsPerPage} cards and 50 kB`),
  cursor: cursor.optional(),
})

function pageOf(view: View, tasks: Task[]): Card[] {
  const cards: Card[] = []
  let links = 0
  for (const card of eachCard(view, tasks)) {
    cards.push(card)
    if ((links += card.blocked_by_count) > PAGE_LINKS) break
  }
  return fitting(cards, PAGE_BYTES, (card) => JSON.stringify(card))
}

export function readBoard(view: View, filter: z.output<typeof BoardFilter>): BoardPage {
  const limit = Math.min(filter.limit, LIMITS.cardsPerPage)
  const assignee = filter.assignee === undefined ? undefined : assigneeNamed(view, filter.assignee)
  const after = filter.cursor ? Number(filter.cursor) : -Number.MAX_VALUE
  const lane = { statuses: [...new Set(filter.status ?? TASK_STATUSES)], assignee, archived: filter.archived ?? false }
  const { tasks, stoppedAt } = findTasks(view, lane, sievesFor(view, filter), after, limit + 1)
  const items = pageOf(view, tasks.slice(0, limit))
  const next = tasks.length > items.length ? items.at(-1)?.position : stoppedAt
  return { items, counts: countTasks(view, assignee), next_cursor: next === undefined ? null : String(next) }
}

export const boardQuery = defineQuery({
  path: 'board',
  description: 'A page of cards in board order, with no long text: `{items, counts, next_cursor}`.',
  input: BoardFilter,
  async run(view, filter) {
    if (filter.q) await untilIndexed(view)
    return readBoard(view, filter)
  },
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
      dependents: dependentsOf(view, task.id, 100).map(toLink),
      attempts: attemptHistory(view, task.id),
      created_by: task.created_by,
      created_at: task.created_at,
      ...Object.assign({}, ...view.core.parts('detailFields').map((fields) => fields(view, task))),
    }
  },
})
