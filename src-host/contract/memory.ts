export const MEMORY_LIMITS = {
  noteCharacters: 1_000,
  notesPerSquad: 100_000,
  /** For each worker, and for the shared notes. */
  pinnedNotes: 10,
  messageCharacters: 2_000,
  unreadMessages: 20,
  /** From one worker to one recipient, during one attempt at a task. */
  messagesPerTask: 5,
} as const

/** Stands for the shared notes where a worker's name is expected. */
export const SHARED = '-'

export interface NoteView {
  id: number
  /** Whose note it is; null if the whole squad shares it. */
  worker: string | null
  text: string
  pinned: boolean
  /** A worker's name, `person` or `orchestrator`. */
  author: string
  /** Whether the person has changed somebody else's text. */
  edited: boolean
  /** The task during which it was saved. */
  task: number | null
  revision: number
  updated_at: number
}

export type MessageMode = 'queue' | 'steer'

/** A message is dropped if its task has `finished` or `moved`, or its recipient is `closed`. */
export type MessageState = 'waiting' | 'read' | 'finished' | 'moved' | 'closed'

export interface MessageView {
  id: number
  from: string
  to: string
  text: string
  mode: MessageMode
  /** The task that it is about. */
  task: number | null
  state: MessageState
  sent_at: number
}

export interface Page<Item> {
  items: Item[]
  next_cursor: string | null
}

/** The compaction that the person last asked of a session. */
export interface CompactionView {
  /** Higher for each new request. */
  id: number
  state: 'waiting' | 'running' | 'done' | 'needless' | 'unsupported' | 'failed'
  error: string | null
}

declare module './squad.ts' {
  interface WorkerView {
    compaction?: CompactionView
  }
}
