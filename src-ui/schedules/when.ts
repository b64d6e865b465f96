import { UNIT_MS, wallTime, WEEKDAYS, type Timing } from '../../src-host/contract/schedules.ts'

export const UNITS = ['minute', 'hour', 'day'] as const
export const WHEN_TYPES = ['after', 'at', 'every', 'daily', 'weekly', 'cron'] as const
export type WhenType = (typeof WHEN_TYPES)[number]

/** The fields of every type at once, so that trying another type loses nothing. */
export interface WhenForm {
  type: WhenType
  count: string
  unit: (typeof UNITS)[number]
  moment: string
  time: string
  days: string[]
  pattern: string
}

const localMoment = (at: number, timeZone: string) => wallTime(at, timeZone).replace(' ', 'T')

export function formOf(timing: Timing, timeZone: string): WhenForm {
  const nextHour = Math.ceil(Date.now() / UNIT_MS.hour + 0.25) * UNIT_MS.hour
  const ms = timing.type === 'every' ? timing.ms : UNIT_MS.hour
  const unit = UNITS.findLast((name) => ms % UNIT_MS[name] === 0) ?? 'minute'
  return {
    type: timing.type,
    count: String(ms / UNIT_MS[unit]),
    unit,
    moment: localMoment(timing.type === 'at' ? timing.at : nextHour, timeZone),
    time: 'time' in timing ? timing.time : '09:00',
    days: WEEKDAYS.filter((_, day) => (timing.type === 'weekly' ? timing.days : [1]).includes(day)),
    pattern: timing.type === 'cron' ? timing.pattern : '0 9 1 * *',
  }
}

/** The form as the host's `when`, or undefined while a field is empty. */
export function whenOf({ type, count, unit, moment, time, days, pattern }: WhenForm): string | undefined {
  const length = [count, unit]
  const parts = {
    after: length,
    every: length,
    at: [moment],
    daily: [time],
    weekly: [days.join(), time],
    cron: [pattern],
  }
  return parts[type].every((part) => part.trim()) ? [type, ...parts[type]].join(' ') : undefined
}
