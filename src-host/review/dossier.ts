import type { ChangedFile, Check, Evidence, ReviewDetail, Standing } from '../contract/review.ts'
import type { Submission, Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

/** All that this feature knows about one task. A task that needs none of it has no row. */
export interface Dossier {
  criteria: string[]
  checks: Check[]
  review: string | null
  /** The terms that the person set, which nobody else may weaken. */
  locked: { criteria: string[]; checks: Check[]; review: boolean }

  stage: ReviewDetail['stage']
  /** Goes up with every change of stage, so that the result of an earlier one is known to be out of date. */
  round: number
  submission: Submission | null
  /** When the latest checks were called for. */
  checkedFrom: number
  evidence: Evidence | null
  standing: Standing | null
  failures: number
  /** How often in a row a model has rejected the work. */
  rejections: number
  acceptedBy: string | null
  /** Why the work was sent back, for the next prompt. */
  feedback: string | null
  /** The task in which a worker reviews this one. */
  reviewTask: number | null
  /** Set on such a task: what it reviews. */
  reviews: { task: number; author: string; commit: string | null } | null

  /** The two sides of the diff: trees in place, commits on a branch. */
  base: string | null
  head: string | null
  /** In place, the tree from which changes count as the task's. Null once it has left review, until work resumes. */
  start: string | null
  files: ChangedFile[]
  fileCount: number
  outside: string[]

  hadWriter: boolean
  /** Whether the latest attempt's work is on `branch`. */
  isolated: boolean
  branch: { name: string; worker: string; unmerged: boolean } | null
  /** Files, from the top of the repository, in which the latest attempt found conflicts. */
  conflicts: string[]
  /** What the worker must know about its checkout. */
  checkoutNotes: string | null
}

export const NO_WORK = {
  submission: null,
  evidence: null,
  standing: null,
  failures: 0,
  rejections: 0,
  acceptedBy: null,
  feedback: null,
  base: null,
  start: null,
  head: null,
  files: [],
  fileCount: 0,
  outside: [],
  isolated: false,
} satisfies Partial<Dossier>

export const EMPTY: Dossier = {
  ...NO_WORK,
  criteria: [],
  checks: [],
  review: null,
  locked: { criteria: [], checks: [], review: false },
  stage: null,
  round: 0,
  checkedFrom: 0,
  reviewTask: null,
  reviews: null,
  hadWriter: false,
  branch: null,
  conflicts: [],
  checkoutNotes: null,
}

export function dossierOf({ db, squad }: View, taskId: number): Dossier {
  const json = db.value<string>('SELECT dossier FROM review_tasks WHERE squad_id = ? AND task_id = ?', squad.id, taskId)
  return json === undefined ? EMPTY : (JSON.parse(json) as Dossier)
}

export interface Summary extends Pick<Dossier, 'round' | 'stage' | 'standing'> {
  outside_count: number
  /** The worker that may not take the task. */
  barred: string | null
}

export function summaryOf({ db, squad }: View, taskId: number): Summary | undefined {
  const sql =
    'SELECT round, stage, standing, outside_count, barred FROM review_tasks WHERE squad_id = ? AND task_id = ?'
  return db.get(sql, squad.id, taskId)
}

/** The worker that `review` names, if it names one. */
export function reviewingWorker({ review }: Pick<Dossier, 'review'>): string | null {
  return review === 'person' || review === 'orchestrator' ? null : review
}

export function saveDossier(tx: Tx, task: Task, changes: Partial<Dossier>): Dossier {
  const before = dossierOf(tx, task.id)
  const dossier = { ...before, ...changes, round: before.round + ('stage' in changes ? 1 : 0) }
  const { evidence, branch, stage } = dossier
  // Merged work is a commit, which can't change.
  const canGoStale =
    dossier.standing === 'passed' && evidence?.fingerprint && (!dossier.isolated || stage === 'reviewing')
  tx.db.run(
    'REPLACE INTO review_tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    tx.squad.id,
    task.id,
    task.project,
    dossier.round,
    stage,
    dossier.standing,
    dossier.outside.length,
    dossier.reviews?.author ?? reviewingWorker(dossier),
    canGoStale ? evidence.at : null,
    dossier.submission ? dossier.checkedFrom : null,
    branch?.unmerged ? branch.name : null,
    branch?.worker ?? null,
    JSON.stringify(dossier),
  )
  return dossier
}
