/** Real git repositories for tests, and workers that edit them. */
import { execFileSync } from 'node:child_process'
import type { Dsh } from './dsh.ts'
import type { ModelRequest, ScriptedModel } from './model.ts'
import { bash, report, say, type Reply } from './replies.ts'

/** Git as the person, but with none of the developer's own config. */
export function git(folder: string, ...args: string[]): string {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  return execFileSync('git', ['-c', 'core.quotepath=false', ...args], { cwd: folder, env, encoding: 'utf8' }).trimEnd()
}

/** A project whose files are committed on `main`. */
export async function repository(dsh: Dsh, name: string, files: Record<string, string>): Promise<string> {
  const folder = await dsh.project(name, files)
  git(folder, 'init', '--quiet', '--initial-branch=main')
  git(folder, 'config', 'user.name', 'Tester')
  git(folder, 'config', 'user.email', 'tester@example.com')
  git(folder, 'add', '.')
  git(folder, 'commit', '--quiet', '--message', 'Start')
  return folder
}

type Work = string | Reply

/** Each message to a worker is answered by `work`: a shell command, which a report follows, or any other reply. */
export function scriptWork(model: ScriptedModel, work: (request: ModelRequest) => Work | Promise<Work>): void {
  model.script(async (request) => {
    if (!request.worker) return say('Noted.')
    const last = request.toolResults.at(-1)?.name
    if (last === 'bash' || last === 'write') return report(`Finished ${request.task?.title}. All tests pass.`)
    const step = await work(request)
    return typeof step === 'string' ? bash(step) : step
  })
}

/** The messages that started a worker's turns on a task. */
export function promptsOf(model: ScriptedModel, taskId: number): string[] {
  return model.requests
    .filter(({ task, toolResults }) => task?.id === taskId && toolResults.every(({ name }) => name === 'squad_report'))
    .map(({ incoming }) => incoming)
}
