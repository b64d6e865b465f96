import { pendingMessages, tellWorker } from '../dispatch/messages.ts'
import { paragraphs, who } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Attempt } from '../store/rows.ts'
import { saveSchedule, type RunResult, type Schedule } from './schedules.ts'

// A schedule has one unread message at most, so that none pile up behind a busy agent.

const heading = ({ kind, id, created_by }: Schedule) =>
  `${kind === 'heartbeat' ? 'Heartbeat' : 'Check-in'} (schedule ${id}, set by ${who(created_by)}):`

export function wakeOrchestrator(tx: Tx, schedule: Schedule, text: string): RunResult {
  if (tx.squad.orchestrator_session === null) return { outcome: 'no_orchestrator' }
  if (tx.db.get('SELECT 1 FROM notices WHERE id = ?', schedule.notice_id)) return { outcome: 'busy' }
  const notice = notify(tx, { urgent: true, text: `${heading(schedule)}\n${text}` })
  saveSchedule(tx, schedule, { notice_id: notice ?? null })
  return { outcome: 'woke' }
}

export function steerWorker(tx: Tx, schedule: Schedule, attempt: Attempt, text: string): RunResult {
  const task = attempt.task_id
  if (pendingMessages(tx, attempt).some(({ payload }) => payload.text?.includes(heading(schedule))))
    return { outcome: 'busy', task }
  const next = `Then go on with task #${task} and call squad_report, even if you have reported before.`
  tellWorker(tx, attempt, { purpose: 'amend', text: paragraphs(`${heading(schedule)}\n${text}`, next) })
  return { outcome: 'steered', task }
}

export function withdrawUnread({ db }: Tx, schedule: Schedule): void {
  db.run('DELETE FROM notices WHERE id = ? AND message_id IS NULL', schedule.notice_id)
}
