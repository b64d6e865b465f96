import { z } from 'zod'
import { findAsk, withdrawAsks } from '../asks/asks.ts'
import { SquadError } from '../contract/errors.ts'
import { MOST_ROUNDS, type ObjectiveState, type ObjectiveView } from '../contract/objective.ts'
import { defineCommand, defineFeature, defineQuery } from '../engine/define.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { objectiveStalled, orchestratorFailing, withdrawOwnAsks } from './asks.ts'
import { continueOrchestrator } from './continue.ts'
import { finish, lastFinished } from './finish.ts'
import { disarmGoal, holdGoal, releaseGoal, resumeGoal } from './goal.ts'
import { AFTER_STOP, continueForPerson } from './prompts.ts'
import {
  continuationOf,
  hasFailed,
  maxRounds,
  MIGRATIONS,
  UNSEEN,
  updateContinuation,
  type Continuation,
} from './record.ts'
import { followCall, followMessage, followOrchestrator } from './turns.ts'

function stateOf(view: View, { turn, stopped }: Continuation): ObjectiveState {
  if (findAsk(view, objectiveStalled, '') || findAsk(view, orchestratorFailing, '')) return 'asking'
  if (stopped) return 'stopped'
  return turn === null ? 'unstarted' : 'open'
}

function readObjective(view: View): ObjectiveView {
  const { squad } = view
  const known = continuationOf(view)
  const open = { text: squad.objective, rounds: known.rounds, max_rounds: maxRounds(view, known) }
  const unfinished = { ...open, summary: null, finished_by: null, finished_at: null }
  if (squad.objective !== null) return { ...unfinished, state: stateOf(view, known) }
  const finished = lastFinished(view)
  return finished ? { ...open, ...finished, state: 'finished' } : { ...unfinished, state: 'none' }
}

/** A new objective has all its rounds, and waits for the orchestrator's next turn, so setting one costs nothing. */
function startAfresh(tx: Tx): void {
  withdrawAsks(tx, objectiveStalled, '')
  // Left to itself, the orchestrator could otherwise go on for ever by setting the objective again.
  const isOwnDoing = tx.caller.kind === 'orchestrator' && !tx.host.isPersonDriven(tx.caller.call.session)
  if (tx.squad.objective === null || isOwnDoing) return
  const { turn, owed } = continuationOf(tx)
  const isOver = hasFailed(turn) ? !owed : turn !== 'running' && turn !== 'prompted'
  updateContinuation(tx, { rounds: 0, round_seq: null, stopped: 0, ...(isOver && { turn: null }) })
}

const objectiveContinue = defineCommand({
  name: 'objective_continue',
  description: 'Have the orchestrator start or go on with the open objective. Grants new rounds if none are left.',
  callers: ['person'],
  input: z.strictObject({}),
  run(tx) {
    if (tx.squad.objective === null) throw new SquadError('conflict', 'The squad has no open objective. Set one first.')
    if (tx.squad.orchestrator_session === null)
      throw new SquadError('conflict', `The squad has no orchestrator. Type /squad ${tx.squad.name} in a chat first.`)
    const { turn } = continuationOf(tx)
    if (turn === 'running' || turn === 'prompted') updateContinuation(tx, { stopped: 0 })
    else continueForPerson(tx)
    withdrawOwnAsks(tx)
    return readObjective(tx)
  },
})

const objectiveRounds = defineCommand({
  name: 'objective_rounds',
  description: 'Set how many times Squad may continue an objective before it asks you.',
  callers: ['person'],
  input: z.strictObject({ max_rounds: z.number().int().min(0).max(MOST_ROUNDS) }),
  run(tx, { max_rounds }) {
    updateContinuation(tx, { max_rounds })
    record(tx, 'objective.rounds_set')
    return readObjective(tx)
  },
})

const objectiveQuery = defineQuery({
  path: 'objective',
  description: 'The open objective and its rounds, or else the last finished one and its summary.',
  input: z.strictObject({}),
  run: readObjective,
})

export const objective = defineFeature({
  name: 'objective',
  migrations: MIGRATIONS,
  tables: [
    { name: 'finished_objectives' },
    {
      name: 'continuations',
      checks: objectiveRounds.input.shape,
      reset: () => ({ ...UNSEEN, session: null, rounds: 0 }),
    },
  ],
  commands: [finish, objectiveContinue, objectiveRounds],
  queries: [objectiveQuery],
  effects: [disarmGoal, resumeGoal],
  askKinds: [objectiveStalled, orchestratorFailing],
  settle: [followOrchestrator, holdGoal],
  onTick: [continueOrchestrator, releaseGoal],
  onObjective: [startAfresh],
  nextSteps: [(view) => (continuationOf(view).stopped ? AFTER_STOP : undefined)],
  onCall: [followCall],
  onOrchestratorMessage: [followMessage],
})
