import { turnInCrowd } from '../engine/event-loop.ts'
import { runToEnd } from './forks.ts'
import type { Host } from './host.ts'
import { need } from './services.ts'
import type { Context } from './types.ts'

export function runCommands(ctx: Context): Pick<Host, 'runCommand'> {
  return {
    async runCommand({ command, folder, access, env, timeoutMs, signal }) {
      // Starting a process holds the thread for some milliseconds.
      await turnInCrowd()
      signal.throwIfAborted()
      const shell = need(ctx, 'shell')
      if (shell.sandboxMode === undefined) throw new Error("This DSH's shell has no sandbox to run the command in.")
      const mode = access === 'write' ? 'workspace-write' : 'read-only'
      const sandboxPolicy = { mode, workspaceRoot: folder } as const
      const spec = shell.resolve({ command, workdir: folder, env, timeoutMs, signal, sandboxPolicy })
      const { exitCode, timedOut, stdout, stderr } = await runToEnd(shell, spec)
      return { exitCode, timedOut, stdout: stdout.text, stderr: stderr.text }
    },
  }
}
