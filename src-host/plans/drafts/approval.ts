import { hash, randomUUID } from 'node:crypto'
import { z } from 'zod'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import type { Preflight } from '../../contract/plans.ts'
import { defineCommand } from '../../engine/define.ts'
import type { Tx, View } from '../../engine/types.ts'
import { notify } from '../../orchestrator/notices.ts'
import { impactOf } from '../preflight/impact.ts'
import { inspect, refuseErrors, type Inspection } from '../preflight/preflight.ts'
import { startRun } from '../runs/compile.ts'
import { currentRun } from '../runs/store.ts'
import { clearanceOf, getSquadPlan, isApproved, lockRevision, stampOf, updatePlan, type PlanRow } from './store.ts'

// The person's two decisions: to approve a revision, and to run it.

const CONFIRMATION_MS = 120_000

const Stamp = z.strictObject({ id: input.numericId, revision: z.number().int() })

const refreshCatalog = ({ host }: View) => host.refreshCatalog()

const acceptedIn = (view: View, row: PlanRow) => JSON.parse(clearanceOf(view, row).accepted) as string[]

export function runPreflight(tx: Tx, row: PlanRow): Preflight {
  const { errors, warnings } = inspect(tx, row)
  updatePlan(tx, row, 'checked', { preflight: JSON.stringify({ errors, warnings }) })
  return { errors, warnings }
}

function savedPreflight(view: View, row: PlanRow): Preflight {
  const { preflight } = clearanceOf(view, row)
  if (preflight !== null) return JSON.parse(preflight) as Preflight
  throw new SquadError('conflict', `Revision ${row.revision} has not been through preflight. Run that first.`)
}

/** DSH may have changed since preflight, so the plan is checked afresh. */
function recheck(view: View, row: PlanRow): Inspection {
  const inspection = inspect(view, row)
  refuseErrors(inspection)
  const accepted = acceptedIn(view, row)
  const open = inspection.warnings.find(({ id }) => !accepted.includes(id))
  if (open)
    throw new SquadError('conflict', `A warning has not been accepted: ${open.message} Run preflight and accept it.`)
  return inspection
}

function readyToRun(view: View, row: PlanRow): Inspection {
  if (!isApproved(view, row)) throw new SquadError('conflict', `Revision ${row.revision} has not been approved.`)
  const twin = currentRun(view, row)
  if (twin) {
    const next = twin.state === 'running' ? 'is still running' : 'has already run. To repeat it, save it as a recipe'
    throw new SquadError('conflict', `Revision ${twin.revision} of plan ${row.id} ${next}.`)
  }
  return recheck(view, row)
}

export const planAccept = defineCommand({
  name: 'plan_accept',
  description: "Accept one of a revision's preflight warnings, or with `accept` false take that back.",
  callers: ['person'],
  input: Stamp.extend({ warning: input.line(100), accept: z.boolean().default(true) }),
  run(tx, { id, revision, warning, accept }) {
    const row = getSquadPlan(tx, id, revision)
    if (!savedPreflight(tx, row).warnings.some((known) => known.id === warning))
      throw new SquadError('not_found', `Preflight gave no warning with the id ${JSON.stringify(warning)}.`)
    const others = acceptedIn(tx, row).filter((known) => known !== warning)
    updatePlan(tx, row, 'warning_judged', { accepted: JSON.stringify(accept ? [...others, warning] : others) })
    return stampOf(row)
  },
})

export const planApprove = defineCommand({
  name: 'plan_approve',
  description: 'Lock a revision that has passed preflight, with every warning accepted. Nothing starts.',
  callers: ['person'],
  input: Stamp,
  before: refreshCatalog,
  run(tx, { id, revision }) {
    const row = getSquadPlan(tx, id, revision)
    savedPreflight(tx, row)
    recheck(tx, row)
    if (!isApproved(tx, row)) lockRevision(tx, row)
    return stampOf(row)
  },
})

/** Only digests are stored, so that reading the database gives nobody a confirmation. */
interface Confirmation {
  token: string
  casts: string
  expires_at: number
}

const digest = (value: unknown) => hash('sha256', JSON.stringify(value))

export const planConfirm = defineCommand({
  name: 'plan_confirm',
  description:
    'Say what running an approved revision would do: `{impact, confirmation, expires_at}`. The confirmation works once, for two minutes.',
  callers: ['person'],
  input: Stamp,
  before: refreshCatalog,
  run(tx, { id, revision }) {
    const row = getSquadPlan(tx, id, revision)
    const inspection = readyToRun(tx, row)
    const confirmation = randomUUID()
    const expires_at = tx.now + CONFIRMATION_MS
    const saved: Confirmation = { token: digest(confirmation), casts: digest(inspection.casts), expires_at }
    updatePlan(tx, row, 'previewed', { confirmation: JSON.stringify(saved) })
    return { impact: impactOf(tx, inspection), confirmation, expires_at }
  },
})

export const planRun = defineCommand({
  name: 'plan_run',
  description: 'Start an approved revision, with the confirmation from `plan_confirm`.',
  callers: ['person'],
  input: Stamp.extend({ confirmation: input.line(100) }),
  before: refreshCatalog,
  *run(tx, { id, revision, confirmation }) {
    const row = getSquadPlan(tx, id, revision)
    const saved = JSON.parse(clearanceOf(tx, row).confirmation ?? 'null') as Confirmation | null
    if (saved?.token !== digest(confirmation) || tx.now > saved.expires_at)
      throw new SquadError('forbidden', 'That confirmation has been used or has expired. Look at the impact again.')
    const inspection = readyToRun(tx, row)
    if (saved.casts !== digest(inspection.casts))
      throw new SquadError('conflict', 'The workers, models or folders have changed. Look at the impact again.')
    updatePlan(tx, row, 'started', { confirmation: null })
    yield
    const run = yield* startRun(tx, row, inspection)
    notify(tx, {
      urgent: true,
      text: `The person started plan ${id}, revision ${revision}: ${JSON.stringify(row.title)}. It is #${run.task_id} on the board, with the tasks up to #${tx.squad.last_task_id}. Squad adds its workers and runs it, so add nothing to it.`,
    })
    return { id, revision, run: run.id, task: run.task_id }
  },
})
