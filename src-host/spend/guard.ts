import { isFinished } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { Gauge } from '../contract/spend.ts'
import type { WaitReason } from '../contract/task.ts'
import type { Floor } from '../dispatch/floor.ts'
import { perFloor } from '../dispatch/per-floor.ts'
import type { Step } from '../dsh/host.ts'
import type { Core, Gate, Member, Tx, View } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Task, Worker } from '../store/rows.ts'
import { followStep, isLooping, pauseIfLooping } from './breaker.ts'
import { budgetsOf, firstReached, SQUAD, taskBudgets, workersAtLimit } from './budgets.ts'
import { latestStep } from './ledger.ts'
import { memory } from './memory.ts'
import { isBackingOff, quotaGate } from './quota.ts'
import { spenderOf, type Spender } from './spender.ts'
import { tripIfReached } from './trips.ts'

// What may start, wake or take another step. The three must agree, or work would be started only to be stopped.

/** How many steps a message from the person buys while work is stopped: enough to look something up and answer. */
const STEPS_TO_ANSWER = 5
const CUT_SHORT =
  'An earlier turn of yours was cut short by a spend limit, a loop or an empty quota. If it left anything unfinished, go on with it.'

const conversations = memory(() => ({ beganWhileStopped: false }))

const asReason = (gauge: Gauge | undefined): WaitReason | undefined => gauge && { code: 'spend_limit', ...gauge }
const ifLooping = (view: View, subject: string | number): WaitReason | undefined =>
  isLooping(view, subject) ? { code: 'looping' } : undefined

const dailyLimits = perFloor((view) => ({ squad: firstReached(view, [SQUAD]), workers: workersAtLimit(view) }))

function dailyLimitOf(floor: Floor, { name }: Worker): Gauge | undefined {
  const { view } = floor
  const known = dailyLimits(floor)
  return known.workers.has(name.toLowerCase()) ? firstReached(view, budgetsOf(view, name)) : known.squad
}

export const GATES: Gate[] = [
  {
    per: 'worker',
    check: (floor, worker) =>
      asReason(dailyLimitOf(floor, worker)) ?? ifLooping(floor.view, worker.session_id) ?? quotaGate(floor, worker),
  },
  {
    per: 'task',
    check: ({ view }, task) => asReason(firstReached(view, taskBudgets(view, task.id))) ?? ifLooping(view, task.id),
  },
]

export function mayWake(view: View): boolean {
  const session = String(view.squad.orchestrator_session)
  return (
    !firstReached(view, [SQUAD]) &&
    !isLooping(view, session) &&
    !isBackingOff(view, latestStep(view, session)?.provider)
  )
}

function isStopped({ view, session, worker, taskId }: Spender, member: Member): boolean {
  if (!member.worker) return !mayWake(view)
  if (firstReached(view, budgetsOf(view, worker, taskId))) return true
  return isLooping(view, taskId ?? session) || isBackingOff(view, member.worker.provider)
}

export function mayStep(core: Core, member: Member, step: Step): boolean {
  const spender = spenderOf(core, member)
  if (!isStopped(spender, member) && !pauseIfLooping(spender, step)) return true
  const isAnswering = step.stepsSincePerson !== undefined && conversations.of(core, member.session).beganWhileStopped
  if (isAnswering && !step.fromSubagent && Number(step.stepsSincePerson) < STEPS_TO_ANSWER) return true
  core.transactUnsettled(member.squadId, (tx) => {
    tripIfReached(tx, budgetsOf(tx, spender.worker, spender.taskId))
    if (!member.worker && !step.fromSquad) resumeOrchestratorLater(tx)
  })
  return false
}

export function startStep(core: Core, member: Member, step: Step): string | undefined {
  const spender = spenderOf(core, member)
  if (step.stepsSincePerson === 0) conversations.of(core, member.session).beganWhileStopped = isStopped(spender, member)
  return followStep(spender, step)
}

/** The orchestrator could otherwise get past a stop by ending the task, and then reopening it or making it anew. */
export function refuseEscape(tx: Tx, task: Task): void {
  if (tx.caller.kind !== 'orchestrator' || !isFinished(task)) return
  const isSpent = task.status === 'cancelled' && firstReached(tx, [{ scope: 'task', key: String(task.id) }])
  if (!isSpent && !isLooping(tx, task.id)) return
  throw new SquadError(
    'forbidden',
    `#${task.id} is stopped ${isSpent ? 'at its spend limit' : 'for repeating itself'}. Only the person decides what becomes of it, in the Squad panel.`,
  )
}

/** The wake gate holds the notice back for as long as the orchestrator is stopped. */
export function resumeOrchestratorLater(tx: Tx): void {
  const sql = 'SELECT 1 FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent = 1 AND text = ?'
  if (!tx.db.get(sql, tx.squad.id, CUT_SHORT)) notify(tx, { urgent: true, text: CUT_SHORT })
}
