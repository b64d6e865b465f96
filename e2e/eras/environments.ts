/** From 0.4, a workspace has a list of folders in place of its path, and a chat can be deleted. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Context, SessionId } from '../../src-host/dsh/types.ts'
import type { Era } from './eras.ts'
import { serveAction } from './routes.ts'

type Workspace = ReturnType<Context['workspaceRegistry']['list']>[number]

/** A file of this name in a workspace's main folder names its second folder. */
export const SECOND_FOLDER_FILE = 'second-folder'

function foldersOf({ path }: Workspace): string[] {
  const file = join(path, SECOND_FOLDER_FILE)
  return existsSync(file) ? [path, readFileSync(file, 'utf8')] : [path]
}

const pathless = (workspace: Workspace | undefined) =>
  workspace && {
    id: workspace.id,
    title: workspace.title,
    sessionIds: workspace.sessionIds,
    defaultEnvironmentId: `environment-${workspace.id}`,
    attachSession: (session: SessionId) => workspace.attachSession(session),
  }

export const withEnvironments: Era = {
  services(ctx) {
    const registry = () => ctx.get('workspaceRegistry')
    const all = () => registry()?.list() ?? []
    return {
      workspaceRegistry: {
        list: () => all().map(pathless),
        create: async (path: string) => pathless(await registry()?.create(path)),
        resolveByPath: async (path: string) => pathless(await registry()?.resolveByPath(path)),
        resolveBySession: (id: SessionId) => pathless(all().find(({ sessionIds }) => sessionIds.includes(id))),
        environments: {
          get(id: string) {
            const workspace = all().find((one) => pathless(one)?.defaultEnvironmentId === id)
            return workspace && { id, resources: foldersOf(workspace).map((path) => ({ kind: 'dir', path })) }
          },
        },
      },
    }
  },
  install(ctx) {
    // Answers with whether the chat could now be deleted.
    serveAction(ctx, 'stop-session', async (session) => {
      const later = ctx as { parallel(event: string, request: object): Promise<void> }
      await later.parallel('workspace/session-stop', { sessionIds: [session] })
      return ctx.get('agents')?.get(session as SessionId) === undefined
    })
  },
}
