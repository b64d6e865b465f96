import { z } from 'zod'
import { describeCounts } from '../board/describe.ts'
import { countTasks, findTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import type { ObjectiveView } from '../contract/objective.ts'
import { defineCommand } from '../engine/define.ts'
import { lines } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { isWakeComing } from '../orchestrator/progress.ts'
import { setObjective } from '../roster/squads.ts'

type Finished = Pick<ObjectiveView, 'text' | 'summary' | 'finished_by' | 'finished_at'>

export function lastFinished({ db, squad }: View): Finished | undefined {
  const sql =
    'SELECT text, summary, finished_by, finished_at FROM finished_objectives WHERE squad_id = ? ORDER BY id DESC'
  return db.get(sql, squad.id)
}

/** With no task made since the last objective was finished, finishing again is still about that one. */
function justFinished(view: View): string | null {
  const last = lastFinished(view)
  const newest = findTask(view, view.squad.last_task_id)
  return last && (newest?.created_at ?? 0) <= Number(last.finished_at) ? last.text : null
}

/** Keeps the summary for the panel, so that it reaches the person even if the orchestrator says no more. */
export function closeObjective(tx: Tx, summary: string | null): void {
  tx.db.insert('finished_objectives', {
    squad_id: tx.squad.id,
    finished_by: tx.actor,
    finished_at: tx.now,
    text: tx.squad.objective ?? justFinished(tx),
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
      isWakeComing(view) &&
        'A schedule or a plan is still to run; see squad_status. Cancel any schedule that is no longer wanted.',
      'Now give the person the summary in your reply.',
    ),
})
