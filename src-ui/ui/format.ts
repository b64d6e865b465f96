import { useCallback, useSyncExternalStore } from 'react'
import { TASK_STATUSES, type StatusCounts, type TaskStatus } from '../../src-host/contract/task.ts'
import { RequestError } from '../api/http.ts'
import { errorText, text } from './locales.ts'
import { useText } from './text.ts'

const MINUTE = 60_000
const TICK = MINUTE / 4

function subscribeToClock(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK)
  return () => clearInterval(timer)
}

/** How long ago a moment was, such as "4 min". It keeps itself current. */
export function useElapsed(since: number): string {
  const t = useText(text)
  const minutes = useSyncExternalStore(subscribeToClock, () => Math.floor((Date.now() - since) / MINUTE))
  if (minutes < 1) return t.underAMinute
  if (minutes < 60) return t.minutes(minutes)
  return minutes < 24 * 60 ? t.hours(Math.floor(minutes / 60)) : t.days(Math.floor(minutes / (24 * 60)))
}

export const useAgo = (moment: number): string => useText(text).ago(useElapsed(moment))

/** Names the first few of `count` tasks: "#4, #7 and 3 more". */
export function useTaskList(): (ids: number[], count: number) => string {
  const t = useText(text)
  return (ids, count) =>
    t.taskList(
      ids.map((id) => `#${id}`),
      count - ids.length,
    )
}

export function useErrorMessage(): (error: Error) => string {
  const messages = useText(errorText)
  return useCallback(
    (error) => (error instanceof RequestError && messages[error.code]?.(error.message)) || error.message,
    [messages],
  )
}

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** The lines that hold something, trimmed. */
export const linesIn = (typed: string) => typed.split('\n').flatMap((line) => line.trim() || [])

/** A model's name without its provider. */
export const modelName = (model: string): string => model.slice(model.indexOf('/') + 1)

export const browserZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone

export const countOf = (counts: StatusCounts, statuses: readonly TaskStatus[] = TASK_STATUSES): number =>
  statuses.reduce((sum, status) => sum + counts[status], 0)

/** A code that has no translation, made readable: `over_budget` becomes "Over budget". */
export const spellOut = (code: string): string =>
  code.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase())

/** Looks up a name that came from the host or a model, which could be one such as `constructor`. */
export const lookUp = <Value>(table: Record<string, Value> | undefined, name: string): Value | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined

/** Who did something: a worker's name as it is, or the person, the orchestrator or Squad in the page's language. */
export function useActorName(): (actor: string) => string {
  const { actors } = useText(text)
  return (actor) => lookUp(actors, actor) ?? actor
}
