import { setTimeout as sleep } from 'node:timers/promises'
import { ownTurn, turnInCrowd } from '../engine/event-loop.ts'
import { refuseToolless } from './code-mode.ts'
import { archiveSession, isShelved, readStored, resumeThroughHost } from './forks.ts'
import { PermanentError, type Host, type Role, type WorkerSession } from './host.ts'
import type { Link } from './live.ts'
import { find, need, needToDrive } from './services.ts'
import type { AgentHandle, Context, SessionEvent, SessionId } from './types.ts'
import { attach, canWiden, onSessionsStopped, refuseWidened, workspaceAt } from './workspaces.ts'

const isNotFound = (error: unknown) => error instanceof Error && /^session ".*" not found/.test(error.message)

/** The session's header and log, without waking it. Undefined if there is no such session. */
export async function inspect(ctx: Context, session: string) {
  try {
    return await readStored(ctx, session)
  } catch (error) {
    if (isNotFound(error)) return undefined
    throw error
  }
}

type Turn = () => Promise<void>

/** DSH reads every preset from disk to resolve one, so workers that open together share the answer. */
const resolving = new Map<string | undefined, Promise<{ id: string }> | undefined>()

async function presetId(ctx: Context, wanted: string | undefined): Promise<string | undefined> {
  const presets = find(ctx, 'agentPresets')
  const resolved = resolving.get(wanted) ?? presets?.resolve(wanted).finally(() => resolving.delete(wanted))
  resolving.set(wanted, resolved)
  return (await resolved)?.id
}

const setUpWith = (ctx: Context, preset: string | undefined, turn: Turn) => async (agentCtx: Context) => {
  await find(ctx, 'agentPresets')?.mount(agentCtx, preset)
  // Sessions that open together catch each other up at every wait, and DSH would then finish them all in one turn.
  await turn()
}

async function create(
  ctx: Context,
  session: string,
  { folder, title, preset, provider, model }: WorkerSession,
  turn: Turn,
): Promise<AgentHandle> {
  const agentPreset = await presetId(ctx, preset ?? undefined)
  await turn()
  const meta = { cwd: folder, ...(agentPreset && { agentPreset }) }
  const handle = await need(ctx, 'agents').create({
    sessionId: session as SessionId,
    meta,
    agentOptions: { provider, model },
    setup: setUpWith(ctx, agentPreset, turn),
  })
  find(ctx, 'sessionTitle')?.rename(handle.agent.session, title)
  return handle
}

function lastModel(events: readonly SessionEvent[]) {
  const header = events.findLast((event) => event.type === 'request/header')
  return header?.data.header.config
}

/** Resolves to a handle if the session is Squad's to release. */
async function resume(
  ctx: Context,
  session: string,
  worker: WorkerSession | undefined,
  turn: Turn,
): Promise<AgentHandle | undefined> {
  const stored = await inspect(ctx, session)
  if (!stored) throw new PermanentError('Its DSH session has been deleted.')
  if (!worker && (await resumeThroughHost(ctx, session))) return undefined
  const chosen = stored.events.findLast((event) => event.type === 'agent-preset/selected')
  const setup = setUpWith(ctx, chosen?.data.agentPreset ?? stored.meta.agentPreset, turn)
  const { provider, model } = worker ?? lastModel(stored.events) ?? need(ctx, 'agentDefaultModel').currentSelection()
  return need(ctx, 'agents').resume({ resumeSessionId: session as SessionId, agentOptions: { provider, model }, setup })
}

/** A session that takes longer to resume is waiting for something else, and holds up no other. */
const RESUME_MS = 200
let latestResume: Promise<unknown> = Promise.resolve()

async function load(ctx: Context, session: string, worker: WorkerSession | undefined, turn: Turn) {
  if (!worker) return resume(ctx, session, worker, turn)
  if (worker.create && !(await inspect(ctx, session))) return create(ctx, session, worker, turn)
  // DSH does most of a resume between waits of its own, so resumes that overlap would fill whole turns.
  const ready = latestResume.then(turn)
  const resumed = ready.then(() => resume(ctx, session, worker, turn))
  latestResume = ready.then(() => Promise.race([resumed, sleep(RESUME_MS)])).catch(() => {})
  return resumed
}

type Sessions = Pick<
  Host,
  'open' | 'attach' | 'confine' | 'isReleasable' | 'release' | 'unloadWorkers' | 'archive' | 'removeWorkspace'
>

/** Brings sessions into memory and into DSH's sidebar, and takes them out again. */
export function manageSessions({ ctx, live }: Link): Sessions {
  const handles = new Map<string, AgentHandle>()
  const ofWorkers = new WeakSet<AgentHandle>()
  /** The load or release under way for each session. */
  const changing = new Map<string, Promise<void>>()
  /** A role is made afresh whenever its agent or preset changes. */
  const vetted = new WeakSet<Role>()
  const inTurn = (session: string, change: () => Promise<void>) => {
    const done = (changing.get(session) ?? Promise.resolve()).then(change)
    const settled = done
      .catch(() => {})
      .then(() => void (changing.get(session) === settled && changing.delete(session)))
    changing.set(session, settled)
    return done
  }
  const isReleasable = (session: string) =>
    handles.get(session)?.agent.status === 'idle' && live.children(session).length === 0
  ctx.on('agent/disposed', ({ agent }) => void (handles.get(agent.id)?.agent === agent && handles.delete(agent.id)))
  // After a reload the context works again, and the new Squad could not release a session that this one had opened.
  const unloaded = new AbortController()
  ctx.effect(() => () => unloaded.abort())
  const turn: Turn = () => turnInCrowd().then(() => unloaded.signal.throwIfAborted())
  const unload = (session: string) => inTurn(session, async () => handles.get(session)?.dispose())
  onSessionsStopped(ctx, unload)

  return {
    isReleasable,
    open: (session, worker) =>
      inTurn(session, async () => {
        if (isShelved(ctx, session))
          throw new PermanentError("Its chat is archived, and DSH runs no archived chat. Restore it in DSH's sidebar.")
        try {
          const handle = live.agent(session) ? undefined : await load(ctx, session, worker, turn)
          if (handle) handles.set(session, handle)
          if (handle && worker) ofWorkers.add(handle)
        } catch (error) {
          // A browser may have opened it first.
          if (!live.agent(session)) throw error
        }
        const agent = live.agent(session)
        if (!agent) return
        const role = live.member(session)?.role
        if (!role || !vetted.has(role)) {
          needToDrive(ctx, agent)
          if (worker) await refuseToolless(agent, role?.tools ?? [])
          if (role) vetted.add(role)
        }
        if (worker && canWiden(ctx) && role?.limits?.(0)?.access === 'write')
          await refuseWidened(ctx, agent, worker.folder)
      }),
    release: (session) =>
      inTurn(session, async () => (isReleasable(session) ? handles.get(session)?.dispose() : undefined)),
    async unloadWorkers() {
      // Not an orchestrator, whose open questions would be withdrawn if Squad saw its turn end.
      for (const [session, handle] of handles) if (ofWorkers.has(handle)) await ownTurn().then(() => unload(session))
    },
    confine(session, access) {
      const agent = live.agent(session)
      const member = live.member(session)
      // DSH reads the whole log to find that nothing needs changing.
      if (!agent || member?.confinedTo === access) return
      need(ctx, 'permissionPresets').set(agent.session, access === 'write' ? 'workspace-write' : 'read-only')
      if (member) member.confinedTo = access
    },
    attach: (session, folder) => attach(ctx, session, folder),
    async removeWorkspace(folder) {
      const workspace = workspaceAt(ctx, folder)
      if (workspace) await need(ctx, 'workspaceRegistry').delete(workspace.id)
    },
    async archive(session, emptyWorkspace) {
      const registry = find(ctx, 'workspaceRegistry')
      if (!registry) return
      await changing.get(session)
      if (await inspect(ctx, session)) await archiveSession(registry, session)
      const workspace = workspaceAt(ctx, emptyWorkspace)
      if (workspace?.sessionIds.every((id) => registry.archivedSessionIds.includes(id)))
        await registry.delete(workspace.id)
    },
  }
}
