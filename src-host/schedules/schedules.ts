import { SquadError } from '../contract/errors.ts'
import type { ScheduleEnd, ScheduleKind, ScheduleRun, ScheduleView, Timing } from '../contract/schedules.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Flag } from '../store/rows.ts'
import { nextRuns } from './timing.ts'

export const MIGRATIONS = [
  `
CREATE TABLE schedules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL REFERENCES squads,
  kind TEXT NOT NULL,
  worker TEXT,
  project TEXT,
  task_id INTEGER,
  timing TEXT NOT NULL,
  time_zone TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'active',
  ended_because TEXT,
  upcoming TEXT NOT NULL DEFAULT '[]',
  next_at INTEGER AS (upcoming ->> 0),
  runs INTEGER NOT NULL DEFAULT 0,
  max_runs INTEGER,
  notice_id INTEGER,
  seen_seq INTEGER NOT NULL DEFAULT 0,
  reported TEXT NOT NULL DEFAULT '[]',
  created_by TEXT NOT NULL,
  text TEXT
) STRICT;
CREATE INDEX schedules_by_state ON schedules (squad_id, state, next_at);
CREATE INDEX releases ON schedules (squad_id, task_id) WHERE kind = 'release' AND state != 'ended';

CREATE TABLE schedule_runs (
  id INTEGER PRIMARY KEY,
  schedule_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  count INTEGER NOT NULL DEFAULT 1,
  late INTEGER NOT NULL,
  task INTEGER,
  error TEXT
) STRICT;
CREATE INDEX runs_by_schedule ON schedule_runs (schedule_id, id);

  CREATE TABLE schedule_tallies (squad_id INTEGER PRIMARY KEY, runs INTEGER NOT NULL) STRICT;
`,
]

export interface Schedule {
  id: number
  kind: ScheduleKind
  worker: string | null
  /** Where a recurring task with no worker belongs. */
  project: string | null
  /** The task to release, or else the one that the last run made. */
  task_id: number | null
  /** JSON of a Timing. */
  timing: string
  time_zone: string
  state: ScheduleView['state']
  ended_because: ScheduleEnd | null
  /** JSON of the next runs, stored so that a read does no calendar work. Empty unless it is active. */
  upcoming: string
  runs: number
  max_runs: number | null
  /** The notice of the last check-in on the orchestrator. */
  notice_id: number | null
  /** The last event that a heartbeat has looked at. */
  seen_seq: number
  /** JSON of the keys of what a heartbeat has reported as stuck, and need not report again. */
  reported: string
  created_by: string
  text: string | null
}

export const RUNS_SHOWN = 3
const RUNS_KEPT = 30
const ENDED_KEPT = 50

export const timingOf = (schedule: Schedule) => JSON.parse(schedule.timing) as Timing
export const upcomingOf = (schedule: Schedule) => JSON.parse(schedule.upcoming) as number[]

/** `where` comes from code, never from input. */
export function findSchedules({ db, squad }: View, where: string, ...params: (string | number | null)[]): Schedule[] {
  return db.all(`SELECT * FROM schedules WHERE squad_id = ? AND ${where}`, squad.id, ...params)
}

export function getSchedule(view: View, id: number): Schedule {
  const [schedule] = findSchedules(view, 'id = ?', id)
  if (!schedule) throw new SquadError('not_found', `There is no schedule ${id}. The action "list" shows them.`)
  return schedule
}

export function saveSchedule(tx: Tx, schedule: Schedule, changes: Partial<Schedule>): void {
  tx.db.update('schedules', { id: schedule.id }, changes)
  Object.assign(schedule, changes)
}

export function recordSchedule(tx: Tx, schedule: Schedule, event: string): void {
  record(tx, `schedule.${event}`, { worker: schedule.worker })
}

/** Makes the schedule active from now on. Whatever it missed is not made up. */
export function arm(tx: Tx, schedule: Schedule, anchor?: number): void {
  const upcoming = nextRuns(timingOf(schedule), { now: tx.now, timeZone: schedule.time_zone }, RUNS_SHOWN, anchor)
  saveSchedule(tx, schedule, { state: 'active', ended_because: null, upcoming: JSON.stringify(upcoming) })
}

export function endSchedule(tx: Tx, schedule: Schedule, reason: ScheduleEnd): void {
  if (schedule.state === 'ended') return
  saveSchedule(tx, schedule, { state: 'ended', ended_because: reason, upcoming: '[]' })
  recordSchedule(tx, schedule, 'ended')
}

export function deleteSchedule({ db }: Tx, { id }: Schedule): void {
  db.run('DELETE FROM schedules WHERE id = ?', id)
  db.run('DELETE FROM schedule_runs WHERE schedule_id = ?', id)
}

export function pruneEnded(tx: Tx): void {
  const old = findSchedules(tx, "state = 'ended' ORDER BY id DESC LIMIT -1 OFFSET ?", ENDED_KEPT)
  for (const schedule of old) deleteSchedule(tx, schedule)
}

/** Newest first. */
export function historyOf({ db }: View, schedule: Schedule, limit = RUNS_KEPT): ScheduleRun[] {
  const sql =
    'SELECT at, outcome, count, late, task, error FROM schedule_runs WHERE schedule_id = ? ORDER BY id DESC LIMIT ?'
  return db
    .all<Omit<ScheduleRun, 'late'> & { late: Flag }>(sql, schedule.id, limit)
    .map((run) => ({ ...run, late: run.late === 1 }))
}

export type RunResult = Pick<ScheduleRun, 'outcome'> & { task?: number; error?: string }

export const didSomething = ({ outcome }: RunResult) => ['woke', 'steered', 'created', 'released'].includes(outcome)

export function addRun({ db, now }: Tx, { id }: Schedule, result: RunResult, late: boolean): void {
  const { outcome, task = null, error = null } = result
  const repeat = `UPDATE schedule_runs SET count = count + 1, at = ?, late = ?, task = ?, error = ?
    WHERE outcome = ? AND id = (SELECT max(id) FROM schedule_runs WHERE schedule_id = ?)`
  if (!didSomething(result) && db.run(repeat, now, Number(late), task, error, outcome, id) > 0) return
  db.insert('schedule_runs', { schedule_id: id, at: now, outcome, late: Number(late), task, error })
  db.run(
    'DELETE FROM schedule_runs WHERE id IN (SELECT id FROM schedule_runs WHERE schedule_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)',
    id,
    RUNS_KEPT,
  )
}
