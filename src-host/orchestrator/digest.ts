import { getAsk, optionsOf } from '../asks/asks.ts'
import { toCards } from '../board/cards.ts'
import { describeCard, describeCounts } from '../board/describe.ts'
import { readBoard } from '../board/queries.ts'
import { countTasks, getTask, textsOf } from '../board/tasks.ts'
import { vetoedTasks } from '../board/vetoes.ts'
import { clip, fitting, lines, paragraphs, quote, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Ask } from '../store/rows.ts'
import { MOST_RESULTS_WAITING, setUnread, type Notice } from './notices.ts'
import { isWakeComing, progressOf } from './progress.ts'

const URGENT_BYTES = 8_000
const NEWS_BYTES = 12_000
const NOTICES_READ = 100

export function describeAsk(ask: Ask, length: number): string {
  const options = optionsOf(ask)
  const isQuestion = ask.kind === 'question'
  return lines(
    `Ask ${ask.id}, from ${who(ask.asker)}${ask.task_id === null ? '' : ` on #${ask.task_id}`}:${isQuestion ? '' : ` ${ask.question}`}`,
    isQuestion && quote(clip(ask.question, length)),
    ask.detail && quote(clip(ask.detail, length)),
    options.length > 0 && `${isQuestion ? '> ' : ''}Options: ${clip(options.join(' | '), 1_000)}`,
  )
}

export function resultHeading(view: View, taskId: number, by: string | null): string {
  const task = getTask(view, taskId)
  const cardNotes = view.core.parts('resultNotes').map((note) => note(view, task))
  return `#${task.id} ${clip(task.title, 80)}: ${[`${task.status}, by ${who(by ?? 'squad')}`, ...cardNotes].filter(Boolean).join('; ')}`
}

interface Entry {
  notice: Notice
  text: string
  isWholeResult?: boolean
}

function toEntry(view: View, notice: Notice, share: number): Entry {
  if (notice.text !== null) return { notice, text: notice.text }
  if (notice.ask_id !== null) {
    const ask = getAsk(view, notice.ask_id)
    const text = `${describeAsk(ask, 4_000)}\nReply with squad_answer, or leave it for the person.`
    return { notice, text: ask.state === 'open' ? text : '' }
  }
  const task = getTask(view, Number(notice.task_id))
  const { result, result_by } = textsOf(view, task.id)
  if (task.status !== 'done' || result === null) return { notice, text: '' }
  return {
    notice,
    text: `${resultHeading(view, task.id, result_by)}\n${quote(clip(result, share))}`,
    isWholeResult: result.length <= share,
  }
}

/**
 * Writes one bounded message from the waiting notices, and marks them as carried by `carrier`. They are deleted once
 * that has arrived, so a crash loses none. Urgent and essential ones that don't fit wait for the next message.
 */
export function takeDigest(tx: Tx, carrier: string): string {
  const { db, squad } = tx
  releaseNotices(tx, carrier)
  const waiting = 'FROM notices WHERE squad_id = ? AND message_id IS NULL AND (urgent OR essential) = ?'
  const read = (urgent: 0 | 1, order: string) =>
    db.all<Notice>(`SELECT * ${waiting} ORDER BY ${order} LIMIT ?`, squad.id, urgent, NOTICES_READ)
  const total = Number(db.value(`SELECT count(*) ${waiting}`, squad.id, 0))
  const share = Math.max(150, Math.min(4_000, Math.floor(NEWS_BYTES / Math.max(total, 1)) - 120))
  const fit = (notices: Notice[], bytes: number) =>
    fitting(
      notices.map((notice) => toEntry(tx, notice, share)),
      bytes,
      ({ text }) => text,
    )
  const urgent = fit(read(1, 'id'), URGENT_BYTES)
  // A result that is left out can be collected, and other news can't.
  const news = fit(read(0, 'text IS NULL, id'), NEWS_BYTES).toSorted((a, b) => a.notice.id - b.notice.id)

  for (const { notice } of urgent) db.update('notices', { id: notice.id }, { message_id: carrier })
  db.run(
    'UPDATE notices SET message_id = ? WHERE squad_id = ? AND message_id IS NULL AND NOT (urgent OR essential)',
    carrier,
    squad.id,
  )
  for (const { notice, isWholeResult } of news) if (isWholeResult) setUnread(tx, Number(notice.task_id), 0)

  const isCut = news.some(({ isWholeResult }) => isWholeResult === false)
  return paragraphs(
    headline(tx),
    ...urgent.map(({ text }) => text),
    lines(...news.map(({ text }) => text)),
    total > news.length &&
      `${total < MOST_RESULTS_WAITING ? '' : 'At least '}${total - news.length} more are not shown.`,
    (isCut || total > news.length) && 'squad_collect gives the full reports, if you need them.',
    lines(...toCards(tx, vetoedTasks(tx, 5)).map(describeCard)),
    tx.core
      .parts('nextSteps')
      .map((step) => step(tx))
      .find(Boolean) ?? nextStep(tx),
  )
}

function headline(view: View): string {
  const state = { moving: 'Work goes on', held: 'Work is on hold', drained: 'The board has drained' }[progressOf(view)]
  return `${state}: ${describeCounts(countTasks(view))}.`
}

function nextStep(view: View): string {
  const progress = progressOf(view)
  const stuck =
    progress === 'moving' ? [] : readBoard(view, { status: ['waiting', 'todo'], limit: 5 }).items.map(describeCard)
  if (progress !== 'drained')
    return lines(...stuck, 'End your turn when nothing here needs you. Squad wakes you again.')
  if (isWakeComing(view))
    return lines(
      ...stuck,
      'Scheduled work is still to come (squad_schedule lists it), so end your turn when nothing here needs you.',
      view.squad.objective && 'If the objective is already met, call squad_finish.',
    )
  if (stuck.length > 0)
    return lines(
      "These can't start as things stand:",
      ...stuck,
      'Clear their way, or tell the person what is left and why.',
    )
  if (view.squad.objective)
    return 'If the objective is met, call squad_finish. If it needs more work, add tasks or do it yourself.'
  return 'If the results call for more work, add tasks. Otherwise give the person one summary.'
}

/** Notes that the orchestrator has the asks of a digest before it. */
export function markAsksShown(tx: Tx, carrier: string): void {
  const sql =
    'UPDATE asks SET shown_at = ? WHERE id IN (SELECT ask_id FROM notices WHERE squad_id = ? AND message_id = ? AND text IS NULL)'
  tx.db.run(sql, tx.now, tx.squad.id, carrier)
}

export function deleteNotices({ db, squad }: Tx, carrier: string): void {
  db.run('DELETE FROM notices WHERE squad_id = ? AND message_id = ?', squad.id, carrier)
}

export function releaseNotices({ db, squad }: Tx, carrier: string): void {
  db.run('UPDATE notices SET message_id = NULL WHERE squad_id = ? AND message_id = ?', squad.id, carrier)
}
