/** Single calls that are as large as Squad's limits allow. */
import { LIMITS } from '../../src-host/contract/limits.ts'
import { drafts, fill, sentence, startStillSquad, untilIndexed } from './boards.ts'
import { count } from './figures.ts'
import { timeRoute, type Timings } from './operations.ts'
import type { Rig } from './rig.ts'

const BOARD = 5000
const FILE_ROWS = 19_000
/** One row in so many is a task to import. */
const OPEN_EVERY = 20

const ids = (first: number, length: number) => Array.from({ length }, (_, index) => first + index)

const FILES = {
  CSV: [
    'title,description,status',
    ...ids(1, FILE_ROWS).map((row) => `${sentence(row)},${sentence(row * 3)},${row % OPEN_EVERY ? 'done' : 'todo'}`),
  ].join('\n'),
  checklist: ids(0, FILE_ROWS)
    .map((row) => `${row % OPEN_EVERY ? '  -' : '- [ ]'} ${sentence(row)}`)
    .join('\n'),
  'list of issues': JSON.stringify(
    ids(1, FILE_ROWS).map((row) => ({ title: sentence(row), body: sentence(row * 3), closed: row % OPEN_EVERY > 0 })),
  ),
}

export async function timeLargestCalls(rig: Rig): Promise<Timings> {
  const squad = await startStillSquad(rig)
  await fill(squad, 'random', 0, BOARD)
  const timings: Timings = {}
  const time = async (name: string, send: () => Promise<unknown>) =>
    void (timings[name] = await timeRoute(rig, send, 1))
  let last = BOARD
  const more = (length: number, fields: object) =>
    drafts('wide', last + 1, (last += length)).map((task) => ({ ...task, ...fields }))

  const dense = more(100, { blocked_by: ids(1000, 99) })
  await time('Add 100 tasks that each wait for 99', () => squad.create(...dense))
  for (let call = 0; call < 20; call++) await squad.create(...more(9, { blocked_by: ids(1000, 1000) }))
  await time('Read cards that each wait for 1,000', () => squad.board({ cursor: BOARD + 100, limit: 200 }))

  const long = more(100, { description: ids(1, 4500).map(sentence).join('. ') })
  await time('Add 100 tasks with 9 MB of text, and index it', () =>
    squad.create(...long).then(() => untilIndexed(squad, last)),
  )

  const bulk = (first: number, length: number, change: object) => () =>
    squad.command('task_bulk', { ids: ids(first, length), ...change })
  const { tasksPerCall, statusChangesPerCall } = LIMITS
  await time(`Assign ${count(tasksPerCall)} tasks`, bulk(2000, tasksPerCall, { assignee: 'ben' }))
  await time(`Cancel ${statusChangesPerCall} tasks`, bulk(3000, statusChangesPerCall, { status: 'cancelled' }))
  await time(`Finish ${statusChangesPerCall} tasks`, bulk(4000, statusChangesPerCall, { status: 'done' }))

  for (const [kind, text] of Object.entries(FILES))
    await time(`Import a ${kind} of ${count(FILE_ROWS)} rows`, () => squad.command('task_import', { text }))
  return timings
}
