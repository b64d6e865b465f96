import type { View } from '../engine/types.ts'

export function lastEventSeq({ db, squad }: View): number {
  return db.value<number | null>('SELECT max(seq) FROM events WHERE squad_id = ?', squad.id) ?? 0
}

/** Whether a task, worker or ask has changed after an event, at the hands of `actor` if one is given. */
export function hasWorkChanged({ db, squad }: View, afterSeq: number, actor?: string): boolean {
  const sql = `SELECT 1 FROM events WHERE squad_id = ? AND seq > ? AND actor = ifnull(?, actor) AND type != 'task.reordered'
    AND (type LIKE 'task.%' OR type LIKE 'worker.%' OR type LIKE 'ask.%') LIMIT 1`
  return db.get(sql, squad.id, afterSeq, actor ?? null) !== undefined
}
