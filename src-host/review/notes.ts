import type { Standing } from '../contract/review.ts'
import type { Card, TaskDetail } from '../contract/task.ts'
import { lines, listed, paragraphs, who } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import type { Task, Worker } from '../store/rows.ts'
import { criteriaOf } from './checks/evidence.ts'
import { dossierOf, summaryOf } from './dossier.ts'
import { benchForReaders } from './isolation/bench.ts'
import { folderIn } from './isolation/checkouts.ts'
import { unmergedWork } from './isolation/cleanup.ts'
import { checksFor, projectsWithRules, rulesOf } from './rules.ts'
import { describeTerms, STANDINGS } from './words.ts'

// What this feature adds to cards, prompts and results.

export function standingOf(task: Task, stored: Standing | null | undefined): Standing | undefined {
  return stored ?? (task.status === 'done' ? 'unverified' : undefined)
}

export function cardFields(view: View, task: Task): Partial<Card> {
  const summary = summaryOf(view, task.id)
  return { evidence: standingOf(task, summary?.standing), outside_scope: summary?.outside_count || undefined }
}

export function detailFields(view: View, task: Task): Partial<TaskDetail> {
  const { criteria, checks, review } = dossierOf(view, task.id)
  return { criteria, checks, review }
}

/** A reader stays in the project's folder, which lacks what has not been merged. */
function whereAcceptedWorkIs(view: View, task: Task, worker: Worker): string | undefined {
  const bench = !worker.folder && benchForReaders(view, task.project)
  const repository = bench && rulesOf(view, task.project).repository
  if (!bench || !repository) return undefined
  return `Your folder may lack the work of earlier tasks. Read the project with all accepted work in ${folderIn(bench, repository)}.`
}

export function taskPrompt(view: View, task: Task, worker: Worker): string {
  const dossier = dossierOf(view, task.id)
  return paragraphs(
    describeTerms(view, task, dossier),
    dossier.feedback,
    worker.access === 'write' && dossier.checkoutNotes,
    whereAcceptedWorkIs(view, task, worker),
  )
}

export function resultNotes(view: View, task: Task): string | undefined {
  const dossier = dossierOf(view, task.id)
  const standing = standingOf(task, dossier.standing)
  if (!standing || dossier.reviews) return undefined
  const { acceptedBy, isolated, outside } = dossier
  const open = criteriaOf(dossier, checksFor(view, task, dossier)).flatMap(({ verified }, at) =>
    verified ? [] : at + 1,
  )
  const notes = [
    STANDINGS[standing],
    standing !== 'unverified' && open.length > 0 && `criteria not verified: ${listed(open.map(String))}`,
    acceptedBy && standing !== 'overridden' && `accepted by ${who(acceptedBy)}`,
    isolated &&
      (dossier.fileCount > 0 || dossier.head === null) &&
      `on the branch ${rulesOf(view, task.project).repository?.branches}/accepted, for the person to merge`,
    outside.length > 0 && `changed outside its write_scopes: ${listed(outside, 3)}`,
  ]
  return notes.filter(Boolean).join('; ')
}

export function closeNotes(view: View, worker: Worker): string | undefined {
  const work = unmergedWork(view, worker.project, worker.name).map(({ task, branch }) => `${branch} (#${task})`)
  return work.length > 0 ? `Its unmerged work is kept on ${listed(work)}.` : undefined
}

export function statusLines(view: View): string | undefined {
  const described = projectsWithRules(view).map((project) => {
    const { isolation, reason, repository } = rulesOf(view, project)
    if (isolation === 'in_place') return `${project} runs in place. ${reason}`
    return isolation === 'on' && `${project} is isolated; accepted work is on ${repository?.branches}/accepted.`
  })
  return lines(...described.filter(Boolean).slice(0, 3)) || undefined
}
