import { z } from 'zod'
import { parkTask } from '../board/actions.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { defineCommand } from '../engine/define.ts'
import { stepsOf, type Steps } from '../engine/steps.ts'
import type { Tx } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { getWorker, openWorkers, updateWorker } from '../roster/workers.ts'
import type { Worker } from '../store/rows.ts'
import { activeAttempt, attemptOfWorker, holdTask, stopSession } from './attempts.ts'

const Target = z.strictObject({ name: input.name.optional(), id: input.taskRef.optional() })
type Target = z.output<typeof Target>

function targetWorker(tx: Tx, { name, id }: Target): Worker {
  if (name !== undefined) return getWorker(tx, name)
  if (id === undefined)
    throw new SquadError(
      'invalid_input',
      'Say what to stop: a worker\'s "name" or a task\'s "id". To pause everything, pass the scope "squad".',
    )
  const attempt = activeAttempt(tx, getTask(tx, id).id)
  if (!attempt) throw new SquadError('conflict', `Nobody is working on task ${JSON.stringify(id)}.`)
  return getWorker(tx, attempt.worker)
}

/** Stops the worker's turn and keeps its attempt, which continues when the gates allow. */
export function suspendWorker(tx: Tx, worker: Worker): void {
  const attempt = attemptOfWorker(tx, worker.name)
  if (!attempt) return
  holdTask(tx, getTask(tx, attempt.task_id))
  if (attempt.prompt_id !== null) stopSession(tx, worker.session_id)
}

const pauser = (tx: Tx, earlier: string | null) => (earlier === 'person' ? earlier : tx.actor)

const SCOPES = {
  turn(tx, target) {
    const worker = targetWorker(tx, target)
    stopSession(tx, worker.session_id)
    record(tx, 'worker.interrupted', { worker: worker.name })
    return `Cut ${worker.name}'s turn short. It goes on with its task, if it has one.`
  },
  task(tx, target) {
    const id = target.id ?? attemptOfWorker(tx, targetWorker(tx, target).name)?.task_id
    if (id === undefined)
      throw new SquadError(
        'conflict',
        `${target.name} is not on a task. To keep it from starting one, pass the scope "worker".`,
      )
    const task = getTask(tx, id)
    if (isFinished(task)) throw new SquadError('conflict', `Task #${task.id} is already ${task.status}.`)
    parkTask(tx, task, { code: 'stopped', by: tx.actor })
    return `Stopped #${task.id}. It stays in the backlog until it is reopened.`
  },
  worker(tx, target) {
    const worker = targetWorker(tx, target)
    updateWorker(tx, worker, 'paused', { paused_by: pauser(tx, worker.paused_by) })
    suspendWorker(tx, worker)
    return `Paused ${worker.name}. It keeps its tasks until it is resumed.`
  },
  *squad(tx, target) {
    if (target.name !== undefined || target.id !== undefined)
      throw new SquadError('invalid_input', 'The scope "squad" pauses every worker, so it takes no name or id.')
    updateSquad(tx, { paused_by: pauser(tx, tx.squad.paused_by) })
    record(tx, 'squad.paused')
    for (const worker of openWorkers(tx)) yield suspendWorker(tx, worker)
    return 'Paused the squad. Nothing runs, and the orchestrator is not woken, until it is resumed.'
  },
} satisfies Record<string, (tx: Tx, target: Target) => string | Steps<string>>

export const stop = defineCommand({
  name: 'stop',
  description:
    'Stop work, by worker name or task id. task (default) parks the task; turn only cuts the current turn short; worker or squad pauses it until squad_resume.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({ scope: z.enum(['turn', 'task', 'worker', 'squad']).optional(), ...Target.shape }),
  *run(tx, { scope = 'task', ...target }) {
    return { message: yield* stepsOf(() => SCOPES[scope](tx, target)) }
  },
  render: ({ message }) => message,
})

export const resume = defineCommand({
  name: 'resume',
  description: 'Resume a paused worker, or with no name the squad.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({ name: input.name.optional() }),
  run(tx, { name }) {
    const worker = name === undefined ? undefined : getWorker(tx, name)
    const { paused_by } = worker ?? tx.squad
    const subject = worker?.name ?? 'The squad'
    if (paused_by === null)
      return {
        message: `${subject} was not paused.${tx.caller.kind === 'person' ? '' : ' To resume a stopped task, reopen it with squad_task_update.'}`,
      }
    if (paused_by === 'person' && tx.caller.kind !== 'person') {
      throw new SquadError(
        'forbidden',
        `${subject} was paused by the person, and only they can resume it, in the Squad panel.`,
      )
    }
    if (worker) updateWorker(tx, worker, 'resumed', { paused_by: null })
    else {
      updateSquad(tx, { paused_by: null })
      record(tx, 'squad.resumed')
    }
    return { message: `${subject} has resumed.` }
  },
  render: ({ message }) => message,
})
