import { isOrchestratorAsking } from '../asks/escalation.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, hasRowIn } from '../engine/writes.ts'
import { progressOf } from '../orchestrator/progress.ts'
import { isAtRest, mayWake } from '../orchestrator/wake.ts'
import { continuationOf, needsRetry, updateContinuation } from './record.ts'

// An armed DSH goal prompts its session whenever that is idle, so it would spend its rounds on waiting.

const goalLane = ({ squad }: View) => `goal:${squad.id}`
const isChanging = (view: View) => hasRowIn(view, goalLane(view))
const mustWait = (view: View) => !mayWake(view) || isOrchestratorAsking(view) || progressOf(view) !== 'drained'

export function holdGoal(tx: Tx): void {
  const session = tx.squad.orchestrator_session
  const goal = session === null ? undefined : tx.host.goal(session)
  if (session === null || !goal?.armed || isChanging(tx) || !mustWait(tx)) return
  updateContinuation(tx, { held_goal: goal.id })
  enqueue(tx, disarmGoal, { session }, { lane: goalLane(tx) })
}

/** Comes after the orchestrator has read the results, so that its next round starts from them. */
export function releaseGoal(tx: Tx): void {
  const known = continuationOf(tx)
  const { session, held_goal: id, turn } = known
  if (session === null || id === null || turn === 'running' || needsRetry(tx, known)) return
  if (isChanging(tx) || !isAtRest(tx) || mustWait(tx)) return
  enqueue(tx, resumeGoal, { session, id }, { lane: goalLane(tx) })
}

export const disarmGoal: Effect<{ session: string }> = {
  kind: 'disarm_goal',
  run: async ({ host }, { payload }) => host.disarmGoal(payload.session),
}

const forget = (tx: Tx) => updateContinuation(tx, { held_goal: null })

export const resumeGoal: Effect<{ session: string; id: string }> = {
  kind: 'resume_goal',
  check: (view) => (mustWait(view) ? 'drop' : 'run'),
  async run({ host }, { payload: { session, id } }) {
    await host.open(session)
    host.resumeGoal(session, id)
    return forget
  },
  failed: forget,
}
