import { openAsk } from '../asks/asks.ts'
import { cancelTask, putInReview } from '../board/actions.ts'
import { createTask } from '../board/create.ts'
import { getTask, textsOf, updateTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { WaitReason } from '../contract/task.ts'
import { clip, lines, paragraphs, quote, who } from '../engine/text.ts'
import type { AskKind, Submission, Tx } from '../engine/types.ts'
import { findWorker } from '../roster/workers.ts'
import type { Task, Worker } from '../store/rows.ts'
import type { Diff } from './checks/stage.ts'
import { dossierOf, reviewingWorker, saveDossier, type Dossier } from './dossier.ts'
import { accept, enterStage, parkDismissed, sendBack } from './pipeline.ts'
import { describeEvidence, describeRequest } from './words.ts'

const BRIEF_CHARACTERS = 6_000
const DIFF_CHARACTERS = 20_000

const authorOf = ({ submission }: Dossier) => String(submission?.by)

/** A reviewer that is gone, or did the work itself, is replaced by the person. */
export function askForReview(tx: Tx, task: Task, diff: Diff | undefined): void {
  const dossier = enterStage(tx, task, 'reviewing')
  putInReview(tx, task)
  if (dossier.review === authorOf(dossier)) return askPerson(tx, task, dossier)
  if (dossier.review === 'orchestrator') return askOrchestrator(tx, task, dossier, diff)
  const name = reviewingWorker(dossier)
  const worker = name === null ? undefined : findWorker(tx, name)
  if (worker) askWorker(tx, task, dossier, worker, diff)
  else askPerson(tx, task, dossier)
}

const askAbout = (task: Task, dossier: Dossier) => ({
  subject: String(task.id),
  task,
  asker: authorOf(dossier),
  options: ['accept'],
  question: `#${task.id} is ready for review. Answer just "accept", or else write the changes that it needs: any other answer sends it back.`,
})

function askPerson(tx: Tx, task: Task, dossier: Dossier, remark?: string): void {
  const detail = clip(paragraphs(remark, dossier.submission?.text), 4_000)
  openAsk(tx, reviewAsk, { ...askAbout(task, dossier), detail })
}

const whyNoDiff = ({ base, head }: Dossier) =>
  base && head ? 'Squad saw no change to any file.' : 'Squad has no diff of this work, so read the files themselves.'

function quoteDiff({ text, file }: Diff): string {
  const heading = text.length > DIFF_CHARACTERS ? `The start of the diff; read the rest in ${file}:` : 'The diff:'
  return lines(heading, quote(clip(text, DIFF_CHARACTERS)))
}

function askOrchestrator(tx: Tx, task: Task, dossier: Dossier, diff: Diff | undefined): void {
  const detail = paragraphs(
    clip(String(dossier.submission?.text), 1_500),
    diff ? `The diff is in ${diff.file}` : whyNoDiff(dossier),
    describeEvidence(tx, task, dossier),
  )
  openAsk(tx, reviewAsk, { ...askAbout(task, dossier), to: 'orchestrator', detail })
}

function askWorker(tx: Tx, task: Task, dossier: Dossier, worker: Worker, diff: Diff | undefined): void {
  const author = authorOf(dossier)
  const isApart = dossier.isolated && !worker.folder
  const description = paragraphs(
    `Review the work of ${who(author)} on #${task.id}, in ${task.project}. Change no files. Then call squad_report with the status "done" and a verdict: "accept", or "reject" with a summary of what must change, which the author is sent whole.`,
    lines('The task was:', quote(clip(paragraphs(task.title, textsOf(tx, task.id).description), BRIEF_CHARACTERS))),
    lines('The report:', quote(clip(String(dossier.submission?.text), BRIEF_CHARACTERS))),
    describeEvidence(tx, task, dossier),
    isApart && "The work is on a branch, so the project's folder does not hold it.",
    diff ? quoteDiff(diff) : whyNoDiff(dossier),
  )
  const draft = { title: clip(`Review #${task.id}: ${task.title}`, 200), description, assignee: worker.name }
  const review = createTask({ ...tx, actor: 'squad' }, draft)
  const commit = dossier.isolated && worker.project === task.project ? dossier.head : null
  saveDossier(tx, review, { reviews: { task: task.id, author, commit } })
  saveDossier(tx, task, { reviewTask: review.id })
  const reason: WaitReason = { code: 'reviewer', worker: worker.name, task: review.id }
  updateTask(tx, task, 'review_requested', { hold: JSON.stringify(reason) })
}

/** The task that `review` is about, if that still waits for it. From here on it no longer does. */
function detachReview(tx: Tx, review: Task): Task | undefined {
  const { reviews } = dossierOf(tx, review.id)
  if (!reviews || dossierOf(tx, reviews.task).reviewTask !== review.id) return undefined
  const task = getTask(tx, reviews.task)
  saveDossier(tx, task, { reviewTask: null })
  updateTask(tx, task, 'reviewed', { hold: null })
  return task
}

/** Only the reviewer that the task names can decide it. Never takes the review task over. */
export function takeVerdict(tx: Tx, review: Task, { report, by, text }: Submission): false {
  const task = detachReview(tx, review)
  if (!task) return false
  const dossier = dossierOf(tx, task.id)
  const verdict = by === dossier.review ? report?.verdict : undefined
  if (verdict === 'accept') accept(tx, task, by)
  else if (verdict === 'reject') reject(tx, task, by, text)
  else askPerson(tx, task, dossier, `${dossier.review} gave no verdict in #${review.id}.`)
  return false
}

export function followReviewTask(tx: Tx, review: Task): void {
  const task = review.status === 'cancelled' ? detachReview(tx, review) : undefined
  if (task) askPerson(tx, task, dossierOf(tx, task.id))
}

/** Only the reviewer's verdict counts, so a review task that has left its hands is of no use. */
export function cancelStrayReviews(tx: Tx): void {
  const sql = `SELECT t.id FROM review_tasks r INDEXED BY handed_in
    CROSS JOIN tasks t ON t.squad_id = r.squad_id AND t.id = r.dossier ->> 'reviewTask'
    WHERE r.squad_id = ? AND (r.stage IS NULL) = 0 AND r.handed_in_at IS NOT NULL
    AND r.barred IS NOT NULL AND t.assignee IS NOT r.barred AND t.status NOT IN ('done', 'cancelled')`
  for (const id of tx.db.column<number>(sql, tx.squad.id)) cancelTask(tx, getTask(tx, id))
}

/** Models that keep rejecting each other's work would never stop, so after this many rounds the person reviews. */
const MOST_REJECTIONS = 3

function reject(tx: Tx, task: Task, by: string, note: string): void {
  const dossier = dossierOf(tx, task.id)
  const rejections = by === 'person' ? 0 : dossier.rejections + 1
  if (rejections <= MOST_REJECTIONS)
    return sendBack(tx, task, describeRequest(by, note), { failures: 0, standing: null, rejections })
  enterStage(tx, task, 'reviewing')
  updateTask(tx, task, 'reviewed', { hold: null })
  askPerson(tx, task, dossier, `Rejected ${rejections} times. This time ${who(by)} wrote:\n${quote(clip(note, 2_500))}`)
}

export const reviewAsk: AskKind = {
  kind: 'review',
  freeText: true,
  answered(tx, ask, answer) {
    const task = getTask(tx, Number(ask.task_id))
    if (/^(accept(ed)?|approved?)[.!]?$/i.test(answer.trim())) return accept(tx, task, tx.actor)
    if (/^(reject(ed)?|no)[.!]?$/i.test(answer.trim()))
      throw new SquadError('invalid_input', `To send #${task.id} back, answer with what its author must change.`)
    reject(tx, task, tx.actor, answer)
  },
  dismissed: (tx, ask) => parkDismissed(tx, Number(ask.task_id)),
}

export function decide(tx: Tx, task: Task, verdict: 'accept' | 'reject', note: string | undefined): void {
  const dossier = dossierOf(tx, task.id)
  const { stage } = dossier
  const isPerson = tx.caller.kind === 'person'
  if (stage === 'failed' && !isPerson) {
    throw new SquadError(
      'forbidden',
      `#${task.id} did not pass its checks, and the person has been asked. Leave it to them.`,
    )
  }
  if (stage !== 'reviewing' && stage !== 'failed') {
    throw new SquadError('conflict', `Task #${task.id} is ${stage ?? task.status}, so there is nothing to ${verdict}.`)
  }
  if (verdict === 'reject') {
    if (!note) throw new SquadError('invalid_input', 'reject needs a "note" that tells the author what to change.')
    return reject(tx, task, tx.actor, note)
  }
  if (!isPerson && (dossier.review !== 'orchestrator' || authorOf(dossier) === 'orchestrator')) {
    const reviewer = dossier.reviewTask === null ? 'person' : String(dossier.review)
    throw new SquadError('forbidden', `#${task.id} is for ${who(reviewer)} to accept. Squad tells you when it is done.`)
  }
  if (stage === 'failed') saveDossier(tx, task, { standing: 'overridden' })
  accept(tx, task, tx.actor)
}
