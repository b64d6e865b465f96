import type { StoredEvent } from './squad.ts'
import type { TaskLink } from './task.ts'

export interface ActivityItem extends StoredEvent {
  /** Whose doing it was: the actor, or the worker when Squad only recorded what that worker did. */
  who: string
  /** The task's title as it is now. */
  title: string | null
}

export interface ActivityPage {
  /** Newest first. */
  items: ActivityItem[]
  next_cursor: string | null
  /** What the squad's events are about: the part of each type before its dot. */
  topics: string[]
}

export const MOST_COUNTED = 1_000

/** `tasks` holds the latest few. Counting stops at `MOST_COUNTED`. */
export interface Tally {
  count: number
  tasks: TaskLink[]
}

export interface ActivitySummary {
  /** Tasks that reached the status in that time and still have it. */
  done: Tally
  failed: Tally
  review: Tally
  cancelled: Tally
  created: Tally
  /** As it is now. */
  open_asks: number
}
