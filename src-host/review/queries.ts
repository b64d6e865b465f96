import { basename } from 'node:path'
import { z } from 'zod'
import { toCards } from '../board/cards.ts'
import { getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import type { FileDiff, ProjectView, ReviewDetail, ReviewOverview } from '../contract/review.ts'
import type { Card } from '../contract/task.ts'
import { defineQuery } from '../engine/define.ts'
import type { View } from '../engine/types.ts'
import { openWorkers } from '../roster/workers.ts'
import { criteriaOf } from './checks/evidence.ts'
import { markStale } from './checks/staleness.ts'
import { dossierOf } from './dossier.ts'
import { sourceOf } from './files.ts'
import { countPersonReviews, reviewLimit } from './gates.ts'
import { patchOf } from './git/trees.ts'
import { checkoutsOf } from './isolation/checkouts.ts'
import { unmergedWork } from './isolation/cleanup.ts'
import { personsBranch } from './isolation/merge.ts'
import { openRepository } from './isolation/repository.ts'
import { standingOf } from './notes.ts'
import { checksFor, projectsWithRules, rulesOf } from './rules.ts'

const LARGEST_PATCH = 3_000_000

async function branchState(view: View, project: string): Promise<Pick<ProjectView, 'branch' | 'ahead' | 'target'>> {
  const repository = await openRepository(view, project)
  const [ahead, target = null] = await Promise.all([
    repository.refs(['rev-list', '--count', `HEAD..refs/heads/${repository.squadBranch}`, '--']),
    personsBranch(repository),
  ])
  return { branch: repository.squadBranch, ahead: Number(ahead), target }
}

async function projectView(view: View, project: string): Promise<ProjectView> {
  const { isolation, reason, setup, checks, repository } = rulesOf(view, project)
  const workers = openWorkers(view).filter(({ folder }) => folder !== null)
  return {
    project,
    name: basename(project),
    isolation,
    reason,
    setup,
    checks,
    branch: null,
    ahead: 0,
    target: null,
    unmerged: unmergedWork(view, project),
    checkouts: checkoutsOf(view, project).map(({ root, worker_id }) => ({
      folder: root,
      worker: workers.find(({ id }) => id === worker_id)?.name ?? null,
    })),
    ...(repository && (await branchState(view, project).catch((error: Error) => ({ reason: error.message })))),
  }
}

function handedIn(view: View, which: 'open' | 'recent'): Card[] {
  const sql = `SELECT task_id FROM review_tasks INDEXED BY handed_in
    WHERE squad_id = ? AND (stage IS NULL) = ? AND handed_in_at IS NOT NULL
    ORDER BY handed_in_at ${which === 'open' ? 'LIMIT 100' : 'DESC LIMIT 20'}`
  const ids = view.db.column<number>(sql, view.squad.id, Number(which === 'recent'))
  return toCards(
    view,
    ids.map((id) => getTask(view, id)),
  )
}

export const overviewQuery = defineQuery({
  path: 'review',
  description:
    "Work that has been handed in, the review limit, and each project's checks, isolation and squad branch: `{open, recent, limit, waiting, projects}`.",
  input: z.strictObject({}),
  async run(view): Promise<ReviewOverview> {
    const writers = openWorkers(view).filter(({ access }) => access === 'write')
    const folders = new Set([...writers.map(({ project }) => project), ...projectsWithRules(view)])
    if (folders.size === 0 && view.squad.project) folders.add(view.squad.project)
    return {
      open: handedIn(view, 'open'),
      recent: handedIn(view, 'recent'),
      limit: reviewLimit(view),
      waiting: countPersonReviews(view),
      projects: await Promise.all([...folders].map((project) => projectView(view, project))),
    }
  },
})

export const reviewQuery = defineQuery({
  path: 'tasks/:id/review',
  description: "A task's report, criteria, evidence and changed files. It first looks whether the evidence is stale.",
  input: z.strictObject({ id: input.taskRef }),
  async run(view, { id }): Promise<ReviewDetail> {
    // A Squad that can only read shows what is stored.
    await markStale(view, [getTask(view, id).id]).catch(() => {})
    const task = getTask(view, id)
    const dossier = dossierOf(view, task.id)
    const checks = checksFor(view, task, dossier)
    return {
      standing: standingOf(task, dossier.standing) ?? null,
      author: dossier.submission?.by ?? null,
      report: dossier.submission?.text ?? null,
      criteria: criteriaOf(dossier, checks),
      checks,
      evidence: dossier.evidence,
      files: dossier.files,
      file_count: dossier.fileCount,
      outside_scope: dossier.outside,
      branch: dossier.branch?.name ?? null,
      head: dossier.head,
      stage: dossier.stage,
      accepted_by: dossier.acceptedBy,
    }
  },
})

export const diffQuery = defineQuery({
  path: 'tasks/:id/diff',
  description: "The change to one of a task's files, as unified hunks: `{patch}`, which is null past 3 MB.",
  input: z.strictObject({ id: input.taskRef, path: z.string().max(4096) }),
  async run(view, { id, path }): Promise<FileDiff> {
    const task = getTask(view, id)
    const dossier = dossierOf(view, task.id)
    const { base, head, files } = dossier
    if (!base || !head || !files.some((file) => file.path === path))
      throw new SquadError('not_found', `Task #${task.id} has no change to that file.`)
    const patch = await sourceOf(view, task, dossier)
      .then((source) => patchOf(source, base, head, [path]))
      .catch((error: Error) => Promise.reject(new SquadError('unavailable', error.message)))
    const start = patch.search(/^@@ /m)
    return { patch: patch.length > LARGEST_PATCH ? null : start < 0 ? '' : patch.slice(start) }
  },
})
