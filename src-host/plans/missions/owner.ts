import { requeueTask } from '../../board/actions.ts'
import { isFinished } from '../../board/tasks.ts'
import { SquadError } from '../../contract/errors.ts'
import type { MissionState } from '../../contract/plans.ts'
import type { TaskStatus } from '../../contract/task.ts'
import { DELEGATION, isAmong } from '../../contract/tool-policy.ts'
import { activeAttempt, stopAttempt } from '../../dispatch/attempts.ts'
import type { Limits } from '../../dsh/host.ts'
import { clip, fitting, lines, listed, paragraphs } from '../../engine/text.ts'
import type { Member, Submission, Tx, View } from '../../engine/types.ts'
import { setUnread } from '../../orchestrator/notices.ts'
import { refreshRole } from '../../roster/sessions.ts'
import { findWorker } from '../../roster/workers.ts'
import type { Task, Worker } from '../../store/rows.ts'
import { OWNER_HELP } from '../drafts/help.ts'
import { isApproved, missionOf, type PlanRow } from '../drafts/store.ts'
import { getRun, hasTasks, IS_OPEN, itemsOf, runUnder, staffOf, tasksOf, type Item, type Run } from '../runs/store.ts'

// A mission is one task that its owner works on twice: to plan it, and to verify and report it. In between it waits
// for its items like any task for its prerequisites, and so holds no slot, worker or scope.

export function unverifiedItems(view: View, run: Run): Item[] {
  return itemsOf(view, run, "t.status = 'done' AND i.role IS NOT NULL AND i.verified = 0")
}

export function listItems(items: Item[]): string {
  const names = items.map(({ key, task_id }) => key ?? `#${task_id}`)
  return listed(names, 30)
}

export function missionState(view: View, row: PlanRow): MissionState {
  const run = runUnder(view, Number(row.mission_task))
  if (row.task_count === 0) return 'needs_plan'
  if (!run || !isApproved(view, row)) return 'needs_authorisation'
  return hasTasks(view, run, IS_OPEN) ? 'running' : 'verifying'
}

export function runOfHelper(view: View, worker: Worker | undefined): Run | undefined {
  const staff = worker && staffOf(view, worker)
  const run = staff && getRun(view, staff.run_id)
  return run?.is_mission ? run : undefined
}

export function holdsMission(view: View, worker: Worker): boolean {
  const sql = `SELECT 1 FROM plans p INDEXED BY missions CROSS JOIN tasks t ON t.squad_id = p.squad_id AND t.id = p.mission_task
    WHERE p.squad_id = ? AND p.mission_task IS NOT NULL AND t.assignee = ? AND ${IS_OPEN}`
  return view.db.get(sql, view.squad.id, worker.name) !== undefined && !runOfHelper(view, worker)
}

/** Gives the owner its tool as a mission starts, and takes it away at the end. */
export function followMission(tx: Tx, task: Task, previous: TaskStatus): void {
  const isTurningPoint = (task.status === 'running' && previous === 'todo') || isFinished(task)
  const owner = isTurningPoint && task.assignee !== null && missionOf(tx, task.id) && findWorker(tx, task.assignee)
  if (owner) refreshRole(tx, owner.session_id)
}

/** Helpers keep the limits of any worker, less the tools that delegate. */
export function helperLimits(view: View, member: Member, depth: number): Limits | undefined {
  if (!runOfHelper(view, member.worker)) return undefined
  const usual = view.core
    .parts('limits')
    .map((limitsOf) => limitsOf !== helperLimits && limitsOf(view, member, depth))
    .find((limits) => limits !== false && limits !== undefined)
  return { ...usual, keeps: (tool) => !isAmong(DELEGATION, tool) && (usual?.keeps(tool) ?? true) }
}

export function missionPrompt(view: View, task: Task): string | undefined {
  const row = missionOf(view, task.id)
  if (!row) return undefined
  const run = runUnder(view, task.id)
  if (!run) {
    return paragraphs(
      `This is a mission: you break it down and answer for all of it. Look at what you need, but change nothing yet. Then save a plan with squad_plan, and authorise it.${row.task_count > 0 ? ` Revision ${row.revision} is already saved.` : ''} The actions:`,
      OWNER_HELP,
    )
  }
  const unverified = unverifiedItems(view, run).map(({ key, task_id }) => `${key ?? task_id} (#${task_id})`)
  const undone = tasksOf(view, run, "t.status != 'done'").map(({ id, title }) => `#${id} ${clip(title, 60)}`)
  return lines(
    "The tasks of your mission's plan are over.",
    undone.length > 0 && `Not done: ${listed(undone)}.`,
    unverified.length > 0 &&
      `Check the helpers' work itself, not only their reports: ${fitting(unverified, 8_000).join(', ')}. Then call squad_plan with the action "verify", "accept": [keys] and, for any that must be done again, "reject": {key: "what must change"}.`,
    'If more work is needed, draft and authorise a new revision. Otherwise report on the whole mission.',
  )
}

export function refuseEarlyReport(view: View, task: Task): void {
  if (!missionOf(view, task.id)) return
  const run = runUnder(view, task.id)
  if (!run)
    throw new SquadError('conflict', 'This mission needs a plan first. Call squad_plan: "draft", then "authorise".')
  const left = listItems(unverifiedItems(view, run))
  if (left) throw new SquadError('conflict', `Check ${left} first, and judge each with squad_plan's action "verify".`)
}

/** Takes over the owner's report for as long as there is more to do or to verify. */
export function awaitItems(tx: Tx, task: Task, { report }: Submission): boolean {
  const run = report && runUnder(tx, task.id)
  if (!run?.is_mission) return false
  const isOver = task.unmet === 0 && !hasTasks(tx, run, IS_OPEN) && unverifiedItems(tx, run).length === 0
  if (isOver) return false
  const attempt = activeAttempt(tx, task.id)
  if (attempt) stopAttempt(tx, attempt, 'done')
  requeueTask(tx, task)
  return true
}

/** The owner answers for the items, so the orchestrator hears only of the mission. */
export function keepResultsFromOrchestrator(tx: Tx, run: Run): void {
  for (const { id } of tasksOf(tx, run, 't.unread = 1')) withholdResult(tx, id)
}

export function withholdResult(tx: Tx, taskId: number): void {
  setUnread(tx, taskId, 0)
  const sql = 'DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent = 0 AND task_id = ?'
  tx.db.run(sql, tx.squad.id, taskId)
}
