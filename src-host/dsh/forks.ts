import { PermanentError } from './host.ts'
import { find, need } from './services.ts'
import type { Agent, Context, Session, SessionEvent, SessionId, ShellExecSpec, ShellRunResult } from './types.ts'

// The calls that differ between DSH versions. Each looks for the later form, and never at a version number.
// DSH's typings here are those of the oldest version, so the later forms are declared beside their use.

type Tools = Context['tools']
export type Scope = Parameters<Tools['schemas']>[0]
export type ToolSchema = ReturnType<Tools['schemas']>[number]

/** The log of a session that is in memory. */
export function logOf(session: Session): readonly SessionEvent[] {
  const either = session as { snapshotEvents?(): readonly SessionEvent[]; events?: readonly SessionEvent[] }
  return either.snapshotEvents?.() ?? either.events ?? []
}

export interface StoredSession {
  meta: Session['header']
  events: readonly SessionEvent[]
}

interface Observation extends Disposable {
  header: Session['header']
  events: readonly SessionEvent[]
}

/** A session's header and log, without waking it. */
export async function readStored(ctx: Context, session: string): Promise<StoredSession> {
  const query = ctx.get('sessionQuery') as
    { observeSession?(id: string, options: { projectionMode: 'none' }): Promise<Observation> } | undefined
  if (!query?.observeSession) {
    const persistence = need(ctx, 'sessionPersistence') as unknown as { inspect(id: string): Promise<StoredSession> }
    return persistence.inspect(session)
  }
  using observation = await query.observeSession(session, { projectionMode: 'none' })
  return { meta: observation.header, events: observation.events }
}

/** Has DSH open a chat as its own page would, where it offers to. Resolves to whether it did. */
export async function resumeThroughHost(ctx: Context, session: string): Promise<boolean> {
  const controller = ctx.get('sessionController') as
    { resolveAgent?(id: string): Promise<{ error?: Error }> } | undefined
  const resolved = await controller?.resolveAgent?.(session)
  if (resolved?.error) throw resolved.error
  return resolved !== undefined
}

/** Whether the session is archived on a DSH that won't run such a session. Those are the ones that can restore it. */
export function isShelved(ctx: Context, session: string): boolean {
  const registry = find(ctx, 'workspaceRegistry')
  return Boolean(
    registry && 'unarchiveSession' in registry && registry.archivedSessionIds.includes(session as SessionId),
  )
}

/** Later versions refuse to archive a session that is still winding down, unless told to stop it. */
export function archiveSession(registry: Context['workspaceRegistry'], session: string): Promise<unknown> {
  const either: { archiveSession(id: SessionId, options: { stopActivity: true }): Promise<unknown> } = registry
  return either.archiveSession(session as SessionId, { stopActivity: true })
}

export interface ModelChoice {
  provider: string
  model: string
}

/** Where an agent has this, its model is chosen before a step, and a request hook can no longer change it. */
export function modelSelectorOf(agent: Agent) {
  return (agent as { model?: { current(): ModelChoice | undefined; select(choice: ModelChoice): void } }).model
}

export interface Job {
  id: string
  label: string
  status: string
  kill(reason: string): void
  wait(ms: number): Promise<unknown>
}

/** The background jobs that the agent started. Later versions name a job's owner by its session id. */
export function jobsOf(jobs: Context['jobs'], agent: Agent): Job[] {
  const caller = ('readAt' in jobs ? agent.id : agent) as Agent
  return jobs
    .list(caller)
    .filter((job) => ((job as { owner?: string }).owner ?? job.ownerSession) === agent.id)
    .map(({ id, label, status }) => ({
      id,
      label,
      status,
      kill: (reason) => void jobs.kill(id, caller, reason),
      wait: (ms) => jobs.wait(id, ms, caller),
    }))
}

/** Reads what a preset registers, with no session. Later versions lend the scope only for a while. */
export async function inPresetScope<Result>(
  presets: Context['agentPresets'] | undefined,
  preset: string | undefined,
  read: (scope: Scope) => Result | Promise<Result>,
): Promise<Result> {
  const later = presets as { acquireScope?(id?: string): Promise<AsyncDisposable & { key: Scope }> } | undefined
  if (!presets) return read(undefined)
  if (!later?.acquireScope) {
    if (!presets.standingKeyFor) throw new PermanentError("This DSH can't show what a preset holds.")
    return read(await presets.standingKeyFor(preset))
  }
  await using lease = await later.acquireScope(preset)
  return await read(lease.key)
}

/** The tools that an agent or a preset can see. */
export function toolsIn(tools: Tools, scope: Scope): readonly ToolSchema[] {
  return (tools as { getAll?(scope: Scope): readonly ToolSchema[] }).getAll?.(scope) ?? tools.schemas(scope)
}

export async function runToEnd(shell: Context['shell'], spec: ShellExecSpec): Promise<ShellRunResult> {
  const later = shell as { execute?(spec: ShellExecSpec): Promise<{ result(): Promise<ShellRunResult> }> }
  return later.execute ? (await later.execute(spec)).result() : shell.run(spec)
}

/** From this log format on, a plugin's name is part of the source's kind. Each format refuses the other spelling. */
const NAMED_KIND_FORMAT = 4

export function sourceOf(session: Session, plugin: string): { kind: string; plugin?: string } {
  return session.header.version >= NAMED_KIND_FORMAT ? { kind: `plugin:${plugin}` } : { kind: 'plugin', plugin }
}

export function isSourceOf(source: { kind: string; plugin?: string }, plugin: string): boolean {
  return source.kind === 'plugin' ? source.plugin === plugin : source.kind === `plugin:${plugin}`
}

/**
 * Node's fetch adds a `stack` to the cause that aborts it. The oldest version then can't log the turn's end, which is
 * how Squad tells the person's Stop from a crash.
 */
export function keepCauseLoggable(turn: AbortSignal | undefined): void {
  if (turn?.aborted) Reflect.deleteProperty(Object(turn.reason), 'stack')
}
