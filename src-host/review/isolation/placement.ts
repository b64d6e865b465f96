import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { findAsk, openAsk, withdrawAsks } from '../../asks/asks.ts'
import { readyTasks } from '../../dispatch/queues.ts'
import { Floor } from '../../dispatch/floor.ts'
import { perFloor } from '../../dispatch/per-floor.ts'
import { waitReason } from '../../dispatch/wait-reason.ts'
import { isWithin } from '../../engine/paths.ts'
import type { AskKind, Effect, Gate, Tx, View } from '../../engine/types.ts'
import { enqueue, hasRowIn } from '../../engine/writes.ts'
import { notify } from '../../orchestrator/notices.ts'
import { chatLane } from '../../roster/sessions.ts'
import { renewSession } from '../../roster/upkeep.ts'
import { getWorker, updateWorker } from '../../roster/workers.ts'
import type { Worker } from '../../store/rows.ts'
import { inTurn } from '../git/git.ts'
import { DEFAULTS, projectsWithRules, rulesOf, saveRules, type Rules } from '../rules.ts'
import { checkoutFor, fill, folderIn, withCheckout } from './checkouts.ts'
import { findRepository, openRepository } from './repository.ts'

// Turning isolation on and off, and moving writers to match.

export function setIsolation(tx: Tx, project: string, wanted: boolean): void {
  const isolation = !wanted ? 'off' : rulesOf(tx, project).repository ? 'on' : 'pending'
  saveRules(tx, project, { isolation, reason: null, decided: true })
  withdrawAsks(tx, isolationOffer, project)
}

function stayInPlace(tx: Tx, project: string, reason: string): void {
  if (rulesOf(tx, project).isolation !== 'pending') return
  saveRules(tx, project, { isolation: 'in_place', reason })
  notify(tx, { text: `${project} can't be isolated, so its writers work in place and take turns. ${reason}` })
}

export const probeProject: Effect<{ project: string }> = {
  kind: 'probe_project',
  async run(view, { payload: { project } }) {
    // Two projects of one repository must not claim the same branch names.
    const found = await inTurn('probe', () => findRepository(view, project))
    return (tx) => {
      if (typeof found === 'string') return stayInPlace(tx, project, found)
      const { isolation } = rulesOf(tx, project)
      saveRules(tx, project, { repository: found, isolation: isolation === 'pending' ? 'on' : isolation })
    }
  },
  failed: (tx, { payload: { project } }, error) => stayInPlace(tx, project, error),
}

/** More would hold DSH's event loop too long. Opening their sessions leads to the transaction that moves the next. */
const RENEWALS_AT_ONCE = 10

const isMisplaced = (worker: Worker, { isolation }: Rules) =>
  worker.access === 'write'
    ? isolation === 'pending' || (isolation === 'on') !== (worker.folder !== null)
    : worker.folder !== null

/** A session can't change its folder, so a writer gets a new one, once it is between tasks. */
export function placeWriters(tx: Tx): void {
  const floor = new Floor(tx)
  let renewals = 0
  for (const project of projectsWithRules(tx)) {
    const rules = rulesOf(tx, project)
    if (rules.isolation !== 'pending' && !rules.repository) continue
    const misplaced = floor.workers.filter((worker) => worker.project === project && isMisplaced(worker, rules))
    if (rules.isolation === 'pending') {
      // Probing adds a branch, which the orchestrator may not do in a folder that the person has yet to allow.
      const lane = `probe:${tx.squad.id}:${project}`
      const own = tx.squad.project
      const isAllowed =
        (own !== null && isWithin(own, project)) || misplaced.some(({ state }) => state !== 'needs_consent')
      if (isAllowed && !hasRowIn(tx, lane)) enqueue(tx, probeProject, { project }, { lane })
      continue
    }
    for (const worker of misplaced) {
      if (floor.workOf(worker) || tx.host.isBusy(worker.session_id)) continue
      const hasSession = worker.state !== 'needs_consent' && !isJustAdded(tx, worker)
      if (hasSession && renewals++ >= RENEWALS_AT_ONCE) continue
      if (hasSession) renewSession(tx, worker)
      move(tx, worker, rules)
    }
  }
}

/** Whether this transaction added the worker, so that its session has yet to be made anywhere. */
function isJustAdded({ db, core, now }: Tx, worker: Worker): boolean {
  const row = db.get<{ id: number }>(
    'SELECT id FROM outbox WHERE lane = ? AND created_at = ?',
    chatLane(worker.session_id),
    now,
  )
  return worker.state === 'starting' && !worker.has_history && row !== undefined && !core.isDelivering(row)
}

function move(tx: Tx, worker: Worker, { isolation, repository }: Rules): void {
  const folder =
    isolation === 'on' && repository && worker.access === 'write'
      ? folderIn(checkoutFor(tx, worker.project, worker), repository)
      : null
  updateWorker(tx, worker, 'moved', { folder })
  if (folder && worker.state !== 'needs_consent')
    enqueue(tx, makeCheckout, { name: worker.name }, { lane: chatLane(worker.session_id) })
}

/** So that a worker has files to talk about before its first task. */
export const makeCheckout: Effect<{ name: string }> = {
  kind: 'make_checkout',
  async run(view, { payload: { name } }) {
    const worker = getWorker(view, name)
    const repository = await openRepository(view, worker.project)
    const checkout = await view.core.saveFirst(view.squad.id, (tx) => checkoutFor(tx, worker.project, worker))
    await withCheckout(view, checkout, async () => {
      if (checkout.saved === null) await fill(view, repository, checkout, await repository.squadTip())
    })
  },
  // Its first task tries again, and says what went wrong.
  failed() {},
}

const rulesByProject = perFloor(
  (view) => new Map(projectsWithRules(view).map((project) => [project, rulesOf(view, project)])),
)

export const placementGate: Gate = {
  per: 'worker',
  check: (floor, worker) =>
    !floor.workOf(worker) && isMisplaced(worker, rulesByProject(floor).get(worker.project) ?? DEFAULTS)
      ? { code: 'isolating' }
      : undefined,
}

export function looksLikeRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && looksLikeRepository(dirname(folder)))
}

export const isolationOffer: AskKind = {
  kind: 'isolation_offer',
  freeText: false,
  answered: (tx, ask, answer) => setIsolation(tx, String(ask.subject), answer === 'isolate'),
  dismissed: (tx, ask) => setIsolation(tx, String(ask.subject), false),
}

const TASKS_LOOKED_AT = 20

function projectsTakingTurns(view: View): string[] {
  const floor = new Floor(view)
  const waiting = readyTasks(view, TASKS_LOOKED_AT).filter(
    (task) => !rulesOf(view, task.project).decided && waitReason(floor, task)?.code === 'write_scope',
  )
  return [...new Set(waiting.map(({ project }) => project))]
}

/** The offer stands only while it would help. */
export function offerIsolation(tx: Tx): void {
  const projects = projectsTakingTurns(tx)
  const sql = `SELECT subject FROM asks INDEXED BY one_ask_a_subject WHERE squad_id = ? AND kind = ? AND state = 'open'`
  for (const project of tx.db.column<string>(sql, tx.squad.id, isolationOffer.kind))
    if (!projects.includes(project)) withdrawAsks(tx, isolationOffer, project)
  for (const project of projects) {
    if (findAsk(tx, isolationOffer, project) || !looksLikeRepository(project)) continue
    openAsk(tx, isolationOffer, {
      subject: project,
      project,
      question:
        'Writers are taking turns in this git repository. Give each its own checkout, so that they work at once? You then merge their accepted work with one button.',
      options: ['isolate', 'share'],
      detail: project,
    })
  }
}
