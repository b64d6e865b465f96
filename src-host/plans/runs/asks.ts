import { openAsk, withdrawAsks } from '../../asks/asks.ts'
import { cancelTask, parkTask } from '../../board/actions.ts'
import { getTask, textsOf, updateTask } from '../../board/tasks.ts'
import { suspendWorker } from '../../dispatch/stop.ts'
import { clip, lines, paragraphs } from '../../engine/text.ts'
import type { AskKind, Tx } from '../../engine/types.ts'
import { notify } from '../../orchestrator/notices.ts'
import { getWorker } from '../../roster/workers.ts'
import type { Ask, Task } from '../../store/rows.ts'
import { getRun, IS_READY, planOf, tasksOf, updateItem, updateRun, type Run } from './store.ts'

const taskIn = (tx: Tx, ask: Ask) => getTask(tx, Number(ask.task_id))
const runIn = (tx: Tx, ask: Ask) => getRun(tx, Number(ask.subject))

export const approvalPoint: AskKind = {
  kind: 'plan_approval',
  freeText: false,
  answered(tx, ask, answer) {
    const task = taskIn(tx, ask)
    if (answer !== 'approve') return cancelTask(tx, task)
    updateItem(tx, task.id, { approved: 1 })
    updateTask(tx, task, 'approved')
  },
  dismissed: (tx, ask) => parkTask(tx, taskIn(tx, ask), { code: 'dismissed' }),
}

/** An approval point is asked about for just as long as its task is otherwise ready. */
export function askApprovals(tx: Tx, run: Run): void {
  const awaited = 'i.needs_approval > i.approved'
  const isAsked = `EXISTS (SELECT 1 FROM asks INDEXED BY asks_by_task
    WHERE squad_id = t.squad_id AND task_id = t.id AND kind = 'plan_approval' AND state = 'open')`
  for (const task of tasksOf(tx, run, `${awaited} AND (${IS_READY}) != ${isAsked}`)) {
    if (task.status === 'todo' && task.unmet === 0) askApproval(tx, task)
    else withdrawAsks(tx, approvalPoint, String(task.id))
  }
}

function askApproval(tx: Tx, task: Task): void {
  openAsk(tx, approvalPoint, {
    subject: String(task.id),
    task,
    question: `#${task.id} has reached its approval point. May it start?`,
    options: ['approve', 'cancel'],
    detail: clip(textsOf(tx, task.id).description, 4_000),
  })
}

const endRun = (tx: Tx, ask: Ask) => cancelTask(tx, taskIn(tx, ask))

export const timeOut: AskKind = {
  kind: 'plan_timeout',
  freeText: false,
  answered: (tx, ask, answer) => (answer === 'extend' ? extend(tx, runIn(tx, ask)) : endRun(tx, ask)),
}

export function extend(tx: Tx, run: Run): void {
  withdrawAsks(tx, timeOut, String(run.id))
  updateRun(tx, run, 'extended', { timed_out: 0, deadline: run.timeout_ms && tx.now + run.timeout_ms })
}

export function stopIfLate(tx: Tx, run: Run): void {
  if (run.timed_out || run.deadline === null || tx.now < run.deadline) return
  updateRun(tx, run, 'timed_out', { timed_out: 1 })
  for (const task of tasksOf(tx, run, "t.status = 'running'")) suspendWorker(tx, getWorker(tx, String(task.assignee)))
  const minutes = Number(run.timeout_ms) / 60_000
  openAsk(tx, timeOut, {
    subject: String(run.id),
    task: getTask(tx, run.task_id),
    question: `The run has used its ${minutes} minutes and has stopped, with its work kept. Give it as long again, or cancel it?`,
    options: ['extend', 'cancel'],
    params: { minutes },
  })
}

export const signOff: AskKind = {
  kind: 'plan_criteria',
  freeText: true,
  answered(tx, ask, answer) {
    const run = runIn(tx, ask)
    updateRun(tx, run, 'judged', { criteria_met: answer === 'met' ? 1 : 0 })
    if (answer === 'met') return
    const text = `The person says that plan ${run.plan_id} has not met its success criteria. Propose what to do about it.`
    notify(tx, { urgent: true, text: paragraphs(text, answer !== 'not_met' && answer) })
  },
}

/** Success criteria are words, so only the person can say whether they are met. */
export function askSignOff(tx: Tx, run: Run): void {
  const { criteria } = planOf(tx, run)
  if (criteria.length === 0) return
  openAsk(tx, signOff, {
    subject: String(run.id),
    task: getTask(tx, run.task_id),
    question: "The plan's tasks are over. Has it met its success criteria?",
    options: ['met', 'not_met'],
    detail: lines(...criteria.map((criterion) => `- ${criterion}`)),
  })
}
