import { countOpenAsks, findAsk, openAsk } from '../asks/asks.ts'
import { isOrchestratorAsking } from '../asks/escalation.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { hasWorkChanged, lastEventSeq } from '../orchestrator/changes.ts'
import { isWakeComing, progressOf } from '../orchestrator/progress.ts'
import { isAtRest } from '../orchestrator/wake.ts'
import { objectiveStalled, orchestratorFailing } from './asks.ts'
import { prompt, RETRY, roundText } from './prompts.ts'
import { continuationOf, isPursuing, maxRounds, needsRetry, updateContinuation, type Continuation } from './record.ts'

const MOST_INTERRUPTIONS = 5
/** A job such as a server never ends, so it is not sure to wake the orchestrator. */
const CHILD_WAIT_MS = 2 * 60 * 60_000
const ENDS_IN_QUESTION = /[?？][\s*_`"'”’)）]{0,8}$/

const STALLS = {
  question: 'The orchestrator has asked you something in its chat. Answer here or there.',
  no_change: "The orchestrator's last round changed nothing, and the objective is still open. What should happen?",
  rounds: 'The orchestrator has used all its rounds, and the objective is still open. What should happen?',
}

/** Decides what follows the orchestrator's last turn, if nothing else will wake it. */
export function continueOrchestrator(tx: Tx): void {
  const known = continuationOf(tx)
  const { turn, session, since } = known
  if (session === null || session !== tx.squad.orchestrator_session || tx.now - since < tx.core.settings.burst_ms)
    return
  if (needsRetry(tx, known) && isAtRest(tx)) return retryOrAsk(tx, known)
  const hasPaused = turn === 'finished' && isPursuing(tx, known) && isAtRest(tx)
  if (hasPaused && !isExpectingMore(tx, known, session)) startRoundOrAsk(tx, known)
}

function retryOrAsk(tx: Tx, { turn, failures, since, words }: Continuation): void {
  if (isOrchestratorAsking(tx) || findAsk(tx, orchestratorFailing, '')) return
  const { model_retries, retry_delay_ms } = tx.core.settings
  const isError = turn === 'error'
  if (failures > (isError ? model_retries : MOST_INTERRUPTIONS)) {
    openAsk(tx, orchestratorFailing, {
      subject: '',
      question: `The orchestrator's last ${failures} turns failed or were cut off. Workers carry on. Try again?`,
      options: ['retry'],
      detail: isError ? words : null,
      params: { times: failures },
    })
  } else if (!isError || tx.now - since >= retry_delay_ms * 4 ** (failures - 1)) {
    // A round that failed has not shown that there is nothing to do.
    prompt(tx, RETRY, { round_seq: null })
    record(tx, 'orchestrator.retried')
  }
}

function isExpectingMore(view: View, known: Continuation, session: string): boolean {
  const { core, host, squad } = view
  return (
    countOpenAsks(core, squad.id) > 0 ||
    known.held_goal !== null ||
    host.goal(session)?.armed === true ||
    (host.children(session).length > 0 && view.now - known.since < CHILD_WAIT_MS) ||
    isWakeComing(view) ||
    progressOf(view) !== 'drained'
  )
}

function stallOf(view: View, known: Continuation): keyof typeof STALLS | undefined {
  if (ENDS_IN_QUESTION.test(known.words ?? '')) return 'question'
  if (known.round_seq !== null && !hasWorkChanged(view, known.round_seq)) return 'no_change'
  return known.rounds >= maxRounds(view, known) ? 'rounds' : undefined
}

function startRoundOrAsk(tx: Tx, known: Continuation): void {
  const reason = stallOf(tx, known)
  if (!reason) {
    const rounds = known.rounds + 1
    prompt(tx, roundText(rounds, maxRounds(tx, known)), { rounds, round_seq: lastEventSeq(tx) })
    return record(tx, 'objective.continued')
  }
  // Someone who is in the chat answers there.
  if (reason === 'question' && tx.now - known.since < tx.core.settings.chat_grace_ms) return
  updateContinuation(tx, { round_seq: null })
  openAsk(tx, objectiveStalled, {
    subject: '',
    question: STALLS[reason],
    options: ['continue', 'finish'],
    detail: known.words,
    params: { reason },
  })
}
