import { Cron } from 'croner'
import { SquadError } from '../contract/errors.ts'
import { SCHEDULE_LIMITS, UNIT_MS, wallTime, WEEKDAYS, type Timing } from '../contract/schedules.ts'
import { messageOf } from '../engine/text.ts'

// Reads `when`, and finds the moments that it stands for.

export const WHEN_FORMS = 'after 10m|at 2030-01-31 09:00|every 1h|daily 09:00|weekly mon 09:00|cron 0 9 * * *'

const LONGEST_MS = 366 * UNIT_MS.day
const DAY_NAMES = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']

export interface Clock {
  now: number
  timeZone: string
}

function refuse(problem: string): never {
  throw new SquadError('invalid_input', problem)
}

const PARSERS: Record<string, (rest: string, clock: Clock) => Timing> = {
  after: (rest, { now }) => ({ type: 'at', at: now + parseDuration(rest) }),
  at: (rest, clock) => ({ type: 'at', at: parseMoment(rest, clock) }),
  every(rest) {
    const ms = parseDuration(rest)
    return ms < SCHEDULE_LIMITS.shortestIntervalMs ? refuse('The shortest interval is 1m.') : { type: 'every', ms }
  },
  daily: (rest) => ({ type: 'daily', time: parseTime(rest) }),
  weekly(rest) {
    const [, days = '', time = ''] = /^(\D*)(.*)$/.exec(rest) ?? []
    return { type: 'weekly', days: parseDays(days), time: parseTime(time) }
  },
  cron(pattern, clock) {
    if (pattern.split(' ').length !== 5) refuse('Cron takes five fields: minute, hour, day, month and weekday.')
    const timing = { type: 'cron', pattern: pattern.toUpperCase() } as const
    const [first] = orRefuse(() => nextRuns(timing, clock, 1), 'The cron pattern is not valid')
    return first === undefined ? refuse('That cron pattern never comes round.') : timing
  },
}

export function parseWhen(when: string, clock: Clock): Timing {
  // Also folds the full-width digits and colons of a Chinese keyboard.
  const [word = '', ...rest] = when.normalize('NFKC').toLowerCase().trim().split(/\s+/)
  const keyword = word === 'in' ? 'after' : word
  const parse = Object.hasOwn(PARSERS, keyword) ? PARSERS[keyword] : undefined
  if (!parse) refuse(`"when" must look like one of: ${WHEN_FORMS.replaceAll('|', ' | ')}.`)
  return parse(rest.join(' '), clock)
}

function orRefuse<Value>(read: () => Value, problem: string): Value {
  try {
    return read()
  } catch (error) {
    return refuse(`${problem} (${messageOf(error).replace(/^CronPattern: /, '')}).`)
  }
}

function parseDuration(text: string): number {
  let ms = 0
  const unread = text.replace(
    /(\d+(?:\.\d+)?)? ?(days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z])/g,
    (_all, count: string | undefined, unit: string) => {
      const size = Object.entries(UNIT_MS).find(([name]) => name[0] === unit[0])?.[1] ?? 0
      ms += Number(count ?? 1) * size
      return ''
    },
  )
  if (unread.trim() || ms < UNIT_MS.second)
    refuse(
      'Give a length of time such as 45s, 10m, 1h30m or 2d. For a time of day, use "daily 09:00" or "weekly mon 09:00".',
    )
  return ms > LONGEST_MS ? refuse('The longest wait is 366d.') : Math.round(ms)
}

function parseTime(text: string): string {
  const [, hours, minutes = '00', half] = /^(?:at )?(\d{1,2})(?::([0-5]\d))?(?::00)? ?([ap]m)?$/.exec(text) ?? []
  const hour = Number(hours)
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23)) refuse('Give a time of day such as 09:00 or 17:30.')
  return `${String(half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour).padStart(2, '0')}:${minutes}`
}

function parseDays(text: string): number[] {
  const dayOf = (name: string) => {
    const day = name.length < 3 ? -1 : DAY_NAMES.findIndex((full) => `${full}s`.startsWith(name))
    return day < 0 ? refuse(`Give the days as ${WEEKDAYS.join(',')} or a range, as in "weekly mon-fri 09:00".`) : day
  }
  const words = text.split(/[ ,]+/).filter((word) => !['', 'on', 'at', 'and'].includes(word))
  const days = (words.length > 0 ? words : ['']).flatMap((word) => {
    const [first = 0, last = first] = word.split('-').map(dayOf)
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7)
  })
  return [...new Set(days)].toSorted((a, b) => a - b)
}

/** A time with no date is its next occurrence. One with no offset is on the wall clock of the time zone. */
function parseMoment(text: string, clock: Clock): number {
  const [, date, time = '', offset] = /^(\d{4}-\d\d-\d\d)[ t](.+?) ?(z|utc|[+-]\d\d:\d\d)?$/.exec(text) ?? []
  if (date === undefined) {
    if (!/^\d\d?(?![\d/-])/.test(text)) refuse('Give a date and time such as "at 2030-01-31 09:00".')
    return Number(nextRuns({ type: 'daily', time: parseTime(text) }, clock, 1)[0])
  }
  const [, minute, second] = /^(\d\d:\d\d):([0-5]\d)(?:\.\d+)?$/.exec(time) ?? []
  const wall = `${date}T${parseTime(minute ?? time)}:${second ?? '00'}`
  const zoned = orRefuse(() => new Cron(wall, { timezone: clock.timeZone }).getOnce(), `There is no date ${date}`)
  const at = offset ? Date.parse(wall + offset.replace(/z|utc/, 'Z')) : Number(zoned)
  if (!(at > clock.now))
    refuse(`That time has passed. It is now ${wallTime(clock.now, clock.timeZone)} in ${clock.timeZone}.`)
  return at
}

/** The coming runs. An interval keeps to the beat of `anchor`, however late it is looked at. */
export function nextRuns(timing: Timing, { now, timeZone }: Clock, count: number, anchor = now): number[] {
  if (timing.type === 'at') return [timing.at]
  if (timing.type === 'every') {
    const last = anchor + Math.floor((now - anchor) / timing.ms) * timing.ms
    return Array.from({ length: count }, (_, index) => last + (index + 1) * timing.ms)
  }
  return new Cron(patternOf(timing), { timezone: timeZone }).nextRuns(count, new Date(now)).map(Number)
}

function patternOf(timing: Exclude<Timing, { type: 'at' | 'every' }>): string {
  if (timing.type === 'cron') return timing.pattern
  const [hour, minute] = timing.time.split(':').map(Number)
  return `${minute} ${hour} * * ${timing.type === 'weekly' ? timing.days.join() : '*'}`
}

export function canonicalZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  } catch {
    return refuse(`${JSON.stringify(timeZone)} is not a time zone. Use a name such as Asia/Shanghai.`)
  }
}
