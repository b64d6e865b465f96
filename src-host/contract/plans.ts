import { z } from 'zod'
import * as input from './inputs.ts'
import { LIMITS } from './limits.ts'
import { ToolList } from './personas.ts'
import { AIMS, PATTERNS, PLAN_LIMITS, RISKS } from './plan-graph.ts'
import { REVIEW_LIMITS, Terms } from './review.ts'
import type { Usage } from './spend.ts'
import type { Access } from './squad.ts'
import type { AttemptView, Card } from './task.ts'

const count = z.number().int().min(1).max(1e12)

export const Budget = z.strictObject({
  tokens: count.optional(),
  requests: count.optional(),
  cost: z.number().min(0.0001).max(1e12).optional(),
})
export type Budget = z.output<typeof Budget>

export const objective = input.shortText(PLAN_LIMITS.objectiveCharacters)
const criteria = input.listOf(input.line(500), REVIEW_LIMITS.criteria)
export const scopes = input.listOf(input.line(500), LIMITS.scopesPerTask)
const links = input.listOf(input.taskRef.transform(String), PLAN_LIMITS.tasks).default([])

export const PlanRole = z.strictObject({
  name: input.line(40),
  responsibility: input.longText.optional(),
  persona: input.longText.optional(),
  project: input.folder.optional(),
  access: z.enum(['read-only', 'write']).optional(),
  model: input.line(200).optional(),
  preset: input.line(200).optional(),
  tools: ToolList.optional(),
  context: z.enum(['fresh', 'kept']).default('fresh'),
})
export type PlanRole = z.output<typeof PlanRole>

const TaskDraft = z.strictObject({
  key: input
    .line(60)
    .refine((key) => !/^#?\d+$/.test(key), 'must not be a number; use a word such as "t1"')
    .optional(),
  title: input.title,
  description: input.longText.optional(),
  role: input.name.optional(),
  assignee: input.name.optional(),
  project: input.folder.optional(),
  persona: input.name.optional(),
  do: z.enum(['self', 'delegate']).optional().describe("Only in a mission's plan"),
  risk: z.enum(RISKS).default('low'),
  output: input.longText.optional(),
  output_schema: z
    .record(z.string(), z.unknown())
    .refine(
      (schema) => JSON.stringify(schema).length <= PLAN_LIMITS.schemaCharacters,
      `is longer than the limit of ${PLAN_LIMITS.schemaCharacters} characters`,
    )
    .optional(),
  ...Terms.shape,
  write_scopes: scopes.default([]),
  budget: Budget.default({}),
  approval: z.boolean().default(false),
  status: z.enum(['todo', 'backlog']).optional(),
  blocked_by: links,
  after: links,
})
export type PlanTask = z.output<typeof TaskDraft> & { key: string }

/** What a draft may set. Whatever it leaves out stays as it was; null clears a limit. */
export const PlanFields = z
  .strictObject({
    objective,
    criteria,
    pattern: z.enum(PATTERNS),
    aim: z.enum(AIMS),
    budget: Budget,
    concurrency: z.number().int().min(1).max(LIMITS.workersPerSquad).nullable(),
    timeout_minutes: z.number().int().min(1).max(525_600).nullable(),
    roles: input.listOf(PlanRole, PLAN_LIMITS.roles),
    tasks: input.listOfTasks(TaskDraft, PLAN_LIMITS.tasks),
  })
  .partial()
export type PlanFields = z.output<typeof PlanFields>

export type Plan = Required<Omit<PlanFields, 'tasks'>> & { tasks: PlanTask[] }

export type FindingCode =
  | 'no_tasks'
  | 'cycle'
  | 'unknown_link'
  | 'unknown_role'
  | 'unknown_worker'
  | 'missing_model'
  | 'missing_preset'
  | 'missing_tool'
  | 'missing_folder'
  | 'refused_project'
  | 'bad_schema'
  | 'over_budget'
  | 'outside_mission'
  | 'invalid'
  | 'overlap'
  | 'budget_used_up'
  | 'cost_only'
  | 'unguarded_risk'
  | 'unused_role'
  | 'takes_turns'
  | 'cannot_write'
  | 'unchecked_tool'

export interface Finding {
  /** The same for as long as the finding is. */
  id: string
  code: FindingCode
  message: string
  /** What it is about, such as a model, a folder or a quantity. */
  subject: string
  /** Keys. */
  tasks: string[]
}

export interface Preflight {
  errors: Finding[]
  warnings: Finding[]
}

export type RunState = 'running' | 'done' | 'incomplete' | 'cancelled'
export type MissionState = 'needs_plan' | 'needs_authorisation' | 'running' | 'verifying'
/** `drafting`: the orchestrator has been asked for a draft. */
export type PlanState = 'drafting' | 'draft' | 'approved' | RunState | MissionState

export interface PlanSummary {
  id: number
  title: string
  revision: number
  state: PlanState
  task_count: number
  /** The mission's task, if the plan is a mission's. */
  mission: { task: number; owner: string | null } | null
  updated_by: string
  updated_at: number
}

export interface PlanChange {
  part: 'plan' | 'role' | 'task'
  name: string
  change: 'added' | 'removed' | 'changed'
  fields: { field: string; before: string; after: string }[]
}

export interface PlanDetail extends PlanSummary {
  plan: Plan
  /** Null until this revision has been checked. */
  preflight: Preflight | null
  /** The ids of the warnings that the person has accepted. */
  accepted: string[]
  approved: boolean
  /** How this revision differs from the last approved one before it. */
  diff: { since: number; changes: PlanChange[] } | null
  /** Newest first. */
  runs: { id: number; revision: number; state: RunState }[]
  /** The id of the run that is going, or else of this revision's. */
  current_run: number | null
}

/** What a run would set going. */
export interface Impact {
  tasks: number
  waves: number
  concurrency: number
  approvals: number
  budget: Budget
  timeout_minutes: number | null
  /** `tools` is null for the usual ones. */
  staff: { name: string; is_new: boolean; model: string; access: Access; project: string; tools: string[] | null }[]
  /** The folders that may be changed; no scopes means all of one. */
  writes: { project: string; scopes: string[] }[]
  /** The commands of its checks. */
  commands: string[]
}

export interface RunItem {
  /** Null for a task that is not in the approved plan. */
  key: string | null
  card: Card
  attempts: Pick<AttemptView, 'id' | 'worker' | 'started_at' | 'ended_at' | 'outcome'>[]
  spend: Usage | null
}

export interface Deviation {
  kind: 'added' | 'skipped' | 'retried' | 'reassigned' | 'out_of_scope' | 'failed' | 'over_budget'
  task: number
  title: string
  /** A number of attempts or files, a worker, or a quantity. */
  detail: string
}

export interface RunView {
  id: number
  revision: number
  /** The revision that was approved. */
  plan: Plan
  state: RunState
  /** The task that holds the run's budget. */
  task: number
  started_at: number
  ended_at: number | null
  timed_out: boolean
  /** Null until the person has judged the plan's criteria. */
  criteria_met: boolean | null
  spend: Usage | null
  items: RunItem[]
  deviations: Deviation[]
}

export const TASK_RECOVERIES = ['stop', 'retry', 'rework', 'cancel'] as const
export const RUN_RECOVERIES = ['cancel_pending', 'stop_running', 'resume', 'cancel_run'] as const
export type Recovery = (typeof TASK_RECOVERIES)[number] | (typeof RUN_RECOVERIES)[number]

export interface RecoveryEffect {
  task: number
  title: string
  /** `wait`: left as it is, but it can't start. `extend`: the run gets its time again. */
  change: 'extend' | 'stop' | 'redo' | 'cancel' | 'wait'
}

export interface RecipeView {
  id: number
  name: string
  task_count: number
}

declare module './task.ts' {
  interface WaitReasons {
    /** The card that stands for a whole run. It finishes when the run does. */
    plan_run: { plan: number }
    plan_approval: object
    plan_slots: { limit: number }
    plan_timeout: object
    /** Squad is about to add a worker for it. */
    plan_staffing: object
    /** The worker belongs to a plan, and takes no other work unless it is named for it. */
    plan_worker: { worker: string }
  }
  interface Card {
    /** The plan that it is part of, or stands for. */
    plan?: number
    /** The run that it is a task of. */
    run?: number
    mission?: MissionState
  }
}
