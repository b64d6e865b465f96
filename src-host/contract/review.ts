import { z } from 'zod'
import * as input from './inputs.ts'
import type { Card } from './task.ts'

export const REVIEW_LIMITS = { checks: 20, criteria: 50, commandCharacters: 4_000, filesListed: 3_000 } as const

export const shellCommand = input.requiredText
  .refine(
    (command) => command.length <= REVIEW_LIMITS.commandCharacters,
    `is longer than the limit of ${REVIEW_LIMITS.commandCharacters} characters; put it in a script and run that`,
  )
  .overwrite((command) => command.replaceAll('\r\n', '\n').trim())

export const Check = z.strictObject({
  command: shellCommand,
  covers: input.listOf(z.number().int().min(1), REVIEW_LIMITS.criteria).optional(),
})
export type Check = z.output<typeof Check>

export const checkList = input.listOf(Check, REVIEW_LIMITS.checks)

/** What a task must meet before it is done. */
export const Terms = z.strictObject({
  criteria: input.listOf(input.line(500), REVIEW_LIMITS.criteria).optional(),
  checks: checkList.optional().describe('Must exit 0; covers counts from 1'),
  review: input.name.nullable().optional().describe('person, orchestrator or a worker'),
})
export type Terms = z.output<typeof Terms>

/** `not_run` is the fault of the machine or the command, never of the work. */
export type CheckOutcome = 'passed' | 'failed' | 'not_run'

export interface CheckRun {
  command: string
  outcome: CheckOutcome
  exit_code: number | null
  timed_out: boolean
  duration_ms: number
  /** The end of what it printed. */
  output: string
}

/** One round of checks on one state of the files. */
export interface Evidence {
  at: number
  /** The task's own files, or those merged with the squad branch. */
  on: 'work' | 'merged'
  /** The git tree of the files checked. Null if they could not be read. */
  fingerprint: string | null
  commit: string | null
  runs: CheckRun[]
  /** What is wrong apart from the commands, such as a reported file that does not exist. */
  faults: string[]
}

/** The evidence in a word. `overridden`: the person accepted work that did not pass. */
export type Standing = CheckOutcome | 'stale' | 'overridden' | 'unverified'

export interface ChangedFile {
  path: string
  change: 'added' | 'modified' | 'deleted'
  /** Both are null for a binary file. */
  additions: number | null
  deletions: number | null
}

export interface ReviewDetail {
  standing: Standing | null
  author: string | null
  report: string | null
  /** A criterion is verified when at least one check covers it and all that do have passed. */
  criteria: { text: string; verified: boolean; checks: string[] }[]
  /** The project's checks, then the task's own. */
  checks: Check[]
  evidence: Evidence | null
  /** The first few thousand of `file_count`. */
  files: ChangedFile[]
  file_count: number
  outside_scope: string[]
  branch: string | null
  /** The state of the files that `files` describes. */
  head: string | null
  /** What the task waits for now, if it has been handed in. */
  stage: 'checking' | 'failed' | 'reviewing' | 'merging' | null
  accepted_by: string | null
}

export interface FileDiff {
  /** The hunks of a unified diff; null if they are too large to show. */
  patch: string | null
}

export interface ProjectView {
  project: string
  name: string
  /** `in_place`: it was asked for, but `reason` rules it out. */
  isolation: 'off' | 'pending' | 'on' | 'in_place'
  reason: string | null
  setup: string | null
  checks: Check[]
  /** Where accepted work collects. */
  branch: string | null
  /** Commits on it that the person's current branch, `target`, lacks. */
  ahead: number
  target: string | null
  /** Tasks whose branches hold work that is not on the squad branch. */
  unmerged: { task: number; branch: string }[]
  checkouts: { folder: string; worker: string | null }[]
}

export interface ReviewOverview {
  projects: ProjectView[]
  /** Work that is with its checks, its reviewer or the merge, the oldest first. */
  open: Card[]
  /** Other work that has been handed in, the latest first. */
  recent: Card[]
  /** How many tasks may wait for the person's review before nothing new starts. */
  limit: number
  waiting: number
}

declare module './task.ts' {
  interface WaitReasons {
    checking: object
    /** Accepted, and on its way to the squad branch. */
    merging: object
    /** A worker is reviewing it, as the task `task`. */
    reviewer: { worker: string; task: number }
    /** The only worker free to take it would be both its author and its reviewer. */
    own_review: { worker: string }
    review_limit: { limit: number }
    /** Its worker is moving into a checkout of its own, or back out of one. */
    isolating: object
    /** In the backlog because the orchestrator completed it, and its checks failed. */
    checks_failed: object
  }
  interface Card {
    evidence?: Standing
    /** How many files it changed outside its write scopes. */
    outside_scope?: number
  }
  interface TaskDetail {
    criteria?: string[]
    checks?: Check[]
    review?: string | null
  }
}
