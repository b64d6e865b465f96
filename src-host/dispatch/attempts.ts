import { withdrawAsksOfAttempt } from '../asks/asks.ts'
import { changeStatus } from '../board/tasks.ts'
import type { AttemptOutcome, AttemptView, Report } from '../contract/task.ts'
import type { Recap } from '../dsh/host.ts'
import { turnToStop } from '../engine/event-loop.ts'
import { clip, lines, listed } from '../engine/text.ts'
import type { Effect, Tx, View } from '../engine/types.ts'
import { enqueue, hasRowIn, record } from '../engine/writes.ts'
import { anyRow, remembered } from '../store/remembered.ts'
import type { Attempt, Flag, Task, Worker } from '../store/rows.ts'

const LIVE = `SELECT id, task_id, project, worker, session_id, prompt_id, started_at, running_since, outcome, reminders,
  errors, interruptions, report_state FROM attempts`

export interface AttemptTexts {
  error: string | null
  last_words: string | null
  /** What the worker had done when it was stopped. */
  progress: string | null
  /** JSON of a Report. */
  report: string | null
}

/** Those being stopped included. */
export function liveAttempts({ db, squad }: View): Attempt[] {
  return db.all(`${LIVE} INDEXED BY one_live_attempt_a_task WHERE squad_id = ? AND ended_at IS NULL`, squad.id)
}

const ACTIVE = 'ended_at IS NULL AND outcome IS NULL'

/** An attempt `is_waiting` if it has no report, and its task is held or an effect is still to come for it. */
export function activeSessions({ db, squad }: View): (Pick<Attempt, 'id' | 'session_id'> & { is_waiting: Flag })[] {
  const sql = `SELECT id, session_id, report_state IS NULL AND (
      EXISTS (SELECT 1 FROM outbox WHERE attempt_id = a.id)
      OR (SELECT status FROM tasks WHERE squad_id = a.squad_id AND id = a.task_id) != 'running'
    ) AS is_waiting FROM attempts a INDEXED BY one_live_attempt_a_task WHERE squad_id = ? AND ${ACTIVE}`
  return db.all(sql, squad.id)
}

// Built once, as every task asks many times, and a fresh text must be hashed to find its statement.
const ACTIVE_BY_TASK = `${LIVE} WHERE squad_id = ? AND task_id = ? AND ${ACTIVE}`
const ACTIVE_BY_WORKER = `${LIVE} WHERE squad_id = ? AND worker = ? AND ${ACTIVE}`
const ACTIVE_BY_ID = `${LIVE} WHERE id = ? AND ${ACTIVE}`

/** The attempt that may still work on the task. */
export function activeAttempt({ db, squad }: View, taskId: number): Attempt | undefined {
  return db.get(ACTIVE_BY_TASK, squad.id, taskId)
}

const findByWorker = remembered(['attempts'], (db, squadId: number, worker: string) =>
  db.get<Attempt>(ACTIVE_BY_WORKER, squadId, worker),
)

export function attemptOfWorker({ db, squad }: View, worker: string): Attempt | undefined {
  const attempt = findByWorker(db, squad.id, worker)
  return attempt && { ...attempt }
}

/** The active attempt whose prompt the worker's session has consumed: the one that its calls belong to. */
export function currentAttempt(view: View, worker: Worker): Attempt | undefined {
  const attempt = attemptOfWorker(view, worker.name)
  return attempt?.prompt_id && attempt.session_id === worker.session_id ? attempt : undefined
}

export function attemptIfActive({ db }: View, id: number | null): Attempt | undefined {
  return db.get(ACTIVE_BY_ID, id)
}

/** Whether a message, a check or any other effect is still to come for the attempt. */
export function hasPendingWork({ db }: View, attempt: Attempt): boolean {
  return db.get('SELECT 1 FROM outbox WHERE attempt_id = ?', attempt.id) !== undefined
}

export function attemptTexts({ db }: View, id: number): AttemptTexts {
  return db.get('SELECT error, last_words, progress, report FROM attempts WHERE id = ?', id) as AttemptTexts
}

export function updateAttempt(tx: Tx, attempt: Attempt, changes: Partial<Attempt & AttemptTexts>): void {
  tx.db.update('attempts', { id: attempt.id }, changes)
  Object.assign(attempt, changes)
}

export function beginAttempt(tx: Tx, task: Task, worker: Worker): Attempt {
  const id = tx.db.insert('attempts', {
    squad_id: tx.squad.id,
    task_id: task.id,
    project: task.project,
    worker: worker.name,
    session_id: worker.session_id,
    started_at: tx.now,
    running_since: tx.now,
  })
  return attemptIfActive(tx, id) as Attempt
}

/** Sends a running task back to the gates. Its attempt lives on, and continues once they let it. */
export function holdTask(tx: Tx, task: Task): void {
  if (task.status === 'running') changeStatus(tx, task, 'held')
}

/** From here on nothing the attempt says counts. It keeps its worker and scopes until the session is at rest. */
export function stopAttempt(tx: Tx, attempt: Attempt, outcome: AttemptOutcome): void {
  const { db, host, core } = tx
  const session = attempt.session_id
  const rows = db.all<{ id: number }>('SELECT id FROM outbox WHERE attempt_id = ?', attempt.id)
  const reachedWorker = attempt.prompt_id !== null || rows.some((row) => core.isDelivering(row))
  db.run('DELETE FROM outbox WHERE attempt_id = ?', attempt.id)
  withdrawAsksOfAttempt(tx, attempt)
  updateAttempt(tx, attempt, { outcome, report_state: null })
  const isAtRest = !host.isBusy(session) && host.children(session).length === 0
  if (!reachedWorker || (outcome === 'done' && isAtRest)) endAttempt(tx, attempt)
  else stopSession(tx, session, attempt)
}

function endAttempt(tx: Tx, attempt: Attempt, recap?: Recap): void {
  const texts = recap && { last_words: clip(recap.lastWords, 4_000) || null, progress: describeRecap(recap) || null }
  tx.db.update('attempts', { id: attempt.id }, { ended_at: tx.now, ...texts })
  record(tx, 'attempt.ended', { ...attempt, attempt_id: attempt.id })
}

function describeRecap({ files, commands }: Recap): string {
  return lines(
    files.length > 0 && `Files it changed: ${listed(files, 40)}`,
    commands.length > 0 &&
      `Its last commands: ${commands
        .slice(-8)
        .map((command) => JSON.stringify(clip(command, 200)))
        .join(', ')}`,
  )
}

const stopLane = (session: string) => `stop:${session}`

/** Ends the session's turn, subagents and jobs, and then `ending`. Nothing is sent to the session meanwhile. */
export function stopSession(tx: Tx, session: string, ending?: Attempt): void {
  enqueue(tx, stopEffect, { session, ending }, { lane: stopLane(session) })
}

const isAnyStopping = anyRow('outbox', `lane GLOB '${stopLane('*')}'`)

export function isStopping(view: View, session: string): boolean {
  return isAnyStopping(view) && hasRowIn(view, stopLane(session))
}

export const stopEffect: Effect<{ session: string; ending?: Attempt }> = {
  kind: 'stop',
  async run({ host }, { payload: { session, ending }, created_at }) {
    // A pause stops every worker, and DSH takes some milliseconds over each.
    await turnToStop()
    await host.stop(session, created_at)
    if (!ending) return
    const recap = ending.prompt_id === null ? undefined : await host.recap(session, ending.prompt_id)
    return (tx) => endAttempt(tx, ending, recap)
  },
  failed: (tx, { payload: { ending } }) => ending && endAttempt(tx, ending),
}

const ATTEMPTS_SHOWN = 50

export function attemptHistory({ db, squad }: View, taskId: number): AttemptView[] {
  const rows = db.all<Omit<AttemptView, 'report'> & { report: string | null }>(
    `SELECT id, worker, session_id, started_at, ended_at, iif(ended_at IS NULL, NULL, outcome) AS outcome, report, error,
     last_words FROM attempts WHERE squad_id = ? AND task_id = ? ORDER BY id DESC LIMIT ?`,
    squad.id,
    taskId,
    ATTEMPTS_SHOWN,
  )
  return rows
    .toReversed()
    .map((row) => ({ ...row, report: row.report === null ? null : (JSON.parse(row.report) as Report) }))
}
