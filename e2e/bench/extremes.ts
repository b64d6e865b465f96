/** Single commands that reach a great many tasks. */
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { SquadFile } from '../../src-host/contract/transfer.ts'
import { databaseIn } from '../../src-host/store/store.ts'
import { partsOf } from '../../src-ui/transfer/parts.ts'
import { ApiError } from '../harness/client.ts'
import { startSquad, type TestSquad } from '../harness/squad.ts'
import { blocks } from '../reference/markdown.ts'
import { countsOf, batches, drafts, fill, untilIndexed } from './boards.ts'
import { timeOnBusyDisk } from './busy-disk.ts'
import { count, figures, type Section } from './figures.ts'
import { timeLargestCalls } from './largest-calls.ts'
import { STALL_HEAD, timeRoute, timingRows, type Timings } from './operations.ts'
import { waitFor, withRig, type Rig } from './rig.ts'

const update = (squad: TestSquad, action: string) => squad.command('task_update', { id: 1, action })

async function refuseCycle(squad: TestSquad, size: number): Promise<void> {
  const outcome = await squad.command('task_update', { id: 1, action: 'edit', blocked_by: [size] }).catch((e) => e)
  if (!(outcome instanceof ApiError && outcome.message.includes('cycle'))) throw new Error('A cycle was not refused.')
}

async function cancelAll(squad: TestSquad, size: number): Promise<void> {
  await update(squad, 'cancel')
  await squad.answer(await squad.untilAsk({ kind: 'prerequisite_cancelled' }), 'cancel_dependents')
  await waitFor('every task to be cancelled', async () => (await countsOf(squad)).cancelled === size)
}

async function importSquad({ dsh }: Rig, file: SquadFile): Promise<void> {
  const parts = partsOf(file)
  let upload: string | undefined
  for (const tables of parts) {
    const part = { file: { ...file, tables }, upload, more: tables !== parts.at(-1) }
    upload = (await dsh.command<{ upload?: string }>('squad_import', part)).upload
  }
}

/** No route shows how far the count has got, since a card's reason is worked out afresh. */
async function untilCounted({ dsh }: Rig, id: number, unmet: number): Promise<void> {
  using db = new DatabaseSync(databaseIn(join(dsh.home, 'squad')), { readOnly: true, timeout: 1000 })
  const read = db.prepare('SELECT unmet FROM tasks WHERE squad_id = 1 AND id = ?')
  await waitFor('the last task', () => read.get(id)?.unmet === unmet)
}

async function measureChain(rig: Rig, size: number): Promise<Timings> {
  const squad = await startSquad(rig.dsh, rig.model, { name: 'chain' })
  await fill(squad, 'chain', 0, size)
  const file = await squad.get<SquadFile>('export/squad.json')
  return {
    'Refuse a cycle through every task': await timeRoute(rig, () => refuseCycle(squad, size), 3),
    'Drop 60 cards in one spot, each': await timeRoute(
      rig,
      (run) => squad.command('task_move', { id: size - run, before: 10 }),
      60,
    ),
    'Cancel a whole chain': await timeRoute(rig, () => cancelAll(squad, size), 1),
    'Import the squad, in parts': await timeRoute(rig, () => importSquad(rig, file), 1),
  }
}

async function measureHub(rig: Rig, size: number): Promise<Timings> {
  const squad = await startSquad(rig.dsh, rig.model, { name: 'hub', workers: ['ada'] })
  await squad.command('stop', { scope: 'squad' })
  for (const [first, last] of batches(0, size)) {
    const spoke = (key: string) => ({ assignee: 'ada', blocked_by: key === 'k1' ? [] : ['k1'] })
    await squad.create(...drafts('wide', first, last).map((task) => ({ ...task, ...spoke(task.key) })))
  }
  await untilIndexed(squad, size)
  const time = (command: () => Promise<unknown>, until: () => Promise<unknown>) =>
    timeRoute(rig, () => command().then(until), 1)
  return {
    'Finish a task that all others wait for': await time(
      () => update(squad, 'complete'),
      () => untilCounted(rig, size, 0),
    ),
    'Reopen it': await time(
      () => update(squad, 'reopen'),
      () => untilCounted(rig, size, 1),
    ),
    'Close the worker that has them all': await time(
      () => squad.command('close', { name: 'ada' }),
      () => waitFor('an empty lane', async () => (await squad.board({ assignee: '-', limit: 1 })).counts.todo === size),
    ),
  }
}

async function measureDigest(rig: Rig, size: number): Promise<Timings> {
  const squad = await startSquad(rig.dsh, rig.model, { name: 'digest' })
  await squad.command('stop', { scope: 'squad' })
  await fill(squad, 'wide', 0, size)
  const ids = Array.from({ length: size }, (_, index) => index + 1)
  while (ids.length > 0)
    await squad.command('task_bulk', { ids: ids.splice(0, LIMITS.statusChangesPerCall), status: 'done' })
  const isTold = () => rig.model.requestsOf(squad.chat).some(({ incoming }) => incoming.includes('has drained'))
  const tell = async () => {
    await squad.command('resume')
    await waitFor('the digest', isTold)
    await squad.untilAtRest(squad.chat)
  }
  return { 'Tell the orchestrator that all have finished': await timeRoute(rig, tell, 1) }
}

export const extremes: Section = async ({ largest }) => {
  const sizes = [1000, 10_000, 100_000].filter((size) => size <= largest)
  const columns: Timings[][] = []
  for (const size of sizes)
    columns.push([
      await withRig({}, (rig) => measureChain(rig, size)),
      await withRig({}, (rig) => measureHub(rig, size)),
      await withRig({}, (rig) => measureDigest(rig, size)),
    ])
  return blocks(
    figures(
      'One command, many tasks',
      'The time until the last task has been reached.',
      ['Operation', ...sizes.map(count), ...STALL_HEAD],
      timingRows(columns),
    ),
    figures(
      'Calls at the limits',
      'Each is made once, on a board of 5,000 tasks.',
      ['Operation', 'Time', ...STALL_HEAD],
      timingRows([[await withRig({}, timeLargestCalls)]]),
    ),
    figures(
      'With a busy disk',
      'Median times, while another process writes and syncs 300 MB again and again.',
      ['Operation', 'Time', ...STALL_HEAD],
      timingRows([[await withRig({}, timeOnBusyDisk)]]),
    ),
  )
}
