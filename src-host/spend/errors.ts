import { hash } from 'node:crypto'
import type { ErrorGroup } from '../contract/spend.ts'
import { oneLine } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'

const GROUPS_KEPT = 500
const GROUPS_SHOWN = 20
const CHARACTERS_READ = 4_000
const TELLING = /error|fail|exception|fatal|denied|not found|no such|cannot/i

/** The line of a failure's output that says most, without what differs from one time to the next. */
export function fingerprintOf(source: string, output: string): { fingerprint: string; sample: string } {
  const tail = output.slice(-CHARACTERS_READ)
  const sample = oneLine(tail.split('\n').find((line) => TELLING.test(line)) ?? tail.slice(-300), 300)
  const pattern = sample
    .replace(/"[^"]*"|'[^']*'/g, '""')
    .replace(/\S*[/\\]\S*/g, '/')
    .replace(/[\da-f-]*\d[\da-f-]*/gi, '0')
  return { fingerprint: hash('sha1', `${source}\n${pattern}`).slice(0, 12), sample }
}

export function countError(tx: Tx, source: string, output: string, where: Pick<ErrorGroup, 'worker' | 'task'>): void {
  const { fingerprint, sample } = fingerprintOf(source, output)
  const { db, squad } = tx
  db.run(
    `INSERT INTO spend_errors VALUES (?, ?, 1, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + 1,
     last_at = excluded.last_at, worker = excluded.worker, task = excluded.task, sample = excluded.sample`,
    squad.id,
    fingerprint,
    tx.now,
    where.worker,
    where.task,
    oneLine(source, 120),
    sample,
  )
  db.run(
    `DELETE FROM spend_errors WHERE rowid IN
     (SELECT rowid FROM spend_errors WHERE squad_id = ? ORDER BY last_at DESC LIMIT -1 OFFSET ?)`,
    squad.id,
    GROUPS_KEPT,
  )
}

export function repeatedErrors({ db, squad }: View): ErrorGroup[] {
  const sql = `SELECT fingerprint, source, sample, count, last_at, worker, task FROM spend_errors
    WHERE squad_id = ? AND count > 1 ORDER BY count DESC, last_at DESC LIMIT ?`
  return db.all(sql, squad.id, GROUPS_SHOWN)
}
