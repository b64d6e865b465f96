/** Single commands that reach a great many tasks. */
import { ApiError } from '../harness/client.ts'
import { startSquad, type TestSquad } from '../harness/squad.ts'
import { batches, drafts, fill, untilIndexed } from './boards.ts'
import { count, figures, type Section } from './figures.ts'
import { STALL_HEAD, timeRoute, timingRows, type Timings } from './operations.ts'
import { waitFor, withRig, type Rig } from './rig.ts'

async function refuseCycle(squad: TestSquad, size: number): Promise<void> {
  const outcome = await squad.command('task_update', { id: 1, action: 'edit', blocked_by: [size] }).catch((e) => e)
  if (!(outcome instanceof ApiError && outcome.message.includes('cycle'))) throw new Error('A cycle was not refused.')
}

async function cancelAll(squad: TestSquad, size: number): Promise<void> {
  await squad.command('task_update', { id: 1, action: 'cancel' })
  await squad.answer(await squad.untilAsk({ kind: 'prerequisite_cancelled' }), 'cancel_dependents')
  await waitFor('every task to be cancelled', async () => (await squad.board({ limit: 1 })).counts.cancelled === size)
}

async function measure(rig: Rig, size: number): Promise<Timings> {
  const chain = await startSquad(rig.dsh, rig.model, { name: `chain-${size}` })
  await fill(chain, 'chain', 0, size)
  const hub = await startSquad(rig.dsh, rig.model, { name: `hub-${size}` })
  for (const [first, last] of batches(0, size))
    await hub.create(
      ...drafts('wide', first, last).map((task) => ({ ...task, blocked_by: task.key === 'k1' ? [] : ['k1'] })),
    )
  await untilIndexed(hub, size)
  return {
    'Refuse a cycle through every task': await timeRoute(rig, () => refuseCycle(chain, size), 3),
    'Cancel a whole chain': await timeRoute(rig, () => cancelAll(chain, size), 1),
    'Finish a task that all others wait for': await timeRoute(
      rig,
      () => hub.command('task_update', { id: 1, action: 'complete' }),
      1,
    ),
  }
}

export const extremes: Section = async ({ largest }) => {
  const sizes = [1000, 10_000].filter((size) => size <= largest)
  const columns: Timings[][] = []
  await withRig({}, async (rig) => {
    for (const size of sizes) columns.push([await measure(rig, size)])
  })
  return figures('One command, many tasks', '', ['Operation', ...sizes.map(count), ...STALL_HEAD], timingRows(columns))
}
