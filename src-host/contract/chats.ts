/** One line of a conversation. `seq` is its place in the session's log, and an entry never changes. */
export type ChatEntry = { seq: number } & (
  | { kind: 'person'; text: string; images: number }
  /** A message from Squad, another plugin or another agent. */
  | { kind: 'notice'; summary: string; text: string }
  | { kind: 'reply'; text: string; reasoning: string }
  | { kind: 'call'; id: string; tool: string; target: string; arguments: string }
  | { kind: 'result'; id: string; text: string; failed: boolean }
  /** A turn that did not run to its end. */
  | { kind: 'end'; how: 'stopped' | 'interrupted' | 'error'; text: string }
)

export interface ChatPage {
  /** The last of the entries that were asked for, oldest first. */
  entries: ChatEntry[]
  /** Whether earlier ones were left out. */
  has_earlier: boolean
  running: boolean
  /** The reply that is being written. */
  partial: { text: string; reasoning: string } | null
  /** The person's messages that the model has yet to read. */
  queued: { id: string; text: string }[]
  /** Of `queue`, `steer` and `stop`, those that DSH allows here. */
  actions: ChatAction[]
}

export type SendMode = 'queue' | 'steer'
export type ChatAction = SendMode | 'stop'

/** Whose session it is. A null `worker` is the orchestrator. */
export interface Membership {
  squad: string
  worker: string | null
}
