import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { attemptOfWorker } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import { oneLine } from '../engine/text.ts'
import { getWorker } from '../roster/workers.ts'
import { amendTask } from './actions.ts'
import { cardOf } from './cards.ts'
import { createTask } from './create.ts'
import { describeCard, describeCreated } from './describe.ts'
import { findTask, getTask, idIn, isFinished } from './tasks.ts'
import { refuseTwins } from './twins.ts'

/** A task from one piece of text: its first line is the title. */
export function draftFromText(text: string): { title: string; description: string } {
  const title = oneLine(text.trim().split('\n', 1)[0] ?? '', 120)
  return { title, description: title === text.trim() ? '' : text }
}

export const assign = defineCommand({
  name: 'assign',
  description:
    'Give one worker an instruction. queue (default) makes it a new task; steer adds it to the task the worker is on.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({
    name: input.name,
    task: input.requiredText.describe('The instruction, as text'),
    mode: z.enum(['queue', 'steer']).optional(),
  }),
  run(tx, { name, task: text, mode = 'queue' }) {
    const worker = getWorker(tx, name)
    const named = findTask(tx, text.trim())
    if (idIn(text.trim()) !== undefined || (named && !isFinished(named))) {
      throw new SquadError(
        'invalid_input',
        '"task" is the text of an instruction. To move an existing task, use squad_task_update with the action "assign".',
      )
    }
    if (mode === 'queue') {
      const draft = { ...draftFromText(text), assignee: worker.name }
      const task = createTask(tx, draft)
      refuseTwins(tx, [task], [draft])
      return { id: task.id, mode }
    }
    const attempt = attemptOfWorker(tx, worker.name)
    if (!attempt)
      throw new SquadError(
        'conflict',
        `${worker.name} is not on a task, so there is nothing to steer. Use the mode "queue".`,
      )
    amendTask(tx, getTask(tx, attempt.task_id), text)
    return { id: attempt.task_id, mode }
  },
  render({ id, mode }, view) {
    if (mode === 'queue') return describeCreated(view, [id])
    const card = cardOf(view, id)
    return card.status === 'running'
      ? `Added to #${id}. Its worker reads it at its next step.`
      : `Added to ${describeCard(card)}. Its worker reads it only once that wait is over.`
  },
})
