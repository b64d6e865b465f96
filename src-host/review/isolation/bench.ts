import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Check, CheckRun } from '../../contract/review.ts'
import type { Effect, View } from '../../engine/types.ts'
import { runCheck, runChecks, type Sandbox } from '../checks/evidence.ts'
import { changedPaths } from '../git/trees.ts'
import { whileWanted } from '../rounds.ts'
import { rulesOf } from '../rules.ts'
import {
  checkoutFor,
  checkoutsOf,
  fill,
  folderIn,
  save,
  updateCheckout,
  withCheckout,
  type Checkout,
} from './checkouts.ts'
import { openRepository, type Repository } from './repository.ts'

// The bench is Squad's own checkout. Merged work is checked there, and readers find the accepted work there.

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
    // A project in a monorepo has its lock file above its own folder.
    const changed = await changedPaths({ git: repository.git, prefix: '' }, last.commit, commit).catch(() => undefined)
    if (changed && !changed.some((path) => MANIFEST.test(path))) return undefined
  }
  // A run that fails or is cut off may have removed what the last one installed.
  if (last) await updateCheckout(view, checkout, { set_up: null })
  const run = await runCheck(view, command, { ...sandbox, env: CACHES })
  if (run.outcome !== 'passed') return run
  await updateCheckout(view, checkout, { set_up: JSON.stringify({ command, commit }) })
  return undefined
}

async function withBench<Result>(
  view: View,
  repository: Repository,
  signal: AbortSignal,
  work: (bench: Checkout) => Promise<Result>,
): Promise<Result> {
  const bench = await view.core.saveFirst(view.squad.id, (tx) => checkoutFor(tx, repository.project, undefined))
  return withCheckout(view, bench, async () => {
    signal.throwIfAborted()
    await save(view, repository, bench)
    return work(bench)
  })
}

/** Runs the checks on a commit, and leaves it on the bench. Unless it is then accepted, follow with `resetBench`. */
export function onBench(
  view: View,
  repository: Repository,
  commit: string,
  checks: Check[],
  signal: AbortSignal,
): Promise<CheckRun[]> {
  return withBench(view, repository, signal, async (bench) => {
    await fill(view, repository, bench, commit)
    if (checks.length === 0) return []
    const sandbox = { folder: folderIn(bench, repository), access: view.squad.orchestrator_access, signal }
    // What the commands leave behind is nobody's work, so it is marked as not worth saving until it has been undone.
    await updateCheckout(view, bench, { saved: null })
    const failure = await setUp(view, repository, bench, commit, sandbox)
    const runs = failure ? [{ ...failure, outcome: 'not_run' as const }] : await runChecks(view, checks, sandbox)
    await fill(view, repository, bench, commit)
    return runs
  })
}

/** Puts the accepted work back on the bench. */
export function resetBench(view: View, repository: Repository, signal: AbortSignal): Promise<void> {
  return withBench(view, repository, signal, async (bench) =>
    fill(view, repository, bench, await repository.squadTip()),
  )
}

/** The bench that readers of an isolated project are sent to, once there is one. */
export function benchForReaders(view: View, project: string): Checkout | undefined {
  if (rulesOf(view, project).isolation !== 'on') return undefined
  return checkoutsOf(view, project).find(({ worker_id }) => worker_id === null)
}

/** The squad branch follows the person's commits, which no landing brings to the bench. */
export const refreshBench: Effect<{ project: string }> = {
  kind: 'refresh_bench',
  async run(view, row) {
    const { project } = row.payload
    const repository = await openRepository(view, project)
    const tip = await repository.squadTip()
    const bench = benchForReaders(view, project)
    if (bench && bench.saved !== tip) await whileWanted(view, row, (signal) => resetBench(view, repository, signal))
  },
  // The reader can still do its task, on older files.
  failed() {},
}
