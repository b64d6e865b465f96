import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import type { ActivityItem, ActivityPage } from '../contract/activity.ts'
import * as input from '../contract/inputs.ts'
import { defineQuery } from '../engine/define.ts'
import type { View } from '../engine/types.ts'

/** Squad records these for a worker, so they count as the worker's doing. */
export const WHO = `iif(actor = 'squad' AND worker IS NOT NULL
  AND type IN ('task.started', 'task.completed', 'task.submitted', 'task.failed'), worker, actor)`

/** These keep panels current, and only repeat what a neighbouring event says. */
const BOOKKEEPING = new Set([
  'ask.withdrawn',
  'attempt.ended',
  'message.read',
  'task.asked',
  'task.continued',
  'task.held',
  'worker.prompted',
  'worker.ready',
  'worker.starting',
])

const topicOf = (type: string) => type.split('.', 1)[0] ?? type

const Filter = z.strictObject({
  who: input.name.optional().describe("A worker's name, `person`, `orchestrator` or `squad`"),
  topic: input.name.optional().describe('Such as `task`, `ask` or `worker`'),
  task: input.taskRef.optional(),
  limit: z.coerce.number().int().min(1).max(200).default(100),
  cursor: z
    .string()
    .regex(/^-?\d{1,16}$/, 'must be the next_cursor of the page before')
    .optional(),
})

/** One indexed read for each type, merged by SQLite, so that no filter makes it wade through other events. */
function newestSeqs(view: View, types: string[], filter: z.output<typeof Filter>): number[] {
  const { who, task, cursor, limit } = filter
  if (types.length === 0) return []
  const where = `squad_id = ?1 AND seq < ?2 AND ${who ? `${WHO} = ?3` : '?3 IS NULL'}`
  const params = [view.squad.id, BigInt(cursor ?? Number.MAX_SAFE_INTEGER), who ?? null, limit + 1]
  if (task !== undefined) {
    const sql = `SELECT seq FROM events INDEXED BY events_by_task WHERE ${where} AND task_id = ?5
      AND type IN (SELECT value FROM json_each(?6)) ORDER BY seq DESC LIMIT ?4`
    return view.db.column(sql, ...params, getTask(view, task).id, JSON.stringify(types))
  }
  const index = who ? 'events_by_who' : 'events_by_type'
  const reads = types.map((_, at) => `SELECT seq FROM events INDEXED BY ${index} WHERE ${where} AND type = ?${at + 5}`)
  return view.db.column(`${reads.join(' UNION ALL ')} ORDER BY seq DESC LIMIT ?4`, ...params, ...types)
}

export const activityQuery = defineQuery({
  path: 'activity',
  description: 'Who did what, newest first: `{items, next_cursor, topics}`.',
  input: Filter,
  run(view, filter): ActivityPage {
    const { db, squad } = view
    const types = db.distinct('events', 'type', squad.id, 400).filter((type) => !BOOKKEEPING.has(type))
    const seqs = newestSeqs(
      view,
      types.filter((type) => !filter.topic || topicOf(type) === filter.topic),
      filter,
    )
    const items = db.all<ActivityItem>(
      `SELECT seq, at, type, actor, ${WHO} AS who, task_id AS task, worker, title FROM events e
       LEFT JOIN tasks t ON t.squad_id = e.squad_id AND t.id = e.task_id
       WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq DESC`,
      JSON.stringify(seqs.slice(0, filter.limit)),
    )
    return {
      items,
      next_cursor: seqs.length > items.length ? String(items.at(-1)?.seq) : null,
      topics: [...new Set(types.map(topicOf))],
    }
  },
})
