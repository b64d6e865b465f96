import { amendTask, cancelTask, submitTask } from '../board/actions.ts'
import { getTask } from '../board/tasks.ts'
import { paragraphs, who } from '../engine/text.ts'
import type { AskKind } from '../engine/types.ts'
import { attemptIfActive, updateAttempt } from './attempts.ts'

/** An ask about an attempt that has come to a halt. Any answer but `accept` and `cancel` sets it going again. */
function stallKind(kind: string): AskKind {
  return {
    kind,
    freeText: true,
    answered(tx, ask, answer) {
      const attempt = attemptIfActive(tx, ask.attempt_id)
      if (!attempt) return
      const task = getTask(tx, attempt.task_id)
      if (answer === 'cancel') return cancelTask(tx, task)
      if (answer === 'accept') {
        const text = paragraphs(
          `Accepted as it stood by ${who(tx.actor)}, without a report that it is done.`,
          ask.detail,
        )
        return submitTask(tx, task, { text, by: attempt.worker })
      }
      updateAttempt(tx, attempt, { reminders: 0, errors: 0, interruptions: 0 })
      if (answer !== 'continue') amendTask(tx, task, answer)
    },
  }
}

export const reportIncomplete = stallKind('report_incomplete')
export const silent = stallKind('silent')
export const interrupted = stallKind('interrupted')
