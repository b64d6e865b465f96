import { withdrawAsks } from '../asks/asks.ts'
import type { AskKind, Tx } from '../engine/types.ts'
import { closeObjective } from './finish.ts'
import { continueForPerson, prompt, RETRY } from './prompts.ts'
import { updateContinuation } from './record.ts'

/** Why Squad has stopped continuing the objective is in `params.reason`. */
export const objectiveStalled: AskKind = {
  kind: 'objective_stalled',
  freeText: true,
  answered(tx, _ask, answer) {
    if (answer === 'finish') closeObjective(tx, null)
    else continueForPerson(tx, answer === 'continue' ? undefined : answer)
  },
  dismissed: (tx) => updateContinuation(tx, { stopped: 1 }),
}

export const orchestratorFailing: AskKind = {
  kind: 'orchestrator_failing',
  freeText: false,
  answered: (tx) => prompt(tx, RETRY, { failures: 0, stopped: 0 }),
  dismissed: (tx) => updateContinuation(tx, { turn: 'stopped', stopped: 1, failures: 0 }),
}

export function withdrawOwnAsks(tx: Tx): void {
  for (const kind of [objectiveStalled, orchestratorFailing]) withdrawAsks(tx, kind, '')
}
