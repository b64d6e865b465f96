import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import { LIMITS } from '../contract/limits.ts'
import { defineQuery } from '../engine/define.ts'
import type { Steps } from '../engine/steps.ts'
import type { Tx } from '../engine/types.ts'
import { recordEach, type EventSubject } from '../engine/writes.ts'

const CHOSEN = 'IN (SELECT value FROM json_each(?2))'

/** A label at a time, which is faster than a task at a time. A label that is in both lists is removed. */
export function* editLabels(tx: Tx, ids: number[], add: readonly string[], remove: readonly string[]): Steps<void> {
  const { db, squad } = tx
  const tasks = JSON.stringify(ids)
  const unwanted = new Set(remove.map((name) => name.toLowerCase()))
  const removal = `DELETE FROM task_labels WHERE squad_id = ?1 AND task_id ${CHOSEN} AND label = ?3 RETURNING task_id`
  const addition = `INSERT OR IGNORE INTO task_labels
    SELECT ?1, value, ifnull((SELECT label FROM task_labels WHERE squad_id = ?1 AND label = ?3), ?3) FROM json_each(?2)
    RETURNING task_id`
  const touched = new Set<number>()
  const apply = (sql: string, name: string) =>
    db.column<number>(sql, squad.id, tasks, name).forEach((id) => touched.add(id))
  const wanted = add.filter((name) => !unwanted.has(name.toLowerCase()))
  for (const name of remove) yield apply(removal, name)
  for (const name of wanted) yield apply(addition, name)
  const changed = JSON.stringify([...touched])

  const crowded = db.value<number>(
    `SELECT task_id FROM task_labels WHERE squad_id = ?1 AND task_id ${CHOSEN} GROUP BY task_id HAVING count(*) > ?3`,
    squad.id,
    changed,
    LIMITS.labelsPerTask,
  )
  if (crowded) throw new SquadError('limit_reached', `#${crowded} would have more than ${LIMITS.labelsPerTask} labels.`)
  const revised = db.all<EventSubject>(
    `UPDATE tasks SET revision = revision + 1, updated_at = ?3 WHERE squad_id = ?1 AND id ${CHOSEN}
     RETURNING project, id AS task_id, assignee AS worker`,
    squad.id,
    changed,
    tx.now,
  )
  yield recordEach(tx, 'task.labelled', revised)
}

export const labelsQuery = defineQuery({
  path: 'labels',
  description: 'The first 500 labels in use, by name: `{items}`.',
  input: z.strictObject({}),
  run: ({ db, squad }) => ({ items: db.distinct('task_labels', 'label', squad.id, 500) }),
})
