import { answerAsk } from '../../asks/answers.ts'
import { asksAbout, getAsk, openAsks, optionsOf } from '../../asks/asks.ts'
import { passToPerson } from '../../asks/escalation.ts'
import { cancelTask } from '../../board/actions.ts'
import { createTask } from '../../board/create.ts'
import { frontPosition, getTask, isFinished, textsOf, updateTask } from '../../board/tasks.ts'
import { clip, lines, paragraphs, quote } from '../../engine/text.ts'
import type { Tx, View } from '../../engine/types.ts'
import { findWorker } from '../../roster/workers.ts'
import { anyRow } from '../../store/remembered.ts'
import type { Ask, Attempt, Task } from '../../store/rows.ts'
import { setParent } from '../runs/store.ts'
import { runOfHelper, withholdResult } from './owner.ts'

// A worker runs only under a task, so a helper's question reaches the owner as one. Its report is the answer.

const STALL_KINDS = ['report_incomplete', 'silent']
/** Permissions, limits and checks stay with the person. */
const OWNER_KINDS = ['question', ...STALL_KINDS]

interface Question {
  task_id: number
  ask_id: number
  mission_task: number
}

export function isForOwner(view: View, kind: string, attempt: Attempt): boolean {
  return OWNER_KINDS.includes(kind) && runOfHelper(view, findWorker(view, attempt.worker))?.state === 'running'
}

const hasQuestions = anyRow('plan_questions')

export function questionOf(view: View, taskId: number): Question | undefined {
  const sql = 'SELECT * FROM plan_questions WHERE squad_id = ? AND task_id = ?'
  return hasQuestions(view) ? view.db.get(sql, view.squad.id, taskId) : undefined
}

export function passQuestions(tx: Tx): void {
  const sql = 'SELECT * FROM plan_questions INDEXED BY open_questions WHERE squad_id = ? AND is_open = 1'
  const open = tx.db.all<Question>(sql, tx.squad.id)
  for (const question of open) follow(tx, question)
  for (const ask of openAsks(tx, 'owner')) if (!open.some(({ ask_id }) => ask_id === ask.id)) putToOwner(tx, ask)
}

function briefOf(ask: Ask): string {
  const options = optionsOf(ask)
  return paragraphs(
    lines(
      `Your helper ${ask.asker} waits on #${ask.task_id}:`,
      quote(clip(paragraphs(ask.question, ask.detail), 8_000)),
    ),
    options.length > 0 && `Options: ${options.join(' | ')}`,
    'Change no files. Call squad_report with the status "done" and nothing but your answer as the summary. If only the person can answer, report "blocked", and they are asked.',
  )
}

function putToOwner(tx: Tx, ask: Ask): void {
  const run = runOfHelper(tx, findWorker(tx, ask.asker))
  const owner = run && findWorker(tx, getTask(tx, run.task_id).assignee ?? '')
  if (!run || !owner) return passToPerson(tx, ask)
  const title = `Answer ${ask.asker} on #${ask.task_id}`
  const draft = { title, description: briefOf(ask), assignee: owner.name, priority: 'urgent' } as const
  const task = createTask(tx, draft)
  updateTask(tx, task, 'reordered', { position: frontPosition(tx) })
  setParent(tx, [task], run.task_id)
  tx.db.insert('plan_questions', { squad_id: tx.squad.id, task_id: task.id, ask_id: ask.id, mission_task: run.task_id })
}

function mayYetAnswer(tx: Tx, task: Task, ask: Ask): boolean {
  if (task.status === 'todo') return task.assignee !== null && tx.now - ask.created_at < tx.core.settings.escalate_ms
  if (task.status === 'waiting') return !asksAbout(tx, task.id).some(({ kind }) => STALL_KINDS.includes(kind))
  return task.status !== 'backlog' && !isFinished(task)
}

function follow(tx: Tx, { task_id, ask_id }: Question): void {
  const task = getTask(tx, task_id)
  const ask = getAsk(tx, ask_id)
  if (ask.state === 'open' && mayYetAnswer(tx, task, ask)) return
  tx.db.update('plan_questions', { squad_id: tx.squad.id, task_id }, { is_open: 0 })
  if (task.status !== 'done' && task.status !== 'cancelled') cancelTask(tx, task)
  withholdResult(tx, task_id)
  if (ask.state !== 'open') return
  const { result, result_by } = textsOf(tx, task_id)
  if (task.status === 'done' && result) answerAsk({ ...tx, actor: String(result_by) }, ask_id, result)
  else passToPerson(tx, ask)
}
