import { z } from 'zod'
import { announceChange } from '../board/actions.ts'
import { getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import type { CommentView } from '../contract/organize.ts'
import { defineCommand, defineQuery } from '../engine/define.ts'
import { fitting, paragraphs } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Task } from '../store/rows.ts'

const PROMPT_BYTES = 24_000

export const commentText = input.requiredText.max(LIMITS.commentCharacters)

function commentsOn({ db, squad }: View, task: Task): CommentView[] {
  return db.all('SELECT id, at, text FROM comments WHERE squad_id = ? AND task_id = ? ORDER BY id', squad.id, task.id)
}

export function countComments({ db, squad }: View, task: Task): number {
  return Number(db.value('SELECT count(*) FROM comments WHERE squad_id = ? AND task_id = ?', squad.id, task.id))
}

export function commentsInPrompt(view: View, task: Task): string | undefined {
  const texts = commentsOn(view, task).map(({ text }) => text)
  if (texts.length === 0) return undefined
  const shown = fitting(texts.toReversed(), PROMPT_BYTES).toReversed()
  const cut = shown.length < texts.length ? ` (the last ${shown.length} of ${texts.length})` : ''
  return paragraphs(`The person's comments on this task, oldest first${cut}:`, ...shown)
}

export const taskComment = defineCommand({
  name: 'task_comment',
  description:
    'Comment on a task. Its worker reads the comment at its next step, as does any that gets the task later.',
  callers: ['person'],
  input: z.strictObject({ id: input.taskRef, text: commentText }),
  run(tx, { id, text }) {
    const task = getTask(tx, id)
    if (countComments(tx, task) >= LIMITS.commentsPerTask) {
      throw new SquadError('limit_reached', `A task has at most ${LIMITS.commentsPerTask} comments. Delete one first.`)
    }
    const comment = tx.db.insert('comments', { squad_id: tx.squad.id, task_id: task.id, at: tx.now, text })
    record(tx, 'task.commented', { project: task.project, task_id: task.id, worker: task.assignee })
    announceChange(tx, task, `The person commented:\n${text}`)
    return { comment }
  },
})

export const commentDelete = defineCommand({
  name: 'comment_delete',
  description: 'Delete a comment. A worker that has read it still knows it.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    const task_id = tx.db.value<number>(
      'DELETE FROM comments WHERE squad_id = ? AND id = ? RETURNING task_id',
      tx.squad.id,
      id,
    )
    if (task_id === undefined) throw new SquadError('not_found', `There is no comment ${id}.`)
    record(tx, 'task.comment_deleted', { task_id })
    return {}
  },
})

export const commentsQuery = defineQuery({
  path: 'tasks/:id/comments',
  description: "A task's comments, oldest first: `{items}`.",
  input: z.strictObject({ id: input.taskRef }),
  run: (view, { id }) => ({ items: commentsOn(view, getTask(view, id)) }),
})
