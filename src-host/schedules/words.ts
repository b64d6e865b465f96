import cronstrue from 'cronstrue/i18n'
import { UNIT_MS, wallTime, type Timing } from '../contract/schedules.ts'

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

type Unit = keyof typeof UNIT_MS

const WORDS = {
  en: {
    cronLocale: 'en',
    days: ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'],
    length: (count: number, unit: Unit) => `${count} ${unit}${count === 1 ? '' : 's'}`,
    at: (time: string) => `Once, on ${time.replace(' ', ' at ')}`,
    every: (length: string) => `Every ${length.replace(/^1 (?=\w+$)/, '')}`,
    daily: (time: string) => `Every day at ${time}`,
    weekdays: (time: string) => `Every weekday at ${time}`,
    weekly: (days: string[], time: string) => `Every ${days.join(', ')} at ${time}`,
  },
  zh: {
    cronLocale: 'zh_CN',
    days: ['周日', '周一', '周二', '周三', '周四', '周五', '周六'],
    length: (count: number, unit: Unit) =>
      `${count} ${{ day: '天', hour: '小时', minute: '分钟', second: '秒' }[unit]}`,
    at: (time: string) => `${time} 执行一次`,
    every: (length: string) => `每 ${length}`,
    daily: (time: string) => `每天 ${time}`,
    weekdays: (time: string) => `周一至周五 ${time}`,
    weekly: (days: string[], time: string) => `每${days.join('、')} ${time}`,
  },
}

export function describeLength(ms: number, language: Language = 'en'): string {
  let left = ms
  const parts = (Object.keys(UNIT_MS) as Unit[]).flatMap((unit) => {
    const count = Math.floor(left / UNIT_MS[unit])
    left %= UNIT_MS[unit]
    return count > 0 ? [WORDS[language].length(count, unit)] : []
  })
  return parts.join(' ')
}

export function describeTiming(timing: Timing, timeZone: string, language: Language = 'en'): string {
  const words = WORDS[language]
  switch (timing.type) {
    case 'at':
      return words.at(wallTime(timing.at, timeZone))
    case 'every':
      return words.every(describeLength(timing.ms, language))
    case 'daily':
      return words.daily(timing.time)
    case 'weekly':
      if (timing.days.join() === '1,2,3,4,5') return words.weekdays(timing.time)
      return words.weekly(
        words.days.filter((_, day) => timing.days.includes(day)),
        timing.time,
      )
    case 'cron':
      try {
        return cronstrue.toString(timing.pattern, { locale: words.cronLocale, use24HourTimeFormat: true })
      } catch {
        // The two libraries differ on a few rare forms.
        return timing.pattern
      }
  }
}
