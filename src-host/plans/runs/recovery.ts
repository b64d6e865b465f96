import { z } from 'zod'
import { amendTask, cancelTask, parkTask, requeueTask } from '../../board/actions.ts'
import { downstreamOf, prerequisiteIds } from '../../board/dependencies.ts'
import { getTask, isFinished } from '../../board/tasks.ts'
import { SquadError } from '../../contract/errors.ts'
import * as input from '../../contract/inputs.ts'
import { LIMITS } from '../../contract/limits.ts'
import { RUN_RECOVERIES, TASK_RECOVERIES, type Recovery, type RecoveryEffect } from '../../contract/plans.ts'
import { activeAttempt } from '../../dispatch/attempts.ts'
import { defineCommand, defineQuery } from '../../engine/define.ts'
import type { View } from '../../engine/types.ts'
import type { Task } from '../../store/rows.ts'
import { extend } from './asks.ts'
import { refuseSecondRun } from './gates.ts'
import { getRun, tasksOf, type Run } from './store.ts'

const Request = z.strictObject({
  run: input.numericId,
  action: z.enum([...TASK_RECOVERIES, ...RUN_RECOVERIES]),
  task: input.numericId.optional().describe(`For ${TASK_RECOVERIES.join(', ')}`),
})
type Request = z.output<typeof Request>

type Change = RecoveryEffect['change']

const changing = (change: Change, tasks: readonly Task[]): RecoveryEffect[] =>
  tasks.map(({ id, title }) => ({ task: id, title, change }))

const isUnderWay = (view: View, task: Task) => task.status === 'review' || activeAttempt(view, task.id) !== undefined
const isLeft = (task: Task) => !isFinished(task) || task.status === 'failed'

/** Undefined for an action on one task. */
function runEffects(view: View, run: Run, action: Recovery): RecoveryEffect[] | undefined {
  const card = getTask(view, run.task_id)
  const tasks = tasksOf(view, run)
  const those = (change: Change, test: (task: Task) => boolean) => changing(change, tasks.filter(test))
  switch (action) {
    case 'cancel_pending':
      return those('cancel', (task) => !isFinished(task) && !isUnderWay(view, task))
    case 'stop_running':
      return those('stop', (task) => activeAttempt(view, task.id) !== undefined)
    case 'resume':
      return [
        ...changing('extend', run.timed_out ? [card] : []),
        ...those('redo', ({ status }) => status === 'backlog'),
      ]
    case 'cancel_run':
      return changing('cancel', [card, ...tasks].filter(isLeft))
    default:
      return undefined
  }
}

/** Everything in the run that builds on the task, directly or not. */
function builtOn(view: View, run: Run, task: Task): Task[] {
  const links = tasksOf(view, run).flatMap((next) => prerequisiteIds(view, next.id).map((id) => ({ id, next })))
  const byPrerequisite = Map.groupBy(links, ({ id }) => id)
  const found = new Map([[task.id, task]])
  for (const id of found.keys()) for (const { next } of byPrerequisite.get(id) ?? []) found.set(next.id, next)
  return [...found.values()].slice(1)
}

function waitingFor(view: View, task: Task): RecoveryEffect[] {
  const waiting = downstreamOf(view, task.id, LIMITS.tasksPerCall).map((id) => getTask(view, id))
  return changing('wait', waiting)
}

function effectsOf(view: View, { run: runId, action, task: taskId }: Request): RecoveryEffect[] {
  const run = getRun(view, runId)
  const whole = runEffects(view, run, action)
  if (whole) return whole
  const task = tasksOf(view, run).find(({ id }) => id === taskId)
  if (!task) throw new SquadError('not_found', `"${action}" needs a "task": the id of one of the run's tasks.`)
  if (action === 'stop') return isFinished(task) ? [] : [...changing('stop', [task]), ...waitingFor(view, task)]
  if (action === 'cancel') return isLeft(task) ? [...changing('cancel', [task]), ...waitingFor(view, task)] : []
  refuseSecondRun(view, run, task)
  if (action === 'retry') return [...changing('redo', [task]), ...waitingFor(view, task)]
  const behind = builtOn(view, run, task)
  const hasBegun = (next: Task) => next.status === 'done' || next.status === 'failed' || isUnderWay(view, next)
  const unbegun = behind.filter((next) => !hasBegun(next) && !isFinished(next))
  return [...changing('redo', [task, ...behind.filter(hasBegun)]), ...changing('wait', unbegun)]
}

export const recoveryQuery = defineQuery({
  path: 'runs/:run/recovery',
  description: 'What `plan_recover` would do: `{effects: [{task, title, change}]}`.',
  input: Request,
  run: (view, request) => ({ effects: effectsOf(view, request) }),
})

export const planRecover = defineCommand({
  name: 'plan_recover',
  description:
    'Stop, retry or cancel a task of a run, or rework it and all that built on it; or cancel what has not started, stop what is running, resume, or cancel the run. `confirmed` lists the tasks that the preview showed, and no other is changed.',
  callers: ['person'],
  input: Request.extend({
    confirmed: input.listOf(z.number().int(), LIMITS.tasksPerCall * 2),
    note: input.requiredText.optional().describe('For the task that is retried or reworked'),
  }),
  run(tx, { confirmed, note, ...request }) {
    const effects = effectsOf(tx, request).filter(({ change }) => change !== 'wait')
    const unseen = effects.find(({ task }) => !confirmed.includes(task))
    if (unseen)
      throw new SquadError('conflict', `That would now affect #${unseen.task} too. Look at the preview again.`)
    for (const { task: id, change } of effects.toReversed()) {
      const task = getTask(tx, id)
      if (change === 'extend') extend(tx, getRun(tx, request.run))
      else if (change === 'stop') parkTask(tx, task, { code: 'stopped', by: tx.actor })
      else (change === 'cancel' ? cancelTask : requeueTask)(tx, task)
    }
    if (note && request.task !== undefined) amendTask(tx, getTask(tx, request.task), note)
    return { effects }
  },
})
