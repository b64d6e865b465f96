/** Squad beside workers' builds, which keep the disk busy. */
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { drafts, startStillSquad } from './boards.ts'
import { timeRoute, type Timings } from './operations.ts'
import type { Rig } from './rig.ts'

const WRITE_BYTES = 300e6
const PAUSE_MS = 200
const TASKS_A_CALL = 100
const CALLS = 200
const IDLE_MS = 5000

async function keepDiskBusy(file: string, signal: AbortSignal): Promise<void> {
  const bytes = Buffer.alloc(WRITE_BYTES)
  while (!signal.aborted) await writeFile(file, bytes, { flush: true }).then(() => sleep(PAUSE_MS))
}

export async function timeOnBusyDisk(rig: Rig): Promise<Timings> {
  const squad = await startStillSquad(rig)
  const add = (run: number) => squad.create(...drafts('random', run * TASKS_A_CALL + 1, (run + 1) * TASKS_A_CALL))
  const edit = (run: number) => squad.command('task_update', { id: 10 + run, action: 'edit', title: `Edit ${run}` })
  const over = new AbortController()
  const writing = keepDiskBusy(join(squad.folder, 'build.bin'), over.signal)
  try {
    return {
      [`Add ${TASKS_A_CALL} tasks, ${CALLS} times`]: await timeRoute(rig, add, CALLS),
      'Edit a task, 1,000 times': await timeRoute(rig, edit, 1000),
      'Do nothing': await timeRoute(rig, () => sleep(IDLE_MS), 1),
    }
  } finally {
    over.abort()
    await writing
  }
}
