import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { SCHEDULE_KINDS, type ScheduleView, type TimingPreview } from '../contract/schedules.ts'
import { defineQuery } from '../engine/define.ts'
import type { View } from '../engine/types.ts'
import { timingFor, zoneOf } from './create.ts'
import { findSchedules, getSchedule, historyOf, RUNS_SHOWN, timingOf, upcomingOf, type Schedule } from './schedules.ts'
import { nextRuns } from './timing.ts'
import { describeTiming, LANGUAGES, type Language } from './words.ts'

const lang = z.enum(LANGUAGES).optional().describe('The language of `summary`. Default: en')

export function toScheduleView(view: View, schedule: Schedule, language?: Language): ScheduleView {
  const { id, kind, worker, text, time_zone, state, ended_because, runs, max_runs, created_by } = schedule
  const timing = timingOf(schedule)
  const task = kind === 'release' ? getTask(view, Number(schedule.task_id)) : undefined
  return {
    id,
    kind,
    state,
    ended_because,
    worker,
    task: task ? { id: task.id, title: task.title } : null,
    text,
    timing,
    time_zone,
    summary: describeTiming(timing, time_zone, language),
    next_runs: upcomingOf(schedule),
    runs,
    max_runs,
    last_run: historyOf(view, schedule, 1)[0] ?? null,
    created_by,
  }
}

export const schedulesQuery = defineQuery({
  path: 'schedules',
  description: 'The schedules and heartbeats, oldest first, with those that have ended last: `{items}`.',
  input: z.strictObject({ kind: z.enum(SCHEDULE_KINDS).optional(), lang }),
  run: (view, { kind = null, lang: language }) => ({
    items: findSchedules(view, "kind = ifnull(?, kind) ORDER BY state = 'ended', id", kind).map((schedule) =>
      toScheduleView(view, schedule, language),
    ),
  }),
})

export const runsQuery = defineQuery({
  path: 'schedules/:id/runs',
  description: "A schedule's latest runs, newest first: `{items}`.",
  input: z.strictObject({ id: input.numericId }),
  run: (view, { id }) => ({ items: historyOf(view, getSchedule(view, id)) }),
})

export const previewQuery = defineQuery({
  path: 'schedule-preview',
  description: 'What a `when` means, without setting anything: `{summary, time_zone, next_runs}`.',
  input: z.strictObject({
    when: input.line(200),
    kind: z.enum(SCHEDULE_KINDS).optional(),
    time_zone: input.line(100).optional(),
    lang,
  }),
  run(view, { when, kind, time_zone, lang: language }): TimingPreview {
    const timeZone = zoneOf(view, time_zone)
    const timing = timingFor(view, kind, when, timeZone)
    return {
      summary: describeTiming(timing, timeZone, language),
      time_zone: timeZone,
      next_runs: nextRuns(timing, { now: view.now, timeZone }, RUNS_SHOWN),
    }
  },
})
