import type { Access } from '../contract/squad.ts'
import type { AttemptOutcome, Audience, TaskStatus } from '../contract/task.ts'

export type Flag = 0 | 1

export interface Squad {
  id: number
  name: string
  orchestrator_session: string | null
  /** The most that any worker gets. */
  orchestrator_access: Access
  project: string | null
  concurrency: number
  paused_by: string | null
  last_task_id: number
  /** Still being read from a file: it is not listed, and nothing runs for it. */
  importing: Flag
  created_at: number
  objective: string | null
}

/** Without its persona text, which is read only to build a prompt. */
export interface Worker {
  id: number
  squad_id: number
  name: string
  project: string
  /** A checkout that it has to itself. Null when it works in the project's own folder. */
  folder: string | null
  session_id: string
  state: 'needs_consent' | 'starting' | 'ready' | 'unavailable'
  /** Once set, a missing session is a loss to report, not something to create. */
  has_history: Flag
  access: Access
  provider: string
  model: string
  preset: string | null
  /** The short name by which a task can ask for this worker's persona. */
  role: string | null
  /** Whether `role` names a library persona, whose edits the worker follows. */
  from_library: Flag
  /** JSON list of the only tools it keeps; null for the usual ones of its access. */
  tools: string | null
  paused_by: string | null
  created_by: string
  closed_at: number | null
}

export interface Task {
  id: number
  key: string | null
  title: string
  project: string
  assignee: string | null
  persona: string | null
  status: TaskStatus
  /** JSON of a wait reason that can't be derived, such as who stopped the task. */
  hold: string | null
  /** How many prerequisites are not done. */
  unmet: number
  /** Whether the orchestrator has yet to see the whole result. */
  unread: Flag
  /** Lowest starts first; 0 is normal. */
  priority: number
  /** Kept off the board and out of its counts. Only a done or cancelled task can be. */
  archived: Flag
  /** The person stopped it, and has not spoken to the orchestrator since. */
  vetoed: Flag
  position: number
  revision: number
  created_by: string
  created_at: number
  updated_at: number
  /** JSON list of globs, relative to the project. */
  write_scopes: string
}

/** Without its long texts. Live until `ended_at`; an `outcome` before then means that it is being stopped. */
export interface Attempt {
  id: number
  task_id: number
  project: string
  worker: string
  session_id: string
  /** The message that carried the task, once the session has consumed it. */
  prompt_id: string | null
  started_at: number
  running_since: number
  outcome: AttemptOutcome | null
  reminders: number
  errors: number
  interruptions: number
  /** A report that has yet to take effect. `unconfirmed` waits for the other calls of its step. */
  report_state: 'unconfirmed' | 'saved' | null
}

export interface Ask {
  id: number
  kind: string
  audience: Audience
  asker: string
  /** What the ask is about. A kind has at most one open ask a subject. */
  subject: string | null
  project: string | null
  task_id: number | null
  /** Set when the attempt waits for the answer. */
  attempt_id: number | null
  state: 'open' | 'answered' | 'dismissed' | 'withdrawn'
  /** When the orchestrator was shown it. */
  shown_at: number | null
  created_at: number
  closed_by: string | null
  options: string
  params: string
  question: string
  detail: string | null
  answer: string | null
}

export interface OutboxRow<Payload = unknown> {
  id: number
  squad_id: number
  lane: string
  kind: string
  attempt_id: number | null
  /** The id of the session message, if the row sends one. It is how a delivery is recognised after a crash. */
  message_id: string
  /** The session has consumed the message, but may not have saved it yet. */
  sent: Flag
  tries: number
  not_before: number
  created_at: number
  payload: Payload
}
