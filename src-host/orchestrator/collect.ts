import { z } from 'zod'
import { cardOf } from '../board/cards.ts'
import { describeCard } from '../board/describe.ts'
import { getTask, textsOf } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { attemptHistory } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import { fitting, lines, paragraphs, quote, taskList } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { resultHeading } from './digest.ts'
import { setUnread } from './notices.ts'

/** Even in Chinese, a page stays below the size at which DSH cuts a tool's result. */
const PAGE_CHARACTERS = 12_000
const PAGE_BYTES = 40_000
const MOST_TASKS = 100

export interface ResultPage {
  id: number
  text: string
  /** Where the rest of a long report starts. */
  next_offset: number | null
}

/** A task's result, or for an unfinished task its state and latest report. */
export function readResult(view: View, id: number, offset = 0): ResultPage {
  const { result, result_by } = textsOf(view, id)
  const isDone = getTask(view, id).status === 'done'
  const body = (isDone ? result : attemptHistory(view, id).findLast(({ report }) => report)?.report?.summary) ?? ''
  const end = offset + PAGE_CHARACTERS
  const next_offset = body.length > end ? end : null
  const text = lines(
    isDone ? resultHeading(view, id, result_by) : describeCard(cardOf(view, id)),
    body ? quote(body.slice(offset, end).toWellFormed()) : 'No report yet.',
    next_offset !== null && `For the rest, call again with this id alone and offset ${next_offset}.`,
  )
  return { id, text, next_offset }
}

function markRead(tx: Tx, id: number): void {
  setUnread(tx, id, 0)
  const sql =
    'DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent = 0 AND task_id = ? AND text IS NULL'
  tx.db.run(sql, tx.squad.id, id)
}

export const collect = defineCommand({
  name: 'collect',
  description: 'Read full reports: those of the given tasks, or else the ones you have not seen whole.',
  callers: ['orchestrator', 'person'],
  exclusive: true,
  input: z.strictObject({
    ids: input.listOf(input.taskRef, MOST_TASKS).optional(),
    offset: z.number().int().min(0).optional(),
  }),
  run(tx, { ids = [], offset }) {
    const unread =
      "SELECT id FROM tasks INDEXED BY unread_tasks WHERE squad_id = ? AND unread = 1 AND status = 'done' ORDER BY id LIMIT ?"
    const wanted =
      ids.length > 0 ? ids.map((ref) => getTask(tx, ref).id) : tx.db.column<number>(unread, tx.squad.id, MOST_TASKS + 1)
    const items = fitting(
      wanted.slice(0, MOST_TASKS).map((id) => readResult(tx, id, offset)),
      PAGE_BYTES,
      ({ text }) => text,
    )
    if (tx.caller.kind === 'orchestrator') for (const { id } of items) markRead(tx, id)
    return { items, remaining: wanted.slice(items.length) }
  },
  render: ({ items, remaining }) =>
    paragraphs(
      ...items.map(({ text }) => text),
      remaining.length > 0 && `Call again for more: ${taskList(remaining)}.`,
    ) || 'You have seen every report. Pass ids to read one again.',
})
