import { withdrawAsks } from '../asks/asks.ts'
import type { FinishedCall } from '../dsh/host.ts'
import { clip } from '../engine/text.ts'
import type { Core, Member, Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { objectiveStalled, orchestratorFailing, withdrawOwnAsks } from './asks.ts'
import { continuationOf, hasFailed, UNSEEN, updateContinuation, type Continuation } from './record.ts'

const WORDS_KEPT = 4_000
/** Squad's own tools leave events when they change something, and these never change anything. */
const ONLY_LOOKS = /^(squad_.*|read|read_image|glob|grep|todo_write|get_goal|job_list|job_output)$/

/** Stores the start and end of each turn of the orchestrator. One stored as running that isn't was cut off. */
export function followOrchestrator(tx: Tx): void {
  const session = tx.squad.orchestrator_session
  if (continuationOf(tx).session !== session) {
    updateContinuation(tx, { ...UNSEEN, session })
    withdrawOwnAsks(tx)
  }
  if (session === null) return
  const known = continuationOf(tx)
  if (tx.host.isBusy(session)) noteStart(tx, known)
  else if (known.turn === 'running') noteEnd(tx, known, session)
}

function noteStart(tx: Tx, known: Continuation): void {
  if (known.turn === 'running') return
  updateContinuation(tx, { turn: 'running', since: tx.now, owed: hasFailed(known.turn) ? known.owed : 0 })
  withdrawAsks(tx, objectiveStalled, '')
  if (known.turn === null && tx.squad.objective) record(tx, 'objective.started')
}

function noteEnd(tx: Tx, known: Continuation, session: string): void {
  const last = tx.host.lastTurn(session)
  const end = last && last.endedAt >= known.since ? last : undefined
  const turn = end?.kind ?? 'interrupted'
  updateContinuation(tx, {
    turn,
    since: tx.now,
    failures: hasFailed(turn) ? known.failures + 1 : 0,
    words: (end?.kind === 'error' ? clip(end.error.message, WORDS_KEPT) : end?.lastWords.slice(-WORDS_KEPT)) || null,
    // Stop would have disarmed the goal, had Squad not done so before.
    ...(turn === 'stopped' && { stopped: 1, held_goal: null }),
  })
  if (!hasFailed(turn)) withdrawAsks(tx, orchestratorFailing, '')
  if (turn === 'stopped' && tx.squad.objective) record({ ...tx, actor: 'person' }, 'objective.stopped')
}

export function followCall(core: Core, member: Member, call: FinishedCall): void {
  if (member.worker || call.failed) return
  const { owed, round_seq } = continuationOf(core.view(member.squadId))
  if (call.tool === 'squad_wait' && !owed) core.transact(member.squadId, (tx) => updateContinuation(tx, { owed: 1 }))
  if (round_seq !== null && !ONLY_LOOKS.test(call.tool))
    core.transact(member.squadId, (tx) => updateContinuation(tx, { round_seq: null }))
}

/** A message from the person settles whatever Squad wanted to ask them. One from Squad must be seen through. */
export function followMessage(tx: Tx, from: 'person' | 'squad'): void {
  followOrchestrator(tx)
  if (from === 'squad') return updateContinuation(tx, { owed: 1 })
  if (continuationOf(tx).stopped && tx.squad.objective) record({ ...tx, actor: 'person' }, 'objective.continued')
  updateContinuation(tx, { stopped: 0, failures: 0, round_seq: null })
  withdrawOwnAsks(tx)
}
