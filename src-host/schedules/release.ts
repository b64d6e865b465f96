import { parkTask, requeueTask } from '../board/actions.ts'
import { getTask, updateTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { TaskRef } from '../contract/inputs.ts'
import type { WaitReason } from '../contract/task.ts'
import { activeAttempt } from '../dispatch/attempts.ts'
import type { Tx } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { endSchedule, findSchedules, upcomingOf, type RunResult, type Schedule } from './schedules.ts'

// A deferred task waits in the backlog, under one schedule that releases it.

export function deferTask(tx: Tx, ref: TaskRef): Task {
  const task = getTask(tx, ref)
  const attempt = activeAttempt(tx, task.id)
  if ((task.status !== 'backlog' && task.status !== 'todo') || attempt) {
    const advice = attempt ? 'Stop it first' : 'Create a task with the status "backlog" instead'
    throw new SquadError(
      'conflict',
      `Task #${task.id} is ${task.status === 'todo' ? 'under way' : task.status}, so it can't be deferred. ${advice}.`,
    )
  }
  parkTask(tx, task)
  return task
}

/** Puts the release time on the card, or takes it off once the schedule is no longer active. */
export function showRelease(tx: Tx, schedule: Schedule): void {
  if (schedule.kind !== 'release' || schedule.state === 'ended') return
  const [at] = upcomingOf(schedule)
  const hold = at === undefined ? null : JSON.stringify({ code: 'scheduled', at } satisfies WaitReason)
  updateTask(tx, getTask(tx, Number(schedule.task_id)), 'deferred', { hold })
}

export function release(tx: Tx, schedule: Schedule): RunResult {
  const task = getTask(tx, Number(schedule.task_id))
  endSchedule(tx, schedule, 'ran')
  requeueTask(tx, task)
  return { outcome: 'released', task: task.id }
}

/** Whoever starts, parks or cancels a deferred task has overruled its schedule. */
export function dropRelease(tx: Tx, task: Task): void {
  const where = "kind = 'release' AND state != 'ended' AND task_id = ?"
  for (const schedule of findSchedules(tx, where, task.id)) endSchedule(tx, schedule, 'task_moved')
}
