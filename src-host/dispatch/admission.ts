import { getTask, isRunning } from '../board/tasks.ts'
import type { Admission, Step } from '../dsh/host.ts'
import type { Core, Member, View } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'
import { attemptOfWorker, holdTask } from './attempts.ts'

/** Decides whether a member, or a subagent of it, may make its next model request. */
export function admit(core: Core, member: Member, step: Step): Admission {
  if (step.stepsSincePerson === 0 && !step.fromSubagent) return 'allow'
  const { worker, squadId } = member
  if (worker && step.stepsSincePerson === undefined) {
    const admission = admitToAttempt(core.view(squadId), worker, step)
    if (admission !== 'allow') return admission
  }
  if (core.parts('stepGates').every((allows) => allows(core, member, step))) return 'allow'
  const attempt = worker && attemptOfWorker(core.view(squadId), worker.name)
  if (attempt) core.transactUnsettled(squadId, (tx) => holdTask(tx, getTask(tx, attempt.task_id)))
  return 'hold'
}

/** Unless the person is talking to it, a worker makes requests only for a task that is running. */
function admitToAttempt(view: View, worker: Worker, step: Step): Admission {
  const attempt = attemptOfWorker(view, worker.name)
  if (attempt?.session_id !== worker.session_id) return 'drop'
  if (step.fromSubagent) return attempt.prompt_id === null ? 'drop' : 'allow'
  if (!step.fromSquad && (attempt.prompt_id === null || attempt.report_state === 'saved')) return 'drop'
  return isRunning(view, attempt.task_id) ? 'allow' : 'hold'
}
