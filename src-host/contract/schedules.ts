declare module './task.ts' {
  interface WaitReasons {
    /** In the backlog until a schedule releases it. */
    scheduled: { at: number }
  }
}

export const SCHEDULE_LIMITS = {
  perSquad: 300,
  textCharacters: 4_000,
  mostRuns: 10_000,
  shortestIntervalMs: 60_000,
  shortestBeatMs: 5 * 60_000,
  /** For a heartbeat, and for any repeating schedule that a model sets. */
  defaultMaxRuns: 50,
} as const

export const DEFAULT_BEAT = 'every 15m'

export const SCHEDULE_KINDS = ['check_in', 'task', 'release', 'heartbeat'] as const
export type ScheduleKind = (typeof SCHEDULE_KINDS)[number]

/** In the order of cron and `Date`. */
export const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const

/** `time` is `HH:MM` on the wall clock of the schedule's time zone. `after` is stored as the moment it comes to. */
export type Timing =
  | { type: 'at'; at: number }
  | { type: 'every'; ms: number }
  | { type: 'daily'; time: string }
  | { type: 'weekly'; days: number[]; time: string }
  | { type: 'cron'; pattern: string }

export type ScheduleEnd = 'ran' | 'max_runs' | 'objective_closed' | 'worker_closed' | 'task_moved'

export type RunOutcome =
  | 'woke'
  | 'steered'
  | 'created'
  | 'released'
  /** A heartbeat found nothing for a model to act on. */
  | 'quiet'
  /** Skipped, because the last run is not over or the orchestrator is in a turn. */
  | 'busy'
  | 'no_orchestrator'
  | 'failed'

/** Like runs in a row that did nothing share one entry, and `at` is the last of them. */
export interface ScheduleRun {
  at: number
  outcome: RunOutcome
  count: number
  /** It stood for runs that were missed while DSH was down or the squad paused. */
  late: boolean
  task: number | null
  error: string | null
}

export interface TimingPreview {
  summary: string
  time_zone: string
  next_runs: number[]
}

export interface ScheduleView extends TimingPreview {
  id: number
  kind: ScheduleKind
  timing: Timing
  /** Null for the orchestrator, or for a task that any worker may take. */
  worker: string | null
  /** The task to release. */
  task: { id: number; title: string } | null
  text: string | null
  state: 'active' | 'paused' | 'ended'
  ended_because: ScheduleEnd | null
  /** The runs that did something. Quiet and skipped ones don't count. */
  runs: number
  max_runs: number | null
  last_run: ScheduleRun | null
  created_by: string
}

export const UNIT_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1_000 }

const wallFormats = new Map<string, Intl.DateTimeFormat>()

/** As `2030-01-31 09:00`, which is how Swedish writes it. */
export function wallTime(at: number, timeZone: string): string {
  let format = wallFormats.get(timeZone)
  if (!format) {
    format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' })
    wallFormats.set(timeZone, format)
  }
  return format.format(at)
}
