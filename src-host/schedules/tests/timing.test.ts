import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { wallTime } from '../../contract/schedules.ts'
import { nextRuns, parseWhen } from '../timing.ts'
import { describeTiming } from '../words.ts'

const NEW_YORK = 'America/New_York'
const clockAt = (iso: string, timeZone = NEW_YORK) => ({ now: Date.parse(iso), timeZone })
const MONDAY_NOON = clockAt('2027-01-04T17:00Z')
const runs = (when: string, clock = MONDAY_NOON, count = 3) =>
  nextRuns(parseWhen(when, clock), clock, count).map((at) => new Date(at).toISOString().slice(5, 16))

describe('when', () => {
  test.each([
    ['after 90s', 'Once, on 2027-01-04 at 12:01', '2027-01-04 12:01 执行一次'],
    ['in 1 hour 30 minutes', 'Once, on 2027-01-04 at 13:30', '2027-01-04 13:30 执行一次'],
    ['at 9am', 'Once, on 2027-01-05 at 09:00', '2027-01-05 09:00 执行一次'],
    ['at 2027-07-01T09:00:00', 'Once, on 2027-07-01 at 09:00', '2027-07-01 09:00 执行一次'],
    ['at 2027-07-01T09:00:00.000Z', 'Once, on 2027-07-01 at 05:00', '2027-07-01 05:00 执行一次'],
    ['at 2027-07-01 09:00+08:00', 'Once, on 2027-06-30 at 21:00', '2027-06-30 21:00 执行一次'],
    ['every hour', 'Every hour', '每 1 小时'],
    ['Every 1.5h', 'Every 1 hour 30 minutes', '每 1 小时 30 分钟'],
    ['daily ９：０５', 'Every day at 09:05', '每天 09:05'],
    ['daily at 12 am', 'Every day at 00:00', '每天 00:00'],
    ['weekly mon-fri 17:30', 'Every weekday at 17:30', '周一至周五 17:30'],
    ['weekly on Saturday, sun at 8pm', 'Every Sunday, Saturday at 20:00', '每周日、周六 20:00'],
    ['cron 0 9 1 * *', 'At 09:00, on day 1 of the month', expect.stringContaining('每月')],
  ])('%s reads as %s', (when, english, chinese) => {
    const timing = parseWhen(when, MONDAY_NOON)
    expect([describeTiming(timing, NEW_YORK), describeTiming(timing, NEW_YORK, 'zh')]).toEqual([english, chinese])
  })

  test.each([
    ['constructor', 'must look like'],
    ['after 10', 'length of time'],
    ['after -5m', 'length of time'],
    ['after 3 months', 'length of time'],
    ['after 999d', 'longest'],
    ['every 30s', 'shortest'],
    ['every day at 9', 'daily 09:00'],
    ['daily 24:00', 'time of day'],
    ['weekly 09:00', 'Give the days'],
    ['at 2027-02-30 09:00', 'no date'],
    ['at 2027-07-01', 'date and time'],
    ['at 2027-01-04 11:59', 'It is now 2027-01-04 12:00 in America/New_York'],
    ['cron * * * * * *', 'five fields'],
    ['cron 61 * * * *', 'not valid'],
    ['cron 0 0 31 2 *', 'never'],
  ])('%s is refused', (when, problem) => expect(() => parseWhen(when, MONDAY_NOON)).toThrow(problem))
})

describe('daylight saving', () => {
  test('a daily run keeps its time on the wall clock', () => {
    expect(runs('daily 09:00', clockAt('2027-03-13T00:00Z'))).toEqual(['03-13T14:00', '03-14T13:00', '03-15T13:00'])
  })

  test('a time that is skipped runs when the gap ends, and one that repeats runs once', () => {
    expect(runs('daily 02:30', clockAt('2027-03-14T00:00Z'), 2)).toEqual(['03-14T07:00', '03-15T06:30'])
    expect(runs('daily 01:30', clockAt('2027-11-07T00:00Z'), 2)).toEqual(['11-07T05:30', '11-08T06:30'])
  })

  test('a daily schedule that is armed afresh after each run runs once on every date', async () => {
    const zones = fc.constantFrom(NEW_YORK, 'Europe/London', 'Australia/Lord_Howe', 'Asia/Shanghai')
    const starts = fc.constantFrom('03-12', '03-26', '04-02', '10-01', '10-29', '11-05')
    await fc.assert(
      fc.property(zones, starts, fc.nat(4), fc.nat(59), (timeZone, start, hour, minute) => {
        const timing = { type: 'daily', time: `${hour}:${minute}` } as const
        let now = Date.parse(`2027-${start}T00:00Z`)
        const dates = Array.from({ length: 4 }, () => {
          now = nextRuns(timing, { now, timeZone }, 1)[0] + 500
          return Date.parse(wallTime(now, timeZone).slice(0, 10)) / 86_400_000
        })
        expect(dates.map((date) => date - dates[0])).toEqual([0, 1, 2, 3])
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

test('an interval keeps its beat however late it is looked at', () => {
  expect(nextRuns({ type: 'every', ms: 100 }, { now: 1_450, timeZone: 'UTC' }, 2, 1_000)).toEqual([1_500, 1_600])
})
