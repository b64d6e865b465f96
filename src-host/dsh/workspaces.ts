import { realpath } from 'node:fs/promises'
import { isWithin } from '../engine/paths.ts'
import { PermanentError } from './host.ts'
import { find } from './services.ts'
import type { Agent, Context, SessionId } from './types.ts'

// A workspace is one folder at first. Later it has an environment: a list of folders, all of which its chats may write.

type Registry = Context['workspaceRegistry']
type Workspace = ReturnType<Registry['list']>[number]

interface WithEnvironments {
  environments?: { get(id: unknown): { resources: readonly { path: string }[] } | undefined }
  resolveBySession?(session: string): Workspace | undefined
}

/** The main folder comes first. */
function foldersOf(registry: Registry, workspace: Workspace): string[] {
  const { environments } = registry as WithEnvironments
  if (!environments) return [workspace.path]
  const { defaultEnvironmentId } = workspace as { defaultEnvironmentId?: unknown }
  return environments.get(defaultEnvironmentId)?.resources.map(({ path }) => path) ?? []
}

/** Each of DSH's workspaces, with its main folder. */
export function listWorkspaces(ctx: Context): { workspace: Workspace; path: string }[] {
  const registry = find(ctx, 'workspaceRegistry')
  if (!registry) return []
  return registry.list().flatMap((workspace) => {
    const [path] = foldersOf(registry, workspace)
    return path === undefined ? [] : [{ workspace, path }]
  })
}

export function workspaceAt(ctx: Context, folder: string | undefined): Workspace | undefined {
  return listWorkspaces(ctx).find(({ path }) => path === folder)?.workspace
}

/** A folder that belonging to the workspace would let a session in `folder` write as well. */
async function folderBeyond(registry: Registry, workspace: Workspace, folder: string): Promise<string | undefined> {
  const own = await realpath(folder)
  return foldersOf(registry, workspace).find((path) => !isWithin(own, path))
}

/** Resolves to whether the workspace had to be made. A session stays out of one that would widen its sandbox. */
export async function attach(ctx: Context, session: string, folder: string): Promise<boolean> {
  const registry = find(ctx, 'workspaceRegistry')
  // Where several workspaces may share a folder, a session that is in one is refused by the others.
  if (!registry || (registry as WithEnvironments).resolveBySession?.(session)) return false
  const existing = await registry.resolveByPath(folder)
  if (existing && canWiden(ctx) && (await folderBeyond(registry, existing, folder))) return false
  await (existing ?? (await registry.create(folder))).attachSession(session as SessionId)
  return !existing
}

/** Whether this DSH's workspaces can have more than one folder. */
export const canWiden = (ctx: Context) =>
  (find(ctx, 'workspaceRegistry') as WithEnvironments | undefined)?.environments !== undefined

/** Refuses a writer whose workspace has gained a folder. DSH can't make a session stop following its workspace. */
export async function refuseWidened(ctx: Context, agent: Agent, folder: string): Promise<void> {
  const registry = find(ctx, 'workspaceRegistry')
  const workspace = (registry as WithEnvironments | undefined)?.resolveBySession?.(agent.id)
  const other = registry && workspace && (await folderBeyond(registry, workspace, folder))
  if (other)
    throw new PermanentError(
      `Its DSH workspace now includes ${other}, so it could write outside its own folder. Take that folder out of the workspace, or close the worker and add it again.`,
    )
}

/** DSH deletes a chat only once whoever loaded it has let go. Earlier versions, which delete none, name no list. */
export function onSessionsStopped(ctx: Context, release: (session: string) => Promise<void>): void {
  const later = ctx as { on(event: string, listener: (request: { sessionIds?: string[] }) => unknown): unknown }
  later.on('workspace/session-stop', ({ sessionIds = [] }) => Promise.all(sessionIds.map(release)))
}
