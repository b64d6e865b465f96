import type { Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

export const MOST_RESULTS_WAITING = 300
const MOST_NEWS_WAITING = MOST_RESULTS_WAITING * 2

/** One thing for the orchestrator to hear. With no text it stands for an ask to show, or else a task's result. */
export interface Notice {
  id: number
  urgent: 0 | 1
  task_id: number | null
  ask_id: number | null
  text: string | null
}

export interface NewNotice {
  text?: string
  taskId?: number
  askId?: number
  /** Wakes the orchestrator soon. Anything else waits for the next wake, at the latest when the board has drained. */
  urgent?: boolean
  /** Never left out of a crowded digest, though it wakes nobody. */
  essential?: boolean
}

/** Whether so much waits that a digest would never reach this notice. Results leave room for other news. */
function isCrowdedOut({ db, squad }: View, { text, urgent, essential }: NewNotice): boolean {
  if (urgent || essential) return false
  const sql = 'SELECT 1 FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent = 0 LIMIT 1 OFFSET ?'
  return db.get(sql, squad.id, (text === undefined ? MOST_RESULTS_WAITING : MOST_NEWS_WAITING) - 1) !== undefined
}

/** The orchestrator is not told what it did itself. Returns the notice's id. */
export function notify(tx: Tx, notice: NewNotice): number | undefined {
  if (tx.squad.orchestrator_session === null || tx.caller.kind === 'orchestrator' || isCrowdedOut(tx, notice))
    return undefined
  return tx.db.insert('notices', {
    squad_id: tx.squad.id,
    urgent: notice.urgent ? 1 : 0,
    essential: notice.essential ? 1 : 0,
    task_id: notice.taskId ?? null,
    ask_id: notice.askId ?? null,
    text: notice.text ?? null,
  })
}

export function notifyResult(tx: Tx, task: Task): void {
  if (tx.caller.kind === 'orchestrator') return
  setUnread(tx, task.id, 1)
  notify(tx, { taskId: task.id })
}

export function setUnread({ db, squad }: Tx, taskId: number, unread: 0 | 1): void {
  db.update('tasks', { squad_id: squad.id, id: taskId }, { unread })
}

/** Whether notices wait that no message carries yet. */
export function hasNotices({ db, squad }: View, { urgent = false } = {}): boolean {
  return (
    db.get(
      'SELECT 1 FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent >= ?',
      squad.id,
      Number(urgent),
    ) !== undefined
  )
}
