import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { attemptIfActive, currentAttempt, updateAttempt } from '../dispatch/attempts.ts'
import { tellWorker } from '../dispatch/messages.ts'
import { describeAnswer } from '../dispatch/prompts.ts'
import { defineCommand } from '../engine/define.ts'
import { clip, lines } from '../engine/text.ts'
import type { AskKind, Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import { endTurn } from '../roster/workers.ts'
import { openAsk, type NewAsk } from './asks.ts'

/** A question in the asker's own words. */
export const question: AskKind = {
  kind: 'question',
  freeText: true,
  answered(tx, ask) {
    const text = describeAnswer(ask)
    if (ask.attempt_id === null) {
      for (const listener of tx.core.parts('onOrchestratorMessage')) listener(tx, 'person')
      return notify(tx, { urgent: true, askId: ask.id, text })
    }
    const attempt = attemptIfActive(tx, ask.attempt_id)
    if (attempt) tellWorker(tx, attempt, { purpose: 'answer', text })
  },
  dismissed(tx, ask) {
    if (ask.attempt_id !== null) return
    notify(tx, {
      askId: ask.id,
      text: `The person dismissed your question ${JSON.stringify(clip(ask.question, 200))} with no answer. Don't assume one.`,
    })
  },
}

/** Puts a question from the calling agent, whose turn ends. */
function askAsCaller(tx: Tx, draft: NewAsk): number {
  const { caller } = tx
  if (caller.kind !== 'worker' && draft.to === 'orchestrator') {
    throw new SquadError('invalid_input', 'You are the orchestrator. Leave out "to" to ask the person.')
  }
  const attempt = caller.kind === 'worker' ? currentAttempt(tx, caller.worker) : undefined
  if (caller.kind === 'worker' && !attempt) {
    throw new SquadError(
      'stale_attempt',
      'You have no open task, so nothing was asked. If the person is writing to you, ask in your reply.',
    )
  }
  // A question after a report means that the work is not finished after all.
  if (attempt) updateAttempt(tx, attempt, { report_state: null })
  endTurn(tx)
  const subject = `${attempt?.id ?? ''}:${clip(draft.question, 500)}`
  return openAsk(tx, question, { ...draft, attempt, asker: tx.actor, subject })
}

const ASKED = 'Asked. Your turn ends here; the answer will be your next message.'
const MOST_OPTIONS = 20

export const ask = defineCommand({
  name: 'ask',
  description: 'Ask for a decision. This ends your turn, and the answer starts the next.',
  forOrchestrator: {
    description: 'Ask the person. This ends your turn, and the answer starts the next.',
    omit: ['to'],
  },
  callers: ['orchestrator', 'worker'],
  input: z.strictObject({
    question: input.requiredText.describe('With enough context to answer it alone'),
    options: input.listOf(input.title, MOST_OPTIONS).optional(),
    to: z.enum(['person', 'orchestrator']).optional().describe('Default: person'),
  }),
  run: (tx, draft) => ({ id: askAsCaller(tx, draft) }),
  render: () => ASKED,
})

/** The arguments of DSH's own `ask_user_question`, as far as Squad reads them. */
export const NativeQuestions = z.object({
  questions: z
    .array(
      z.object({
        id: z.string().optional(),
        question: input.requiredText,
        options: input
          .listOf(z.object({ label: input.title, description: input.longText.optional() }), MOST_OPTIONS)
          .optional(),
      }),
    )
    .min(1)
    .max(10),
})

export function draftsOf({ questions }: z.output<typeof NativeQuestions>): NewAsk[] {
  return questions.map(({ question: text, options = [] }) => ({
    question: text,
    options: options.map(({ label }) => label),
    detail: lines(...options.map(({ label, description }) => description && `${label}: ${description}`)) || null,
  }))
}

/** Stands in for a worker's `ask_user_question`, which would hold its turn open in a chat that nobody watches. */
export const askUserQuestion = defineCommand({
  name: 'ask_user_question',
  description: 'Ask the person, like squad_ask.',
  callers: ['worker'],
  input: NativeQuestions,
  run: (tx, questions) => ({ ids: draftsOf(questions).map((draft) => askAsCaller(tx, draft)) }),
  render: () => ASKED,
})
