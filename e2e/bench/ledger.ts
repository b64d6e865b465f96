/** Writes a month of past requests straight into a stopped DSH's database, as making them would take hours. */
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { databaseIn } from '../../src-host/store/store.ts'

/** The scope, day and key of each running sum that a request counts toward. */
const ACCOUNTS = [
  ['squad', "''", "''"],
  ['squad', 'day', "''"],
  ['worker', "''", 'worker'],
  ['worker', 'day', 'worker'],
  ['hour', 'day', 'hour'],
  ['model', 'day', "provider || '/' || model"],
  ['task', "''", 'task_id'],
  ['group', "''", 'task_id'],
]

export function seedLedger(home: string, requests: number, tasks: number): void {
  const db = new DatabaseSync(databaseIn(join(home, 'squad')))
  const DAY_MS = 86_400_000
  db.exec(`
    BEGIN;
    CREATE TEMP TABLE past AS
      WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${requests})
      SELECT 1 AS squad_id, at, date(at / 1000, 'unixepoch', 'localtime') AS day,
        strftime('%H', at / 1000, 'unixepoch', 'localtime') AS hour, json_array('ada', 'ben', 'cy', 'dee') ->> (i % 4) AS worker,
        1 + i * 7919 % ${tasks} AS task_id, 'scripted' AS provider, 'model-' || (i % 3) AS model, 'turn' AS purpose,
        0 AS subagent, 'metered' AS state, 200 + i * 31 % 4000 AS input, 20 + i * 17 % 900 AS output,
        i * 13 % 60000 AS cache_read, 0 AS cache_write, NULL AS cost
      FROM (SELECT i, ${Date.now() - 31 * DAY_MS} + i * ${Math.floor((29 * DAY_MS) / requests)} AS at FROM n);
    INSERT INTO spend_requests SELECT NULL, * FROM past;`)
  for (const [scope, day, key] of ACCOUNTS) {
    db.exec(`INSERT INTO spend_totals
      SELECT 1, '${scope}', ${day}, ${key}, count(*), sum(input), sum(output), sum(cache_read), 0, 0, count(*), 0
      FROM past GROUP BY 3, 4 ON CONFLICT DO UPDATE SET requests = requests + excluded.requests`)
  }
  db.exec('COMMIT')
  db.close()
}
