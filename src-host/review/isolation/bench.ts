import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Check, CheckRun } from '../../contract/review.ts'
import type { View } from '../../engine/types.ts'
import { runCheck, runChecks, type Sandbox } from '../checks/evidence.ts'
import { changedPaths } from '../git/trees.ts'
import { rulesOf } from '../rules.ts'
import { checkoutFor, fill, folderIn, save, updateCheckout, withCheckout, type Checkout } from './checkouts.ts'
import type { Repository } from './repository.ts'

/** A change to one of these may mean new dependencies. */
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|go\.(mod|sum)|requirements[^/]*\.txt|[^/]*[.-]lock(\.json|\.yaml|b)?)$/

/** Installers keep downloads in the home folder, where the sandbox can't write. Nobody else can guess this name. */
const DOWNLOADS = join(tmpdir(), `squad-downloads-${randomUUID()}`)
const CACHES = { npm_config_cache: join(DOWNLOADS, 'npm'), UV_CACHE_DIR: join(DOWNLOADS, 'uv') }

/** Runs the project's set-up command, unless it has run here on the same dependencies. Returns a run that failed. */
export async function setUp(
  view: View,
  repository: Repository,
  checkout: Checkout,
  commit: string,
  sandbox: Sandbox,
): Promise<CheckRun | undefined> {
  const command = rulesOf(view, repository.project).setup
  if (command === null) return undefined
  const last = JSON.parse(checkout.set_up ?? 'null') as { command: string; commit: string } | null
  if (last?.command === command) {
    const changed = await changedPaths(repository, last.commit, commit).catch(() => undefined)
    if (changed && !changed.some((path) => MANIFEST.test(path))) return undefined
  }
  const run = await runCheck(view, command, { ...sandbox, env: CACHES })
  if (run.outcome !== 'passed') return run
  updateCheckout(view, checkout, { set_up: JSON.stringify({ command, commit }) })
  return undefined
}

/** Puts a commit into Squad's own checkout, and runs the checks on it there. Readers look there for the accepted work, so end with that. */
export function onBench(
  view: View,
  repository: Repository,
  commit: string,
  checks: Check[],
  signal: AbortSignal,
): Promise<CheckRun[]> {
  const bench = view.core.transact(view.squad.id, (tx) => checkoutFor(tx, repository.project, undefined))
  return withCheckout(view, bench, async () => {
    signal.throwIfAborted()
    await save(view, repository, bench)
    await fill(view, repository, bench, commit)
    if (checks.length === 0) return []
    const sandbox = { folder: folderIn(bench, repository), access: view.squad.orchestrator_access, signal }
    // What the commands leave behind is nobody's work, so it is marked as not worth saving until it has been undone.
    updateCheckout(view, bench, { saved: null })
    const failure = await setUp(view, repository, bench, commit, sandbox)
    const runs = failure ? [{ ...failure, outcome: 'not_run' as const }] : await runChecks(view, checks, sandbox)
    await fill(view, repository, bench, commit)
    return runs
  })
}
