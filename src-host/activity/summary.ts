import { z } from 'zod'
import { countOpenAsks } from '../asks/asks.ts'
import { MOST_COUNTED, type ActivitySummary, type Tally } from '../contract/activity.ts'
import type { TaskLink, TaskStatus } from '../contract/task.ts'
import { defineQuery } from '../engine/define.ts'
import type { View } from '../engine/types.ts'

const TASKS_NAMED = 3

/** The events of a type lie in time order, so only the newest need reading. */
function tally({ db, squad }: View, since: number, type: string, status?: TaskStatus): Tally {
  const tasks = db.all<TaskLink>(
    `SELECT t.id, title, status FROM (
       SELECT seq, at, task_id FROM events INDEXED BY events_by_type WHERE squad_id = ?1 AND type = ?2 ORDER BY seq DESC LIMIT ?3
     ) e CROSS JOIN tasks t ON t.squad_id = ?1 AND t.id = e.task_id
     WHERE at > ?4 AND status = ifnull(?5, status) GROUP BY t.id ORDER BY max(seq) DESC`,
    squad.id,
    type,
    MOST_COUNTED,
    since,
    status ?? null,
  )
  return { count: tasks.length, tasks: tasks.slice(0, TASKS_NAMED) }
}

export const summaryQuery = defineQuery({
  path: 'activity/summary',
  description: 'What has happened since a moment: `{done, failed, review, cancelled, created, open_asks}`.',
  input: z.strictObject({ since: z.coerce.number().min(0).describe('Milliseconds since the epoch') }),
  run: (view, { since }): ActivitySummary => ({
    done: tally(view, since, 'task.completed', 'done'),
    failed: tally(view, since, 'task.failed', 'failed'),
    review: tally(view, since, 'task.submitted', 'review'),
    cancelled: tally(view, since, 'task.cancelled', 'cancelled'),
    created: tally(view, since, 'task.created'),
    open_asks: countOpenAsks(view.core, view.squad.id),
  }),
})
