import { wholeTurn } from '../engine/event-loop.ts'
import { followCatalog } from './catalog.ts'
import { followChats } from './chats.ts'
import { compactSessions } from './compaction.ts'
import { driveSessions } from './delivery.ts'
import { followGoals } from './goals.ts'
import type { Host, HostListener } from './host.ts'
import { isSubagent, LiveSessions, type Link } from './live.ts'
import { isFromPerson, lastTimeZone } from './messages.ts'
import { pinModels } from './models.ts'
import { shareRequestsToPerson } from './person.ts'
import { previewRequests } from './preview.ts'
import { applyRoles } from './roles.ts'
import { dataFolder, find, missingServices, rememberServices } from './services.ts'
import { manageSessions } from './sessions.ts'
import { runCommands } from './shell.ts'
import { guardSteps, paceCalls } from './steps.ts'
import { followTurns } from './turns.ts'
import type { Agent, Context } from './types.ts'

/** Builds the plugin on a host, and then starts telling the plugin's listener what happens in DSH. */
export function connect<Plugin>(
  ctx: Context,
  log: (error: unknown) => void,
  build: (host: Host) => Plugin,
  listenerFor: (plugin: Plugin) => HostListener,
): Plugin {
  rememberServices(ctx)
  const live = new LiveSessions(ctx)
  const hearers: Parameters<Link['onEvent']>[0][] = []
  const link: Link = {
    ctx,
    live,
    log,
    onEvent: (hear) => void hearers.push(hear),
    get listener() {
      return listener
    },
    safely(work) {
      try {
        return work()
      } catch (error) {
        return void log(error)
      }
    },
  }
  const plugin = build({
    ...followCatalog(ctx, log),
    ...readSessions(ctx, live),
    ...manageSessions(link),
    ...driveSessions(link),
    ...previewRequests(link),
    ...followGoals(link),
    ...followChats(link),
    ...runCommands(ctx),
    dataFolder: () => dataFolder(ctx),
    ...compactSessions(link),
    problems: () => missingServices(ctx),
    refreshRole: (session) => refreshRole(session),
  })
  const listener = listenerFor(plugin)
  ctx.on('session/event', ({ id }, event) => hearers.forEach((hear) => link.safely(() => hear(id, event))))
  const refreshRole = applyRoles(link)
  followTurns(link)
  guardSteps(link)
  paceCalls(link)
  pinModels(link)
  shareRequestsToPerson(link)
  return plugin
}

function readSessions(ctx: Context, live: LiveSessions) {
  const accessOf = ({ session }: Agent) =>
    (find(ctx, 'sandboxPolicy')?.resolve({ session }).mode ?? 'read-only') === 'read-only' ? 'read-only' : 'write'
  return {
    describe(session) {
      const agent = live.agent(session)
      if (!agent) return undefined
      const member = live.member(session)
      return {
        folder: agent.session.header.cwd,
        // Finding it reads the whole log, and every transaction asks.
        access: member ? (member.access ??= accessOf(agent)) : accessOf(agent),
        get archived() {
          return find(ctx, 'workspaceRegistry')?.archivedSessionIds.includes(agent.id) ?? false
        },
        isSubagent: isSubagent(agent),
        provider: agent.session.requestHeader()?.config.provider ?? agent.options.provider,
      }
    },
    isBusy: (session) => live.agent(session)?.status === 'running',
    lastTurn: (session) => live.member(session)?.lastTurn,
    isPersonDriven: (session) => live.member(session)?.stepsSincePerson !== undefined,
    hasPersonMessage(session) {
      const inbox = live.agent(session)?.inbox
      return inbox !== undefined && [...inbox.nextStep, ...inbox.nextTurn].some(isFromPerson)
    },
    children: (session) => live.children(session),
    activity: (session) => live.member(session)?.activity ?? null,
    lastActiveAt: (session) => live.member(session)?.lastActiveAt,
    timeZone: (session) => lastTimeZone(live.log(session) ?? []),
    siblingCalls(session) {
      const calls = live.member(session)?.calls
      return { failed: calls?.failed, pending: (calls?.unfinished ?? 0) > 1 }
    },
  } satisfies Partial<Host>
}

/** Registers a slash command, which costs no model request. A throw becomes its error text. */
export function addSlashCommand(
  ctx: Context,
  command: { name: string; description: string; hint: string; run(session: string, text: string): Promise<string> },
): void {
  ctx.inject(['commands'], (scope) => {
    find(scope, 'commands')?.register({
      name: command.name,
      description: command.description,
      input: { hint: command.hint },
      handler: ({ agent, rawInput }) =>
        command.run(agent.id, rawInput.trim()).then(
          (text) => ({ kind: 'success' as const, text }),
          (error: Error) => ({ kind: 'error' as const, text: error.message }),
        ),
    })
  })
}

/** Calls `ready` once DSH has loaded all its plugins, so that what Squad needs of them is there. */
export function whenLoaded(ctx: Context, ready: () => void): void {
  const loader = ctx.get('loader') as { await?(): Promise<unknown> } | undefined
  // Loading has held the event loop, so it gets a turn first.
  const soon = () => wholeTurn().then(ready)
  void Promise.resolve(loader?.await?.()).then(soon, soon)
}

/** Stands between an edit of Squad's config and the reload that follows. `around` must call `reload`. */
export function aroundReload(ctx: Context, around: (reload: () => unknown) => Promise<void>): void {
  // Cordis keeps this listener through the reload unless it is removed. Later versions pass fewer arguments.
  ctx.effect(() => ctx.on('internal/update', (...args) => around(args.at(-1) as () => unknown)))
}
