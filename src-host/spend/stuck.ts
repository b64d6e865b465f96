import { closeAsk, findAsk, openAsk } from '../asks/asks.ts'
import { getTask } from '../board/tasks.ts'
import { activeAttempt, liveAttempts, stopSession } from '../dispatch/attempts.ts'
import type { AskKind, Tx, View } from '../engine/types.ts'
import type { Ask, Attempt, Task } from '../store/rows.ts'
import { memory } from './memory.ts'

/** A build or a job says nothing until it ends. */
const PATIENCE_WITH_WORK = 8

const lastSeen = memory(() => ({ activeAt: 0 }))

export const isStuck = (view: View, task: Task) =>
  task.status === 'running' && findAsk(view, stuck, String(task.id)) !== undefined

/** Since when the worker has been silent, if that is too long. */
function silenceOf({ core, host, now }: View, { session_id: session, running_since }: Attempt): number | undefined {
  const activeAt = Math.max(host.lastActiveAt(session) ?? now, running_since)
  const seen = lastSeen.of(core, session)
  // A machine that has just woken from sleep gets one tick to show life.
  const hasStirred = seen.activeAt !== activeAt
  seen.activeAt = activeAt
  if (hasStirred || now - activeAt < core.settings.stuck_ms) return undefined
  const isWorking = host.activity(session)?.kind === 'tool' || host.children(session).length > 0
  const isOverdue = isWorking ? now - activeAt >= core.settings.stuck_ms * PATIENCE_WITH_WORK : host.isBusy(session)
  return isOverdue ? activeAt : undefined
}

/** Asks once for each silence, and takes the ask back at any sign of life. The worker keeps its task throughout. */
export function flagStuckWorkers(tx: Tx): void {
  const { db, squad } = tx
  const silent = new Map<number | null, number>()
  for (const attempt of liveAttempts(tx)) {
    const since = silenceOf(tx, attempt)
    const task = since === undefined || attempt.outcome ? undefined : getTask(tx, attempt.task_id)
    if (since === undefined || task?.status !== 'running') continue
    silent.set(task.id, since)
    const asked =
      'SELECT 1 FROM asks INDEXED BY asks_by_task WHERE squad_id = ? AND task_id = ? AND kind = ? AND created_at > ?'
    if (db.get(asked, squad.id, task.id, stuck.kind, since)) continue
    const activity = tx.host.activity(attempt.session_id)
    const minutes = Math.round((tx.now - since) / 60_000)
    openAsk(tx, stuck, {
      subject: String(task.id),
      asker: attempt.worker,
      task,
      question: `${attempt.worker} has been silent on #${task.id} for ${minutes} minutes, and may be stuck. Interrupt it, so that it tries again?`,
      options: ['interrupt', 'wait'],
      detail: activity?.kind === 'tool' ? `${activity.tool} ${activity.target}` : null,
      params: { minutes },
    })
  }
  const open = "SELECT * FROM asks INDEXED BY one_ask_a_subject WHERE squad_id = ? AND kind = ? AND state = 'open'"
  for (const ask of db.all<Ask>(open, squad.id, stuck.kind)) {
    if (!silent.has(ask.task_id)) closeAsk(tx, ask, 'withdrawn')
  }
}

export const stuck: AskKind = {
  kind: 'stuck',
  freeText: false,
  answered(tx, ask, answer) {
    const attempt = activeAttempt(tx, Number(ask.task_id))
    if (attempt && answer === 'interrupt') stopSession(tx, attempt.session_id)
  },
}
