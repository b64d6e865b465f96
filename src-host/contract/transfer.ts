import type { Priority } from './task.ts'

export type ImportFormat = 'list' | 'markdown' | 'csv' | 'json'

/** A task as an import reads it. It has an `id` once it is on the board. */
export interface ImportedTask {
  id?: number
  key: string | null
  title: string
  /** The first 200 characters. */
  description: string
  priority: Priority
  labels: string[]
  assignee: string | null
  status: 'backlog'
  /** How many tasks it waits for. */
  blocked_by_count: number
}

export type SkipReason = 'finished' | 'duplicate' | 'untitled' | 'prose'

/** Something in the file that was read but has no place in Squad. */
export type DroppedKind = 'priority' | 'assignee' | 'blocked_by' | 'label'

export interface TaskImport {
  format: ImportFormat
  /** How a file's bytes were read. Null for text. */
  encoding: string | null
  tasks: ImportedTask[]
  /** `examples` holds the first few titles, or for untitled rows where they are. */
  skipped: { reason: SkipReason; count: number; examples: string[] }[]
  dropped: { kind: DroppedKind; values: string[] }[]
}

export const SQUAD_FILE = { format: 'dsh-squad', version: 1 } as const

/** A whole squad. A part of one has the same shape, with the next few rows in `tables`. */
export interface SquadFile {
  format: typeof SQUAD_FILE.format
  version: typeof SQUAD_FILE.version
  squad: { name: string }
  /** In the order in which they must be imported. */
  tables: Record<string, Record<string, string | number | null>[]>
}
