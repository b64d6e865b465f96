import { lines } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import { continuationOf, maxRounds, updateContinuation, type Continuation } from './record.ts'

export const RETRY =
  'Your last turn was cut short, so what came before it may still need you. Go on from where you left off. A call that was running may or may not have taken effect, so check before you repeat it.'

export const AFTER_STOP =
  'The person pressed Stop in this chat. Deal with what is above, and start nothing new of your own until they write.'

export const roundText = (round: number, of: number) =>
  `The objective is still open and no work is under way (continuation ${round} of ${of}). Take the next step toward it. If you need the person, call squad_ask.`

/** Calls for the orchestrator's next turn. */
export function prompt(tx: Tx, text: string, changes: Partial<Continuation>): void {
  updateContinuation(tx, { ...changes, turn: 'prompted', since: tx.now })
  notify(tx, { urgent: true, text })
}

/** The person's word lifts a Stop, and grants new rounds if none are left. */
export function continueForPerson(tx: Tx, words?: string): void {
  const known = continuationOf(tx)
  const rounds = known.rounds >= maxRounds(tx, known) ? 0 : known.rounds
  const text = lines(`The person asks you to go on with the objective${words ? ', and says:' : '.'}`, words)
  prompt(tx, text, { rounds, stopped: 0, failures: 0, round_seq: null })
  record(tx, 'objective.continued')
}
