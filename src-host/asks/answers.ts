import { z } from 'zod'
import { parkTask } from '../board/actions.ts'
import { getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { defineCommand } from '../engine/define.ts'
import { who } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Ask } from '../store/rows.ts'
import { closeAsk, getAsk, kindOf, optionsOf } from './asks.ts'

function getOpenAsk(tx: Tx, id: number): Ask {
  const ask = getAsk(tx, id)
  if (ask.state === 'open') return ask
  throw new SquadError(
    'conflict',
    `Ask ${id} was already ${ask.state} by ${who(String(ask.closed_by))}, so it needs nothing more.`,
  )
}

export function answerAsk(tx: Tx, id: number, text: string): { id: number } {
  const ask = getOpenAsk(tx, id)
  if (tx.caller.kind === 'orchestrator' && ask.audience === 'person' && ask.shown_at === null) {
    throw new SquadError('forbidden', `Ask ${id} is for the person, who answers it in the Squad panel.`)
  }
  const kind = kindOf(tx, ask)
  const option = optionsOf(ask).find((choice) => choice.toLowerCase() === text.trim().toLowerCase())
  if (option === undefined && !kind.freeText) {
    throw new SquadError('invalid_input', `The answer to ask ${id} must be one of ${optionsOf(ask).join(' | ')}.`)
  }
  closeAsk(tx, ask, 'answered', option ?? text)
  kind.answered(tx, ask, option ?? text)
  return { id }
}

const Answer = z.strictObject({ id: input.numericId, answer: input.requiredText })

export const answer = defineCommand({
  name: 'answer',
  description: 'Answer an ask that was put to you, by its id.',
  callers: ['orchestrator', 'person'],
  input: Answer,
  run: (tx, { id, answer: text }) => answerAsk(tx, id, text),
  render: ({ id }) => `Answered ask ${id}.`,
})

export const askAnswer = defineCommand({
  name: 'ask_answer',
  description: 'Answer an open ask with one of its options, or with free text where it allows that.',
  callers: ['person'],
  input: Answer,
  run: answer.run,
})

export const askDismiss = defineCommand({
  name: 'ask_dismiss',
  description: 'Close an ask with no answer. A task that waited on it goes to the backlog.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    const ask = getOpenAsk(tx, id)
    closeAsk(tx, ask, 'dismissed')
    if (ask.attempt_id !== null && ask.task_id !== null) {
      parkTask(tx, getTask(tx, ask.task_id), { code: 'dismissed' })
      notify(tx, {
        taskId: ask.task_id,
        text: `The person dismissed the ask on #${ask.task_id}, which is now parked. Leave it unless they say otherwise.`,
      })
    }
    kindOf(tx, ask).dismissed?.(tx, ask)
    return { id }
  },
})
