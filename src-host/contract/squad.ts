import type { Audience, Card, StatusCounts } from './task.ts'

export interface SquadView {
  name: string
  objective: string | null
  /** Null for a squad that the person runs from the panel alone. */
  orchestrator_session_id: string | null
  /** The orchestrator's folder. */
  project: string | null
  concurrency: number
  paused: boolean
  counts: StatusCounts
  workers: number
  /** Open asks put to the person. */
  open_asks: number
  created_at: number
}

export type Access = 'read-only' | 'write'

export type WorkerStatus =
  | 'needs_consent'
  | 'starting'
  | 'idle'
  | 'working'
  /** Its task waits on an ask. */
  | 'waiting'
  | 'stopping'
  /** Answering the person in its own chat. */
  | 'chatting'
  | 'paused'
  /** Its session or folder could not be opened; an ask says why. */
  | 'unavailable'

/** What a worker is doing this second. It is streamed and never stored. */
export type Activity = { kind: 'thinking' } | { kind: 'tool'; tool: string; target: string }

export interface WorkerView {
  name: string
  status: WorkerStatus
  session_id: string
  /** The project's folder. */
  project: string
  project_name: string
  access: Access
  /** The name of its library persona, or the first line of its own, shortened. */
  persona: string | null
  /** As `provider/model`. */
  model: string
  /** The task it holds, and since when. */
  task: { id: number; title: string; since: number } | null
  activity: Activity | null
  counts: StatusCounts
}

/**
 * One thing to decide. For the kind `question`, `question` and `options` are the asker's own words. For any other
 * kind `question` is Squad's English sentence and each option is a code, so a client translates by kind and `params`.
 */
export interface AskView {
  id: number
  kind: string
  to: Audience
  /** A worker's name, `orchestrator`, or `squad` when Squad itself asks. */
  asker: string
  question: string
  options: string[]
  /** Whether an answer that is not one of the options is accepted. */
  free_text: boolean
  /** Text to show as it is: the exact command, a folder, an error, a worker's last words. */
  detail: string | null
  params: Record<string, string | number>
  task: { id: number; title: string } | null
  /** The first few of the `holds_up_count` other tasks that wait behind this ask. */
  holds_up: number[]
  holds_up_count: number
  created_at: number
}

/** What the person can choose from when adding a worker. */
export interface Catalog {
  workspaces: { name: string; path: string }[]
  /** As `provider/model`. */
  models: string[]
  default_model: string | null
  presets: string[]
  /** The tools of the default preset and of other plugins. */
  tools: string[]
}

/** The parts of DSH that Squad uses. Without one, only what depends on it is lost. */
export type HostService =
  | 'agents'
  | 'sessions'
  | 'tools'
  | 'systemPrompt'
  | 'sessionPersistence'
  | 'permissionPresets'
  | 'sandboxPolicy'
  | 'agentDefaultModel'
  | 'llm'
  | 'agentPresets'
  | 'workspaceRegistry'
  | 'sessionTitle'
  | 'jobs'
  | 'goals'
  | 'shell'
  | 'commands'
  | 'sessionController'

export interface Problem {
  code: 'bad_config' | 'not_running' | 'read_only' | 'storage_failed' | 'missing_service' | 'missing_method'
  /** What is missing, or the code of the error that stopped Squad. Unlike `message`, never a path or user's text. */
  subject?: string
  message: string
}

export interface Health {
  ok: boolean
  problems: Problem[]
  version: string
  /** A hash of the source. It differs from the panel's after an update, until DSH is restarted. */
  build: string
  /** Node's version and the operating system. */
  runtime: string
  read_only: boolean
  /** A notice for the top of the panel, from the plugin's `banner` setting. */
  banner: string | null
}

export interface StoredEvent {
  seq: number
  at: number
  /** Such as `task.started` or `ask.opened`. */
  type: string
  /** A worker's name, `person`, `orchestrator` or `squad`. */
  actor: string
  task: number | null
  worker: string | null
}

/** The `data` of each server-sent event. `open_asks` counts the person's open asks over all squads. */
export type StreamMessage =
  /** First on every connection. Unless `resumed`, changes may have been missed: read everything again. */
  | { type: 'hello'; seq: number; resumed: boolean; open_asks: number }
  /**
   * `cards` are the tasks that the events name, as they are now, or null if there are too many.
   * Wait reasons are derived, so those of other cards may have changed too.
   */
  | {
      type: 'change'
      seq: number
      squad: string
      events: StoredEvent[]
      cards: Card[] | null
      open_asks: number
      /** Whether the events put an ask to the person. */
      new_ask: boolean
    }
  | { type: 'activity'; squad: string; worker: string; activity: Activity | null }
  /** Something that leaves no event has changed, such as a worker's own chat going quiet. Null is no one squad. */
  | { type: 'stale'; squad: string | null }
  /** A chat has changed since it was last read. */
  | { type: 'chat'; session: string }
