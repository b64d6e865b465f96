import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Check, CheckOutcome, CheckRun, Evidence, ReviewDetail } from '../../contract/review.ts'
import type { CommandRequest } from '../../dsh/host.ts'
import { listed, lines, messageOf } from '../../engine/text.ts'
import type { Submission, View } from '../../engine/types.ts'
import type { Dossier } from '../dossier.ts'

const STREAM_CHARACTERS = 4_000
const NOT_FOUND = 127

export type Sandbox = Pick<CommandRequest, 'folder' | 'access' | 'env' | 'signal'>

function tail(text: string): string {
  const kept = text.slice(-STREAM_CHARACTERS).toWellFormed().replaceAll('\0', '').trimEnd()
  return text.length > STREAM_CHARACTERS ? `…${kept}` : kept
}

export async function runCheck({ host, core }: View, command: string, sandbox: Sandbox): Promise<CheckRun> {
  sandbox.signal.throwIfAborted()
  const started = performance.now()
  const result = await host
    .runCommand({ ...sandbox, command, timeoutMs: core.settings.check_timeout_ms })
    .catch((error: unknown) => messageOf(error))
  sandbox.signal.throwIfAborted()
  const run = { command, duration_ms: Math.round(performance.now() - started) }
  if (typeof result === 'string')
    return { ...run, outcome: 'not_run', exit_code: null, timed_out: false, output: result }
  const { exitCode, timedOut, stdout, stderr } = result
  // A missing script has the same exit code, but may be what the task was to write.
  const lacksProgram = exitCode === NOT_FOUND && /: (command )?not found$/m.test(stderr)
  return {
    ...run,
    outcome: exitCode === 0 && !timedOut ? 'passed' : lacksProgram ? 'not_run' : 'failed',
    exit_code: exitCode,
    timed_out: timedOut,
    output: lines(tail(stdout), tail(stderr)),
  }
}

/** One after another, because they share a folder. */
export async function runChecks(view: View, checks: Check[], sandbox: Sandbox): Promise<CheckRun[]> {
  const runs: CheckRun[] = []
  for (const { command } of checks) runs.push(await runCheck(view, command, sandbox))
  return runs
}

export function artifactFaults(folder: string, submission: Submission | null): string[] {
  const isMissing = (path: string) => !/^\w+:\/\//.test(path) && !existsSync(resolve(folder, path))
  const missing = submission?.report?.artifacts.filter(isMissing) ?? []
  if (missing.length === 0) return []
  return [
    `The report lists files that don't exist: ${listed(missing, 20)}. "artifacts" takes only the paths of files that are there now, so not deleted ones.`,
  ]
}

/** Undefined when there was nothing to check. */
export function outcomeOf({ runs, faults }: Pick<Evidence, 'runs' | 'faults'>): CheckOutcome | undefined {
  if (faults.length > 0) return 'failed'
  return (['failed', 'not_run', 'passed'] as const).find((worst) => runs.some(({ outcome }) => outcome === worst))
}

export function criteriaOf({ criteria, evidence, standing }: Dossier, checks: Check[]): ReviewDetail['criteria'] {
  // The evidence on work that was sent back is kept, but says nothing about the work that follows.
  const runs = standing === null || standing === 'unverified' ? [] : (evidence?.runs ?? [])
  const hasPassed = (command: string) => runs.some((run) => run.command === command && run.outcome === 'passed')
  return criteria.map((text, index) => {
    const covering = checks.filter(({ covers }) => covers?.includes(index + 1)).map(({ command }) => command)
    return { text, checks: covering, verified: covering.length > 0 && covering.every(hasPassed) }
  })
}
