export const TASK_STATUSES = ['backlog', 'todo', 'running', 'waiting', 'review', 'done', 'failed', 'cancelled'] as const
export type TaskStatus = (typeof TASK_STATUSES)[number]

/** The statuses in which Squad will do nothing more for a task unless someone reopens it. */
export const FINISHED_STATUSES: readonly TaskStatus[] = ['done', 'failed', 'cancelled']

/** Only a task in one of these can be archived. */
export const CLOSED_STATUSES: readonly TaskStatus[] = ['done', 'cancelled']

/** Of the tasks that could start, those of an earlier priority start first. */
export const PRIORITIES = ['urgent', 'high', 'normal', 'low'] as const
export type Priority = (typeof PRIORITIES)[number]

/** Who is to answer an ask. `owner` is the worker that holds the mission which the asker helps with. */
export type Audience = 'person' | 'orchestrator' | 'owner'

/** The parameters of each reason a task can have for not moving. A feature adds its own by declaration merging. */
export interface WaitReasons {
  /** In the backlog because someone put it there. */
  parked: object
  /** In the backlog because its work was stopped. Offer Resume. */
  stopped: { by: string }
  /** In the backlog because its ask was dismissed. Offer Resume. */
  dismissed: object
  /** In the backlog because the orchestrator is doing it itself. */
  claimed: object
  /** `tasks` holds the first few of `count` unfinished prerequisites. */
  dependencies: { tasks: number[]; count: number }
  prerequisite_ended: { task: number; status: 'failed' | 'cancelled' }
  /** No open worker of its project could take it. */
  no_worker: { project: string; persona: string | null }
  /** Unassigned, and every worker that could take it is occupied. */
  no_free_worker: object
  /** Its worker has another task first. */
  queued: { worker: string; behind: number | null }
  worker_starting: { worker: string }
  worker_paused: { worker: string }
  worker_unavailable: { worker: string }
  /** The person has not yet allowed writers in its folder. */
  project_consent: { project: string }
  /** The person is talking to its worker. */
  worker_in_chat: { worker: string }
  /** The previous worker has not finished stopping. */
  handover: { worker: string }
  /** Another task is writing to the same files. */
  write_scope: { task: number; worker: string }
  concurrency: { limit: number }
  squad_paused: object
  ask: { ask: number; kind: string; to: Audience; since: number }
  /** Its worker's turn is over, but a subagent or background job of the worker is still running. */
  children: { worker: string }
  /** A model request failed and will be tried again. */
  retrying: { error: string; retry: number; of: number }
  failed: { error: string }
}

export type WaitReason = { [Code in keyof WaitReasons]: { code: Code } & WaitReasons[Code] }[keyof WaitReasons]

/** A task as the board lists it: no long text. Times are milliseconds since the epoch. */
export interface Card {
  /** Counts from 1 within the squad; shown as #12. */
  id: number
  key: string | null
  title: string
  status: TaskStatus
  assignee: string | null
  /** The project's folder. */
  project: string
  revision: number
  priority: Priority
  labels: string[]
  archived: boolean
  /** Order within any lane, lowest first. */
  position: number
  /** Null only while the task is moving, done or cancelled. */
  wait_reason: WaitReason | null
  /** The first few of `blocked_by_count` prerequisites. */
  blocked_by: number[]
  blocked_by_count: number
  updated_at: number
}

export type ReportStatus = 'done' | 'partial' | 'blocked'

export interface Report {
  status: ReportStatus
  summary: string
  artifacts: string[]
  /** Given by a worker that reviews another's task. */
  verdict?: 'accept' | 'reject'
}

export type AttemptOutcome = 'done' | 'failed' | 'cancelled' | 'stopped' | 'reassigned'

export interface AttemptView {
  id: number
  worker: string
  session_id: string
  started_at: number
  ended_at: number | null
  /** Null while the attempt is live. */
  outcome: AttemptOutcome | null
  report: Report | null
  error: string | null
  last_words: string | null
}

export type TaskLink = Pick<Card, 'id' | 'title' | 'status'>

export interface TaskDetail extends Card {
  description: string
  persona: string | null
  write_scopes: string[]
  /** What the task delivered: its accepted report, or the note of whoever marked it done. */
  result: string | null
  prerequisites: TaskLink[]
  /** The first hundred tasks that wait for this one. */
  dependents: TaskLink[]
  /** Oldest first. */
  attempts: AttemptView[]
  created_by: string
  created_at: number
}

export type StatusCounts = Record<TaskStatus, number>

export interface BoardPage {
  items: Card[]
  /** For the whole squad, or for the `assignee` asked for. The other filters don't narrow it; archived tasks never count. */
  counts: StatusCounts
  /** A filtered page of a large board may be short, or empty, and still have more after it. */
  next_cursor: string | null
}
