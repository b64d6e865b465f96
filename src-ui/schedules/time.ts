import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'

const PARTS = {
  weekday: 'short',
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
} as const

/** In the browser's time zone. The year is shown only if it is not this one. */
export function formatMoment(at: number, language: Language): string {
  const date = new Date(at)
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  return date.toLocaleString(language, { ...PARTS, year })
}

export function useMoment(): (at: number) => string {
  const language = useLanguage()
  return (at) => formatMoment(at, language)
}
