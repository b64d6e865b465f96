import { z } from 'zod'
import { downstreamOf } from '../board/dependencies.ts'
import { findTask } from '../board/tasks.ts'
import type { AskView } from '../contract/squad.ts'
import { defineQuery } from '../engine/define.ts'
import type { View } from '../engine/types.ts'
import type { Ask } from '../store/rows.ts'
import { kindOf, openAsks, optionsOf } from './asks.ts'

const ASKS_LISTED = 200
/** Counting stops here, so that a long chain does not slow the inbox. */
const MOST_COUNTED = 200

function heldUpBy(view: View, ask: Ask): number[] {
  const { db, squad } = view
  if (ask.task_id === null) {
    const sql = `SELECT t.id FROM workers w CROSS JOIN tasks t INDEXED BY tasks_by_lane
      ON t.squad_id = w.squad_id AND t.assignee = w.name COLLATE BINARY AND t.status = 'todo'
      WHERE w.squad_id = ? AND w.project = ? AND w.closed_at IS NULL AND w.state != 'ready' LIMIT ?`
    return db.column(sql, squad.id, ask.project, MOST_COUNTED)
  }
  const sql =
    "SELECT id FROM tasks INDEXED BY tasks_by_lane WHERE squad_id = ? AND assignee = ? AND status = 'todo' ORDER BY position LIMIT ?"
  const queued = ask.attempt_id === null ? [] : db.column<number>(sql, squad.id, ask.asker, MOST_COUNTED)
  return [...new Set([...downstreamOf(view, ask.task_id, MOST_COUNTED), ...queued])]
}

function toAskView(view: View, ask: Ask): AskView {
  const task = ask.task_id === null ? undefined : findTask(view, ask.task_id)
  const heldUp = heldUpBy(view, ask)
  return {
    id: ask.id,
    kind: ask.kind,
    to: ask.audience,
    asker: ask.asker,
    question: ask.question,
    options: optionsOf(ask),
    free_text: kindOf(view, ask).freeText,
    detail: ask.detail,
    params: JSON.parse(ask.params) as AskView['params'],
    task: task ? { id: task.id, title: task.title } : null,
    holds_up: heldUp.slice(0, 8),
    holds_up_count: heldUp.length,
    created_at: ask.created_at,
  }
}

export const asksQuery = defineQuery({
  path: 'asks',
  description: `The open asks, the person's and then the orchestrator's, at most the ${ASKS_LISTED} oldest of each: \`{items}\`.`,
  input: z.strictObject({}),
  run: (view) => ({
    items: (['person', 'orchestrator'] as const)
      .flatMap((to) => openAsks(view, to, ASKS_LISTED))
      .map((ask) => toAskView(view, ask)),
  }),
})
