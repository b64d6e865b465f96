import { asksAbout } from '../asks/asks.ts'
import { unmetOf } from '../board/dependencies.ts'
import type { WaitReason } from '../contract/task.ts'
import { isSameName } from '../engine/text.ts'
import type { Task, Worker } from '../store/rows.ts'
import type { Floor } from './floor.ts'

const UNMET_NAMED = 8

/** Whether the worker takes the task when nobody is named for it. */
export function isEligible(task: Pick<Task, 'project' | 'persona'>, worker: Worker): boolean {
  if (worker.project !== task.project) return false
  return task.persona === null ? worker.access === 'write' : isSameName(task.persona, worker.role)
}

/** Derived at each read from the gates that dispatch uses, so that it can't go out of date. */
export function waitReason(floor: Floor, task: Task): WaitReason | null {
  if (task.hold !== null) return JSON.parse(task.hold) as WaitReason
  switch (task.status) {
    case 'backlog':
      return { code: 'parked' }
    case 'todo':
      return whyNotStarted(floor, task) ?? { code: 'no_free_worker' }
    case 'running':
      return whyQuiet(floor, task)
    case 'waiting':
    case 'review': {
      const [ask] = asksAbout(floor.view, task.id)
      return ask ? { code: 'ask', ask: ask.id, kind: ask.kind, to: ask.audience, since: ask.created_at } : null
    }
    default:
      return null
  }
}

function whyQuiet(floor: Floor, task: Task): WaitReason | null {
  const { host } = floor.view
  const attempt = floor.workOn(task)?.attempt
  if (!attempt || host.isBusy(attempt.session_id)) return null
  if (host.children(attempt.session_id).length > 0) return { code: 'children', worker: attempt.worker }
  return host.isPersonDriven(attempt.session_id) ? { code: 'worker_in_chat', worker: attempt.worker } : null
}

function whyNotStarted(floor: Floor, task: Task): WaitReason | undefined {
  const attempt = floor.workOn(task)?.attempt
  if (attempt?.outcome) return { code: 'handover', worker: attempt.worker }
  const isHeld = attempt !== undefined
  const unmet = task.unmet > 0 && !isHeld && whyUnmet(floor, task)
  if (unmet) return unmet
  const assignee = floor.worker(task.assignee)
  if (assignee) {
    const other = floor.workOf(assignee)
    const reason = floor.reason(task, assignee)
    const isPaused = reason?.code === 'squad_paused' || reason?.code === 'worker_paused'
    if (reason && (isPaused || isHeld || other?.attempt.outcome !== null)) return reason
    return { code: 'queued', worker: assignee.name, behind: other?.task.id ?? null }
  }
  for (const explain of floor.view.core.parts('staffingReasons')) {
    const reason = explain(floor, task)
    if (reason) return reason
  }
  const eligible = floor.workers.filter((worker) => isEligible(task, worker))
  if (eligible.length === 0) return { code: 'no_worker', project: task.project, persona: task.persona }
  if (floor.view.squad.paused_by) return { code: 'squad_paused' }
  const free = eligible.find((worker) => !floor.workOf(worker))
  return free && floor.reason(task, free)
}

/** Undefined for a task that a recount has yet to reach. */
function whyUnmet({ view }: Floor, task: Task): WaitReason | undefined {
  const unmet = unmetOf(view, task.id, UNMET_NAMED)
  const [first] = unmet
  if (first?.status === 'failed' || first?.status === 'cancelled')
    return { code: 'prerequisite_ended', task: first.id, status: first.status }
  return first && { code: 'dependencies', tasks: unmet.map(({ id }) => id), count: task.unmet }
}
