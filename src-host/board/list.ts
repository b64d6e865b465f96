import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { TASK_STATUSES, type BoardPage } from '../contract/task.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import { callingWorker } from '../roster/workers.ts'
import { describeCard, describeCounts } from './describe.ts'
import { cursor, readBoard } from './queries.ts'
import { getTask } from './tasks.ts'
import { claimFor } from './update.ts'

const PAGE = 40
const UNFINISHED = ['running', 'waiting', 'review', 'todo'] as const

function describePage({ items, counts, next_cursor }: BoardPage): string {
  return lines(
    `In all: ${describeCounts(counts)}.`,
    ...items.map(describeCard),
    items.length === 0 && 'No task matches.',
    next_cursor !== null && `For more, call again with cursor "${next_cursor}".`,
  )
}

export const taskList = defineCommand({
  name: 'task_list',
  description: 'List tasks, a page at a time, with why each waits.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({
    status: z.enum(TASK_STATUSES).optional(),
    assignee: input.name.optional(),
    cursor: cursor.optional(),
  }),
  run: (tx, { status, ...filter }) => readBoard(tx, { ...filter, status: status && [status], limit: PAGE }),
  render: describePage,
})

export const tasks = defineCommand({
  name: 'tasks',
  description:
    'See your own queue (mine, the default) or the whole board, or claim an unassigned task by id. Squad sends you each task in turn, so you rarely need this.',
  callers: ['worker'],
  input: z.strictObject({
    action: z.enum(['mine', 'board', 'claim']).optional(),
    id: input.taskRef.optional(),
    cursor: cursor.optional(),
  }),
  run(tx, { id, action = id === undefined ? 'mine' : undefined, ...filter }) {
    const worker = callingWorker(tx)
    if ((action === 'claim') !== (id !== undefined)) {
      throw new SquadError('invalid_input', 'The action "claim" and "id" go together: pass both, or neither.')
    }
    if (id !== undefined) claimFor(tx, getTask(tx, id), worker)
    const mine = action === 'board' ? {} : { assignee: worker.name, status: [...UNFINISHED] }
    return { claimed: id !== undefined, ...readBoard(tx, { ...filter, ...mine, limit: PAGE }) }
  },
  render: (page) =>
    lines(page.claimed && 'Claimed. Do not start it now: Squad sends it when its turn comes.', describePage(page)),
})
