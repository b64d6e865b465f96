import type { z } from 'zod'
import type { Persona } from '../contract/personas.ts'
import type { Terms } from '../contract/review.ts'
import type { Settings } from '../contract/settings.ts'
import type { Allowance, Usage } from '../contract/spend.ts'
import type { StreamMessage, WorkerView } from '../contract/squad.ts'
import type { Card, Report, TaskDetail, TaskStatus, WaitReason } from '../contract/task.ts'
import type { Floor } from '../dispatch/floor.ts'
import type { FinishedCall, Host, Limits, ModelError, ModelRequest, RequestEnd, Step, ToolCall } from '../dsh/host.ts'
import type { Db, Values } from '../store/db.ts'
import type { Ask, Attempt, OutboxRow, Squad, Task, Worker } from '../store/rows.ts'
import type { Steps } from './steps.ts'

/** The running plugin, outside any transaction. */
export interface Core {
  readonly db: Db
  readonly host: Host
  readonly settings: Settings
  /** The plugin's config, beneath what `savedSettings` overrides. */
  readonly configured: Settings
  /** One transaction that belongs to no squad, after which `savedSettings` is read again. */
  changeSettings(work: () => void): Promise<void>
  /** Everything that features registered under one name, in feature order. */
  parts<Name extends PartName>(name: Name): readonly Part<Name>[]
  view(squadId: number): View
  /** One transaction: `work`, then the settle steps, then the commit. Await `saved` before acting on it or telling of it. */
  transact<Result>(squadId: number, work: (tx: Tx) => Result, caller?: Caller): Result
  /** `transact` for what may come hundreds of times in a row. All share the settle steps, in the next lull. */
  transactUnsettled<Result>(squadId: number, work: (tx: Tx) => Result): Result
  /** A transaction that meets a checkpoint, or a paused one, holds DSH's thread for it. This runs `work` once neither is. */
  whenFree<Result>(work: () => Result): Promise<Result>
  /** `keepBooks`, and then `saved`. */
  saveFirst<Result>(squadId: number, work: (tx: Tx) => Result): Promise<Result>
  /** Resolves once every transaction so far is on disk. */
  saved(): Promise<void>
  /**
   * `transact` for a change that frees no work to start. It shares one commit with others like it, in the next lull
   * or ahead of the next transaction, and leaves the settle steps to a later one.
   */
  keepBooks<Result>(squadId: number, work: (tx: Tx) => Result): Promise<Result>
  /** Settles once for all that happens until DSH's thread next has nothing to do. */
  settleInLull(squadId: number): void
  /** For a settle step that has left work undone. */
  settleAgain(squadId: number): void
  /**
   * For what start-up can work out again from DSH's log. It runs at the head of the next transaction, which is never
   * far off, and so costs no write to disk of its own. It runs again if that transaction is rolled back.
   */
  noteWithNext(squadId: number, work: (tx: Tx) => void): void
  /** Resolves once `condition` holds, looking after each transaction, or once the signal aborts. */
  until(condition: () => boolean, signal?: AbortSignal): Promise<void>
  /** Tells open panels something that is not stored. */
  announce(message: Extract<StreamMessage, { type: 'activity' | 'stale' }>): void
  /** Whether any DSH page is open in a browser. */
  isWatched(): boolean
  isDelivering(row: Pick<OutboxRow, 'id'>): boolean
}

/** One squad at one moment, for reading. */
export interface View {
  readonly core: Core
  readonly db: Db
  readonly host: Host
  readonly squad: Squad
  readonly now: number
}

export interface Tx extends View {
  readonly caller: Caller
  /** A worker's name, `person`, `orchestrator` or `squad`. */
  readonly actor: string
}

export type Caller =
  | { kind: 'person' }
  | { kind: 'squad' }
  | { kind: 'chat' | 'orchestrator'; call: ToolCall }
  | { kind: 'worker'; call: ToolCall; worker: Worker }

/** A session that belongs to a squad: a worker, or else the orchestrator. */
export interface Member {
  squadId: number
  session: string
  worker: Worker | undefined
}

/** One operation. Its tool and its route are both projections of this. */
export interface Command<Name extends string = string, Input extends z.ZodType = z.ZodType, Output = unknown> {
  name: Name
  /** Written for a model if the command has a tool, else for the reference. */
  description: string
  callers: readonly Exclude<Caller['kind'], 'squad'>[]
  input: Input
  /** Fields that only the person may pass. Tools don't list them. */
  personOnly?: readonly string[]
  /** Fields that a tool accepts but doesn't list, because few calls need them and every request would pay. */
  unlisted?: readonly string[]
  /** What the orchestrator's tool says, and the fields it leaves out, where a worker's tool needs more. */
  forOrchestrator?: { description: string; omit: readonly string[] }
  /** Which workers get the tool; by default all. Call `refreshRole` when the answer changes. */
  isOfferedTo?(view: View, worker: Worker): boolean
  /** Must not overlap other calls of its step. */
  exclusive?: boolean
  /** Nothing can start because of it, so it runs through `keepBooks`. */
  freesNoWork?: boolean
  /** Finds or makes the squad, for a command that does not act on the caller's own. */
  squadFor?(core: Core, input: z.output<Input>, caller: Caller): number
  /** Waits before the transaction starts. */
  before?(view: View, input: z.output<Input>, caller: Caller): Promise<void>
  /** Makes `remembered` reads beforehand, which shortens the transaction. Others can commit between its steps. */
  readAhead?(core: Core, input: z.output<Input>, squadId: () => number): Steps<void> | undefined
  /** One that may take long yields between its steps. It is still all or none. */
  run(tx: Tx, input: z.output<Input>): Output | Steps<Output>
  /** What a model reads, written after the command has settled. */
  render?(output: Output, view: View): string
}

/** A read behind `GET <path>`. It returns JSON, or a Response for anything else. */
export interface Query<Input extends z.ZodType = z.ZodType> {
  path: string
  description: string
  input: Input
  run(view: View, input: z.output<Input>): unknown
}

/** A read that belongs to no one squad. */
export interface GlobalQuery<Input extends z.ZodType = z.ZodType> extends Omit<Query<Input>, 'run'> {
  run(core: Core, input: z.output<Input>): unknown
}

/** Something that the person does to no one squad. It has a route and no tool, and starts no transaction. */
export interface GlobalCommand<Input extends z.ZodType = z.ZodType> extends Omit<GlobalQuery<Input>, 'path'> {
  name: string
}

/** Something that must happen in DSH after a commit. It may run again after a crash, so it is idempotent. */
export interface Effect<Payload = unknown> {
  kind: string
  /** `wait` blocks the row's lane; `drop` deletes the row. The default is `run`. */
  check?(view: View, row: OutboxRow<Payload>): 'run' | 'wait' | 'drop'
  /** May return a step to commit together with the row's removal. */
  run(view: View, row: OutboxRow<Payload>): Promise<((tx: Tx) => void) | void>
  /** The session has consumed the row's message. */
  consumed?(tx: Tx, row: OutboxRow<Payload>): void
  /** Every try failed, and the row is gone. */
  failed?(tx: Tx, row: OutboxRow<Payload>, error: string): void
}

export interface AskKind {
  kind: string
  freeText: boolean
  /** An answer that matches an option arrives in that option's spelling. */
  answered(tx: Tx, ask: Ask, answer: string): void
  /** Called after the task that waited on the ask, if any, has been parked. */
  dismissed?(tx: Tx, ask: Ask): void
}

/** Work that is handed in as done. */
export interface Submission {
  text: string
  /** Who did the work. */
  by: string
  /** Absent when the person or the orchestrator declares it done. */
  report?: Report
}

/** Says why work must wait. Hundreds of workers may each look at hundreds of tasks, so a `pairing` gate must be cheap. */
export type Gate =
  | { per: 'worker'; check(floor: Floor, worker: Worker): WaitReason | undefined }
  | { per: 'task'; check(floor: Floor, task: Task): WaitReason | undefined }
  | { per: 'pairing'; check(floor: Floor, task: Task, worker: Worker): WaitReason | undefined }

/** Some settings of a squad, as a team template keeps them. */
export interface TeamLimits {
  name: string
  /** What `read` gives. A template can come from a file, so `apply` gets only what passes this. */
  schema: z.ZodType
  read(view: View): unknown
  apply(tx: Tx, saved: never): void
}

/** How a table goes into a squad's export, and how its rows come back from a file that nobody vouches for. */
export interface TableRule {
  name: string
  /** Why the table is left out: it is derived, belongs to live sessions, or is not one squad's. */
  leftOut?: string
  /** For a table with no `squad_id`: the column, one of `refs`, that leads to the squad's rows. */
  through?: string
  /** Columns that hold the `id` of a row in a table listed earlier. Such ids change; task ids don't. */
  refs?: Record<string, string>
  /** What a column must hold beyond its SQL type. Of `squads`, only the columns named here carry over. */
  checks?: Record<string, z.ZodType>
  /** Columns to overwrite, so that the row runs nothing, allows nothing and names no session. */
  reset?(row: Values, tx: Tx): Values
  /** Brings derived data up to date with a row that was just added. */
  added?(tx: Tx, row: Values): void
}

/** What a feature can add to the core. Each list runs in feature order. */
export interface Parts {
  commands: Command
  /** One for each table that the feature's migrations create. */
  tables: TableRule
  queries: Query
  globalQueries: GlobalQuery
  globalCommands: GlobalCommand
  savedSettings: (core: Core) => Partial<Settings>
  effects: Effect
  askKinds: AskKind
  gates: Gate
  /**
   * Returns false to refuse the next model request of a member or its subagent. The worker's task goes back to the
   * gates, so a gate (for the orchestrator, a wake gate) must hold for as long as this does.
   */
  stepGates: (core: Core, member: Member, step: Step) => boolean
  /** Returns false to keep the orchestrator from being woken for now. */
  wakeGates: (view: View) => boolean
  /** Returns true while the feature is sure to wake the orchestrator later, so that an objective can wait for that. */
  laterWakes: (view: View) => boolean
  /** Why an unassigned task waits, if the feature is going to find it a worker. */
  staffingReasons: (floor: Floor, task: Task) => WaitReason | undefined
  /** Returns true for a task that is only talk: it neither waits for writers nor holds them up, and has no checks. */
  talkTasks: (view: View, task: Pick<Task, 'id'>) => boolean
  /** Prerequisites that only order the task, so that its prompt leaves out their results. */
  orderingLinks: (view: View, task: Task) => readonly number[]
  /** Returns true to put an attempt's ask to the owner of its mission. The feature then sees that it is answered. */
  ownerAsks: (view: View, kind: string, attempt: Attempt) => boolean
  /** Throws to refuse a worker's report that its task is done. The worker reads the error in the same turn. */
  reportGuards: (view: View, task: Task, summary: string) => void
  /** A worker's report is saved, and takes effect once its turn has ended. */
  onReport: (tx: Tx) => void
  /** Follows a claim that a task is done. Returns true to take the task over; if none does, it is done. */
  reportStages: (tx: Tx, task: Task, submission: Submission) => boolean
  /** Saves the terms given for a new or edited task. Throws to refuse them. */
  onTerms: (tx: Tx, task: Task, terms: Terms) => void
  /** Carries out `accept` or `reject`. */
  onVerdict: (tx: Tx, task: Task, verdict: 'accept' | 'reject', note: string | undefined) => void
  /** Further fields of the whole task. */
  detailFields: (view: View, task: Task) => Partial<TaskDetail>
  /** A sentence on what a closed worker leaves behind. */
  closeNotes: (view: View, worker: Worker) => string | undefined
  /** Returns true to take over a model error that ended a worker's turn; if none does, it is retried. */
  errorHandlers: (tx: Tx, attempt: Attempt, error: ModelError) => boolean
  /** Ends every transaction, bringing what is stored in line with what is live. Must be idempotent and cheap. */
  settle: (tx: Tx) => void
  /** Once for each squad, when this process becomes the writer. */
  onStart: (tx: Tx) => void
  onTick: (tx: Tx) => void
  onTaskStatus: (tx: Tx, task: Task, previous: TaskStatus) => void
  onObjective: (tx: Tx) => void
  /** Takes the place of a digest's advice on what to do next. */
  nextSteps: (view: View) => string | undefined
  /** The orchestrator has read a message, or the person has answered its question. */
  onOrchestratorMessage: (tx: Tx, from: 'person' | 'squad') => void
  /** Once for each admitted step. The model reads the text that it returns, at no further request. */
  onStep: (core: Core, member: Member, step: Step) => string | undefined
  onCall: (core: Core, member: Member, call: FinishedCall) => Promise<void> | void
  onRequest: (core: Core, member: Member, request: ModelRequest) => Promise<(end: RequestEnd) => Promise<void>>
  /** A budget for a task and all that descend from it by `parent_id`. It holds on top of the squad's limits. */
  taskBudgets: (view: View, taskId: number) => Partial<Allowance> | undefined
  /** What a task has spent, together with all that descend from it. */
  taskSpend: (view: View, taskId: number) => Usage
  /** Further fields of a card. */
  cardFields: (view: View, task: Task) => Partial<Card>
  /** A further paragraph of a task's prompt. The message that will carry it may never be read. */
  taskPrompt: (tx: Tx, task: Task, worker: Worker, messageId: string) => string | undefined
  /** A further paragraph of any message that starts a worker's turn. */
  turnPrompt: (tx: Tx, worker: Worker, messageId: string) => string | undefined
  /** A worker has read a message about its task. */
  onWorkerRead: (tx: Tx, messageId: string) => void
  /** A further paragraph of a member's system prompt. Keep it the same between requests, for the provider's cache. */
  rolePrompt: (view: View, member: Member) => string | undefined
  /** What a member (depth 0) or one of its subagents may use. The first answer counts; `refreshRole` asks again. */
  limits: (view: View, member: Member, depth: number) => Limits | undefined
  /** Keeps a writer read-only for now, by finishing the sentence "It can't write…". Call `reconfine` on a change. */
  writeBans: (view: View, worker: Worker) => string | undefined
  /** The library of personas that a worker can name. */
  personas: { names(view: View): string[]; find(view: View, name: string): Persona | undefined }
  teamLimits: TeamLimits
  /** Further fields of a worker in the roster. */
  workerFields: (view: View, worker: Worker) => Partial<WorkerView>
  /** A few words after the heading of a result that the orchestrator reads. */
  resultNotes: (view: View, task: Task) => string | undefined
  /** A further line of `squad_status`. */
  statusLines: (view: View) => string | undefined
}

export type PartName = keyof Parts
export type Part<Name extends PartName> = Parts[Name]

export type Feature = {
  name: string
  /** SQL steps, oldest first. A released step is never edited. */
  migrations?: readonly string[]
} & { [Name in PartName]?: readonly Part<Name>[] }
