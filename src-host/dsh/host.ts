import type { ChatPage, SendMode } from '../contract/chats.ts'
import type { RequestPreview } from '../contract/personas.ts'
import type { Access, Activity, Catalog, Health } from '../contract/squad.ts'

/** All that Squad asks of DSH. Synchronous methods only read memory, so a transaction may call them. */
export interface Host {
  problems(): Health['problems']
  catalog(): Catalog
  refreshCatalog(): Promise<void>
  /** Squad's own folder in the DSH home. */
  dataFolder(): string
  /** Runs a shell command in the sandbox of a worker with that folder and access. Rejects if it can't be started. */
  runCommand(request: CommandRequest): Promise<CommandResult>

  /** Undefined unless the session is in memory. */
  describe(session: string): SessionInfo | undefined
  isBusy(session: string): boolean
  /** How the session last came to rest. Undefined if it has not run since it was loaded. */
  lastTurn(session: string): TurnEnd | undefined
  /** Whether the person, rather than Squad, gave the session its latest instruction. */
  isPersonDriven(session: string): boolean
  /** Whether a message from the person is waiting for the session's next step or turn. */
  hasPersonMessage(session: string): boolean
  /** A label for each subagent or background job of the session that is still running. */
  children(session: string): string[]
  activity(session: string): Activity | null
  /** When the session or one of its subagents last did anything. */
  lastActiveAt(session: string): number | undefined
  /** The time zone of the browser that the person last wrote to the session from. */
  timeZone(session: string): string | undefined
  /** The session's active DSH goal. Only an armed one starts rounds. */
  goal(session: string): { id: string; armed: boolean } | undefined
  /** The other tool calls of the step that is running. */
  siblingCalls(session: string): { failed: string | undefined; pending: boolean }

  /** Brings a session into memory. With `create`, makes it if it doesn't exist. */
  open(session: string, worker?: WorkerSession): Promise<void>
  /** Lists the session under its folder in DSH's sidebar. Resolves to whether the workspace had to be made. */
  attach(session: string, folder: string): Promise<boolean>
  confine(session: string, access: Access): void
  disarmGoal(session: string): void
  /** Does nothing unless that goal is still active and has rounds left. */
  resumeGoal(session: string, id: string): void
  /** Applies `roleOf` afresh, after the session's role has changed. */
  refreshRole(session: string): void
  /** The system prompt and tools of a worker's next request. Opens no session. */
  preview(request: PreviewRequest): Promise<RequestPreview>
  /** Whether the saved log holds the message. */
  hasConsumed(session: string, messageId: string): Promise<boolean>
  /** Resolves once the session has consumed and saved the message. Rejects if it came to rest without doing so. */
  deliver(session: string, message: Message): Promise<void>
  /**
   * Ends the turn, subagents and jobs of the session, and resolves when they are at rest. A turn that the person has
   * begun since `askedAt` goes on.
   */
  stop(session: string, askedAt?: number): Promise<void>
  /** What the session has done since a message. */
  recap(session: string, sinceMessageId: string): Promise<Recap>
  /** Replaces an idle session's history with a summary, which takes a model request. */
  compact(session: string): Promise<CompactionEnd>
  /** The ids of the messages that the session's model still reads word for word. */
  messagesInContext(session: string): string[]
  /** Whether the session is idle and Squad opened it, so that `release` would free it. */
  isReleasable(session: string): boolean
  /** Frees the memory of an idle session that Squad opened. */
  release(session: string): Promise<void>
  /** Unloads every worker's session that Squad opened, busy or not, each in a turn of the event loop of its own. */
  unloadWorkers(): Promise<void>
  /** Hides the session, and removes `emptyWorkspace` if no other session is listed under it. */
  archive(session: string, emptyWorkspace?: string): Promise<void>
  /** Takes a folder that is about to be deleted out of DSH's sidebar. Its chats are kept. */
  removeWorkspace(folder: string): Promise<void>

  /** The end of any chat, or of the part between two entries. Its next change is told to `chatChanged`. */
  readChat(session: string, range: { after?: number; before?: number }): Promise<ChatPage>
  /** Only for what the person typed: it carries their authority. */
  sendToChat(session: string, message: PersonMessage): Promise<void>
  /** The person's Stop. */
  stopChat(session: string): Promise<void>
}

/** What DSH tells and asks Squad. Unless it says otherwise, `session` is the top of a tree of subagents. */
export interface HostListener {
  roleOf(session: string): Role
  /** Whether a message that Squad sent is still wanted. */
  isCurrent(messageId: string): boolean
  admit(step: Step): Admission
  /** The step was admitted. The model reads the text that this returns along with it. */
  stepStarted(step: Step): string | undefined
  consumed(session: string, messageId: string): void
  /** The session has read a message from the person or from Squad. */
  heard(session: string, from: 'person' | 'squad'): void
  /** The session started or came to rest, or its inbox or access changed. */
  changed(session: string): void
  activity(session: string, activity: Activity | null): void
  /** Any session, once after each `readChat`. */
  chatChanged(session: string): void
  callFinished(call: FinishedCall): void
  /** Every call of a step has ended. Text that it returns goes to the model, and keeps the turn going. */
  stepFinished(session: string, failedCall: string | undefined): string | undefined
  /** A model request waits for this. The function that it gives is called at the end, and the next step waits for that. */
  requestStarted(request: ModelRequest): Promise<(end: RequestEnd) => Promise<void>>
  /** `native` shows DSH's own prompt as well. Resolves to undefined if nobody decided. */
  permission(request: PermissionRequest, native: Native<boolean | undefined>): Promise<boolean | undefined>
  /** Resolves to the answers in order, empty where dismissed, or to undefined to leave it to DSH's own form. */
  questions(request: QuestionRequest, native: Native<unknown>): Promise<string[] | undefined>
}

/** DSH's own way of asking the person. Aborting the signal takes the prompt down. */
export type Native<Answer> = (signal: AbortSignal) => Promise<Answer>

export interface SessionInfo {
  folder: string | undefined
  access: Access
  archived: boolean
  isSubagent: boolean
  provider: string | undefined
}

export interface WorkerSession {
  create: boolean
  folder: string
  title: string
  preset: string | null
  provider: string
  model: string
}

export interface Message {
  id: string
  text: string
  /** One line for the collapsed row in the chat. */
  summary: string
  /** Join the running turn instead of starting one. */
  steer?: boolean
}

export interface PersonMessage {
  text: string
  mode: SendMode
  timeZone: string | undefined
}

export interface CommandRequest {
  command: string
  folder: string
  access: Access
  env?: Record<string, string>
  timeoutMs: number
  signal: AbortSignal
}

export interface CommandResult {
  /** Null if a signal ended it. */
  exitCode: number | null
  timedOut: boolean
  stdout: string
  stderr: string
}

export interface Recap {
  lastWords: string
  files: string[]
  commands: string[]
}

/** `needless`: there was too little history. `unsupported`: the session's preset does not compact. */
export type CompactionEnd = { state: 'done' | 'needless' | 'unsupported' } | { state: 'failed'; error: string }

export interface ModelError {
  message: string
  code: string
  status: number | undefined
}

/** Whether the provider refused because the account's quota or balance is used up. */
export const isQuotaError = ({ code, status, message }: ModelError): boolean =>
  // Only DeepSeek's adapter gives the status a field; the others start the message with it.
  code === 'QUOTA' || code === 'ACCOUNT_QUOTA' || status === 402 || /^402\b/.test(message)

export type TurnEnd = { endedAt: number; lastWords: string; byPerson: boolean; hadChildren: boolean } & (
  | { kind: 'finished' }
  /** The person pressed Stop. */
  | { kind: 'stopped' }
  /** Squad stopped it, or refused its next step. */
  | { kind: 'halted' }
  /** The host shut down or unloaded the session. */
  | { kind: 'interrupted' }
  | { kind: 'error'; error: ModelError }
)

export interface ToolCall {
  session: string
  signal: AbortSignal
  endTurn(): void
}

export interface Tool {
  name: string
  description: string
  parameters: Record<string, unknown>
  exclusive: boolean
  run(args: unknown, call: ToolCall): Promise<string>
}

export interface Role {
  /** Whether Squad follows the session's turns. */
  member: boolean
  tools: Tool[]
  /** Read at each request. */
  prompt?: () => string
  /** What holds for the session (depth 0) and for its subagents (1, 2…). Read when the role is applied. */
  limits?: (depth: number) => Limits | undefined
  /** Read at each request. */
  model?: () => { provider: string; model: string }
}

export interface Limits {
  /** Whether the agent keeps one of DSH's tools. */
  keeps(tool: string): boolean
  /** Confines the agent to DSH's sandbox. Left out, it keeps whatever the person gave it. */
  access?: Access
  /** A paragraph for a subagent's system prompt. */
  prompt?: string
}

export interface PreviewRequest extends Pick<WorkerSession, 'folder' | 'preset' | 'provider' | 'model'> {
  /** If it is in memory, it speaks for itself. */
  session: string | undefined
  role: Pick<Role, 'limits'> & { prompt: string; tools: RequestPreview['tools'] }
}

export interface Step {
  session: string
  /** The subagent that takes the step, or `session` itself. */
  caller: string
  fromSubagent: boolean
  /** 0 for the step that carries a message from the person, then 1, 2…; undefined once Squad has spoken since. */
  stepsSincePerson: number | undefined
  /** Whether the step carries a message from Squad. */
  fromSquad: boolean
}

/** `hold` keeps what the step would have read for the next one; `drop` discards it. */
export type Admission = 'allow' | 'hold' | 'drop'

export interface FinishedCall {
  session: string
  /** The subagent that made the call, or `session` itself. */
  caller: string
  tool: string
  arguments: unknown
  result: string
  failed: boolean
}

export interface ModelRequest {
  session: string
  fromSubagent: boolean
  provider: string
  model: string
  /** `turn`, `compaction`, `session-title`, or whatever another plugin calls its own requests. */
  purpose: string
}

export interface RequestEnd {
  usage: { input: number; output: number; cacheRead: number; cacheWrite: number } | undefined
  error: ModelError | undefined
  /** Whether the model gave its whole answer. */
  finished: boolean
}

export interface PermissionRequest {
  session: string
  tool: string
  /** The exact command, or the call's arguments. */
  action: string
  reason: string
  signal: AbortSignal | undefined
}

export interface QuestionRequest {
  session: string
  arguments: unknown
  signal: AbortSignal
}

/** A failure that trying again will not mend. */
export class PermanentError extends Error {}
