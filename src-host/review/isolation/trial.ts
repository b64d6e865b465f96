import type { CheckRun } from '../../contract/review.ts'
import type { View } from '../../engine/types.ts'
import { dossierOf } from '../dossier.ts'
import { rulesOf } from '../rules.ts'
import { onBench, resetBench } from './bench.ts'
import { tasksIn } from './checkouts.ts'
import type { Repository } from './repository.ts'

/** The person's commit, the squad's, and their merge. */
export interface Meeting {
  head: string
  tip: string
  merged: string
}

const asChecks = (commands: string[]) => [...new Set(commands)].map((command) => ({ command }))

/**
 * Runs the project's checks, and those of the tasks being merged, on a merge with the person's commits. Returns what
 * did not pass, less what fails on the squad branch alone: that was overridden, or a later task made it obsolete.
 */
export async function tryMerge(
  view: View,
  repository: Repository,
  { head, tip, merged }: Meeting,
  signal: AbortSignal,
): Promise<CheckRun[]> {
  const ids = await tasksIn(repository, head, tip)
  const all = [...rulesOf(view, repository.project).checks, ...ids.flatMap((id) => dossierOf(view, id).checks)]
  if (all.length === 0) return []
  const run = (commit: string, commands: string[]) => onBench(view, repository, commit, asChecks(commands), signal)
  const commandsOf = (checks: { command: string }[]) => checks.map(({ command }) => command)
  const hasFailed = ({ outcome }: CheckRun) => outcome === 'failed'
  const runs = await run(merged, commandsOf(all))
  const excused = commandsOf((await run(tip, commandsOf(runs.filter(hasFailed)))).filter(hasFailed))
  // A task may have landed meanwhile, and readers look for it on the bench.
  if ((await repository.squadTip()) !== tip) await resetBench(view, repository, signal)
  return runs.filter(({ command, outcome }) => outcome !== 'passed' && !excused.includes(command))
}
