import { draftFromText } from '../board/assign.ts'
import { createTask } from '../board/create.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { ScheduleKind } from '../contract/schedules.ts'
import { attemptOfWorker } from '../dispatch/attempts.ts'
import type { Tx, View } from '../engine/types.ts'
import { beat } from './heartbeat.ts'
import { steerWorker, wakeOrchestrator } from './messages.ts'
import { release } from './release.ts'
import {
  addRun,
  arm,
  didSomething,
  endSchedule,
  findSchedules,
  recordSchedule,
  saveSchedule,
  timingOf,
  upcomingOf,
  type RunResult,
  type Schedule,
} from './schedules.ts'
import { tallyRun } from './tally.ts'

/** The rest wait for the next tick, so that many falling due together can't stall DSH. */
const RUNS_A_TICK = 10

const RUNNERS: Record<ScheduleKind, (tx: Tx, schedule: Schedule) => RunResult> = {
  heartbeat: beat,
  release,
  task: addScheduledTask,
  check_in(tx, schedule) {
    const text = String(schedule.text)
    if (schedule.worker === null) return wakeOrchestrator(tx, schedule, text)
    const attempt = attemptOfWorker(tx, schedule.worker)
    return attempt && !isLastTaskOpen(tx, schedule)
      ? steerWorker(tx, schedule, attempt, text)
      : addScheduledTask(tx, schedule)
  },
}

function isLastTaskOpen(view: View, { task_id }: Schedule): boolean {
  return task_id !== null && !isFinished(getTask(view, task_id))
}

function addScheduledTask(tx: Tx, schedule: Schedule): RunResult {
  if (isLastTaskOpen(tx, schedule)) return { outcome: 'busy', task: Number(schedule.task_id) }
  const draft = {
    ...draftFromText(String(schedule.text)),
    assignee: schedule.worker ?? undefined,
    project: schedule.project ?? undefined,
  }
  try {
    // A refusal of one task comes before any write.
    const task = createTask(tx, draft)
    // The worker is told whose words these are, though the event shows that Squad made the task.
    tx.db.update('tasks', { squad_id: tx.squad.id, id: task.id }, { created_by: schedule.created_by })
    saveSchedule(tx, schedule, { task_id: task.id })
    return { outcome: 'created', task: task.id }
  } catch (error) {
    if (error instanceof SquadError) return { outcome: 'failed', error: error.message }
    throw error
  }
}

export function runSchedule(tx: Tx, schedule: Schedule, late = false): RunResult {
  const result = RUNNERS[schedule.kind](tx, schedule)
  addRun(tx, schedule, result, late)
  if (didSomething(result)) {
    saveSchedule(tx, schedule, { runs: schedule.runs + 1 })
    tallyRun(tx, schedule)
  }
  // Quiet beats would fill the event log.
  if (result.outcome === 'quiet') tx.core.announce({ type: 'stale', squad: tx.squad.name })
  else recordSchedule(tx, schedule, didSomething(result) ? 'ran' : 'skipped')
  if (timingOf(schedule).type === 'at') endSchedule(tx, schedule, 'ran')
  if (schedule.runs >= (schedule.max_runs ?? Infinity)) endSchedule(tx, schedule, 'max_runs')
  return result
}

/** Runs what is due, once however many runs were missed. A paused squad misses them all. */
export function runDue(tx: Tx): void {
  const workerIsGone = `state IN ('active', 'paused') AND worker IS NOT NULL AND NOT EXISTS
    (SELECT 1 FROM workers WHERE squad_id = schedules.squad_id AND name = schedules.worker AND closed_at IS NULL)`
  for (const schedule of findSchedules(tx, workerIsGone)) endSchedule(tx, schedule, 'worker_closed')
  if (tx.squad.paused_by) return
  const due = findSchedules(tx, "state = 'active' AND next_at <= ? ORDER BY next_at LIMIT ?", tx.now, RUNS_A_TICK)
  for (const schedule of due) {
    const [dueAt, following = Infinity] = upcomingOf(schedule)
    runSchedule(tx, schedule, following <= tx.now)
    if (schedule.state !== 'active') continue
    // A beat that came late moves the later ones, so that no two are closer than the interval.
    arm(tx, schedule, schedule.kind === 'heartbeat' ? tx.now : dueAt)
    if (upcomingOf(schedule).length === 0) endSchedule(tx, schedule, 'ran')
  }
}

export function endHeartbeats(tx: Tx): void {
  if (tx.squad.objective !== null) return
  for (const schedule of findSchedules(tx, "kind = 'heartbeat' AND state != 'ended'"))
    endSchedule(tx, schedule, 'objective_closed')
}

/**
 * Work that was put off, and what the orchestrator chose to wait for. A heartbeat may never wake it, and neither may a
 * schedule that is skipped for as long as its last task can't start.
 */
export function isWakeScheduled(view: View): boolean {
  const where = `state = 'active' AND (kind = 'release' OR (kind != 'heartbeat' AND created_by = 'orchestrator' AND NOT EXISTS
    (SELECT 1 FROM tasks WHERE squad_id = schedules.squad_id AND id = schedules.task_id AND status IN ('backlog', 'todo'))
    )) LIMIT 1`
  return findSchedules(view, where).length > 0
}
