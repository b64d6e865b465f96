import { z } from 'zod'
import { describeCounts } from '../board/describe.ts'
import { countTasks } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { isWakeComing } from '../orchestrator/progress.ts'
import { setObjective } from '../roster/squads.ts'

/** Keeps the summary for the panel, so that it reaches the person even if the orchestrator says no more. */
export function closeObjective(tx: Tx, summary: string | null): void {
  tx.db.insert('finished_objectives', {
    squad_id: tx.squad.id,
    finished_by: tx.actor,
    finished_at: tx.now,
    text: tx.squad.objective,
    summary,
  })
  setObjective(tx, null)
  record(tx, 'objective.finished')
}

export const finish = defineCommand({
  name: 'finish',
  description: 'Close the objective once met.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({ summary: input.longText }),
  run(tx, { summary }) {
    closeObjective(tx, summary.trim() || null)
    return { counts: countTasks(tx) }
  },
  render: ({ counts }, view) =>
    lines(
      'The objective is closed, and its heartbeats have ended.',
      counts.todo + counts.running + counts.waiting + counts.review > 0 &&
        `Unfinished tasks carry on (${describeCounts(counts)}). Cancel any that are no longer wanted.`,
      isWakeComing(view) && 'Schedules still run. Cancel any that are no longer wanted, with squad_schedule.',
      'Now give the person the summary in your reply.',
    ),
})
