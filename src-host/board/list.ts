import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { TASK_STATUSES, type BoardPage } from '../contract/task.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import { readResult } from '../orchestrator/collect.ts'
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
    "See your own queue (mine, the default) or the whole board, read a task's result, or claim an unassigned task. Squad sends you each task in turn, so you rarely need this.",
  callers: ['worker'],
  input: z.strictObject({
    action: z.enum(['mine', 'board', 'result', 'claim']).optional(),
    id: input.taskRef.optional().describe('For result and claim'),
    cursor: cursor.optional(),
    offset: z.number().int().min(0).optional(),
  }),
  run(tx, { id, action = id === undefined ? 'mine' : 'result', offset, ...filter }) {
    const worker = callingWorker(tx)
    if (action === 'mine' || action === 'board') {
      const mine = action === 'board' ? {} : { assignee: worker.name, status: [...UNFINISHED] }
      return describePage(readBoard(tx, { ...filter, ...mine, limit: PAGE }))
    }
    if (id === undefined) throw new SquadError('invalid_input', `The action "${action}" needs the task's "id".`)
    const task = getTask(tx, id)
    if (action === 'result') return readResult(tx, task.id, offset).text
    claimFor(tx, task, worker)
    return `Claimed #${task.id}. Do not start it now: Squad sends it when its turn comes.`
  },
  render: (text) => text,
})
