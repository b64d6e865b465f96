import type { Card, StatusCounts, WaitReason, WaitReasons } from '../contract/task.ts'
import { Floor } from '../dispatch/floor.ts'
import { isEligible, waitReason } from '../dispatch/wait-reason.ts'
import { clip, fitting, lines, listed, taskList, who } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { findProject } from '../roster/projects.ts'
import type { Task } from '../store/rows.ts'
import { cardOf, toCards } from './cards.ts'
import { waitingFor } from './dependencies.ts'
import { getTask, scopesOf } from './tasks.ts'

// The board in words, for a model.

const REASONS: { [Code in keyof WaitReasons]?: (reason: WaitReasons[Code]) => string } = {
  parked: () => 'starts only if reopened',
  stopped: ({ by }) => `stopped by ${who(by)}${by === 'person' ? '; leave it unless they say otherwise' : ''}`,
  dismissed: () => 'the person dismissed its question; leave it unless they say otherwise',
  scheduled: () => 'a schedule will start it',
  claimed: () => 'claimed by the orchestrator, who must complete it',
  dependencies: ({ tasks, count }) => `waits for ${taskList(tasks, count)}`,
  prerequisite_ended: ({ task, status }) => `can't start, because #${task} is ${status}`,
  no_worker: ({ project, persona }) =>
    `no ${persona ? `worker with the persona "${persona}"` : 'writer'} in ${project} can take it; spawn or assign one`,
  no_free_worker: () => 'waits for a free worker',
  queued: ({ behind }) => (behind ? `queued behind #${behind}` : 'queued'),
  worker_starting: () => 'its worker is starting',
  worker_paused: ({ worker }) => `${worker} is paused`,
  worker_unavailable: ({ worker }) => `${worker} can't be opened; the person has been asked`,
  project_consent: () => 'waits for the person to allow its folder',
  worker_in_chat: ({ worker }) => `the person is talking to ${worker}`,
  handover: ({ worker }) => `waits for ${worker} to stop`,
  write_scope: ({ task }) => `waits for #${task}, which writes to the same files`,
  concurrency: ({ limit }) => `waits for one of ${limit} slots`,
  squad_paused: () => 'the squad is paused',
  ask: ({ ask, to }) => `waits for the ${to} to answer ask ${ask}`,
  children: () => 'waits for its own subagent or job',
  retrying: ({ retry, of }) => `model error; retry ${retry} of ${of}`,
  checking: () => 'its checks are running',
  merging: () => 'accepted, and being merged',
  reviewer: ({ worker, task }) => `${worker} reviews it as #${task}`,
  own_review: ({ worker }) => `${worker} can't be both author and reviewer; assign another worker`,
  review_limit: ({ limit }) => `${limit} tasks wait for the person's review, so nothing new starts`,
  isolating: () => 'its worker is changing folder',
  checks_failed: () => 'its checks failed; fix that and complete it again, or reopen it',
  spend_limit: ({ scope, quantity }) => `the ${scope} limit on ${quantity} is reached; only the person can raise it`,
  looping: () => 'paused for repeating itself; only the person can resume it',
  provider_quota: ({ provider }) => `${provider} is out of quota; it resumes by itself`,
  plan_run: ({ plan }) => `stands for the run of plan ${plan}, and finishes with it`,
  plan_approval: () => 'waits for the person at its approval point',
  plan_slots: ({ limit }) => `waits for one of its plan's ${limit} slots`,
  plan_timeout: () => 'its plan has run out of time; only the person can give it more',
  plan_staffing: () => 'Squad is adding a worker for it',
  plan_worker: ({ worker }) => `${worker} works only for its plan; spawn or assign a worker`,
  failed: ({ error }) => clip(error, 120),
}

function describeReason(reason: WaitReason): string {
  const describe = REASONS[reason.code] as ((reason: WaitReason) => string) | undefined
  return describe?.(reason) ?? reason.code.replaceAll('_', ' ')
}

export function describeCard(card: Card): string {
  const priority = card.priority === 'normal' ? '' : `, ${card.priority} priority`
  const owner = card.assignee ? `, ${card.assignee}` : ''
  const reason = card.wait_reason ? `: ${describeReason(card.wait_reason)}` : ''
  return `#${card.id}${card.key ? ` [${card.key}]` : ''} ${clip(card.title, 80)} (${card.status}${priority}${owner}${reason})`
}

export function describeCounts(counts: StatusCounts): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0)
  return present.map(([status, count]) => `${count} ${status}`).join(', ') || 'no tasks'
}

export function describeUpdated(view: View, taskId: number): string {
  const card = cardOf(view, taskId)
  const stranded = card.status === 'cancelled' ? waitingFor(view, taskId, 100) : []
  return lines(
    `${describeCard(card)}, revision ${card.revision}.`,
    stranded.length > 0 &&
      `${taskList(stranded)} still wait for it and can't start. Edit their blocked_by or cancel them.`,
  )
}

export function describeCreated(view: View, ids: number[]): string {
  const tasks = ids.map((id) => getTask(view, id))
  const labels = tasks.map((task) => `#${task.id} ${task.key ?? JSON.stringify(clip(task.title, 40))}`)
  const shown = fitting(labels, 1_500)
  const floor = new Floor(view)
  const { workers } = floor
  // Asking the gates about a thousand tasks would hold DSH up.
  const hasWorker = (task: Task) => floor.worker(task.assignee) ?? workers.some((worker) => isEligible(task, worker))
  const stuck = tasks.filter((task) => {
    const code = (task.unmet === 0 ? !hasWorker(task) : tasks.length <= 50) && waitReason(floor, task)?.code
    return code === 'no_worker' || code === 'prerequisite_ended'
  })
  const writers = Map.groupBy(
    workers.filter(({ access }) => access === 'write'),
    ({ project }) => project,
  )
  const shared = (project: string) => (writers.get(project)?.length ?? 0) > 1 && !findProject(view, project)?.isolated
  const unscoped = tasks.filter(
    (task) =>
      task.status !== 'backlog' &&
      scopesOf(task).length === 0 &&
      floor.worker(task.assignee)?.access !== 'read-only' &&
      shared(task.project),
  )
  return lines(
    `Created ${listed(shown, shown.length, labels.length)}${shown.length < labels.length ? `, numbered in order up to #${ids.at(-1)}` : ''}.`,
    ...toCards(view, stuck.slice(0, 5)).map(describeCard),
    stuck.length > 5 && `${stuck.length - 5} more can't start either.`,
    unscoped.length > 0 &&
      `Without write_scopes, ${taskList(unscoped.map(({ id }) => id))} will each hold the whole folder, so its other writers wait. Edit in disjoint write_scopes to run them together, or in a git repository call squad_project with isolate true.`,
  )
}
