import { isTalk } from '../board/tasks.ts'
import type { Check, ProjectView } from '../contract/review.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { saveProject } from '../roster/projects.ts'
import { findWorker } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import type { Dossier } from './dossier.ts'
import type { RepositoryPaths } from './isolation/repository.ts'

/** How work is done and checked in one project. */
export interface Rules extends Pick<ProjectView, 'isolation' | 'reason' | 'setup' | 'checks'> {
  /** The default checks that the person set. */
  locked: Check[]
  /** Found once and kept, so that nothing a worker writes later can point Squad at another repository. */
  repository: RepositoryPaths | null
  /** Whether anyone has said yes or no to isolation. */
  decided: boolean
  /** What came of the person's latest merge or clean-up. */
  outcome: { refused: boolean; message: string } | null
}

export const DEFAULTS: Rules = {
  isolation: 'off',
  reason: null,
  setup: null,
  checks: [],
  locked: [],
  repository: null,
  decided: false,
  outcome: null,
}

export function rulesOf({ db, squad }: View, project: string): Rules {
  const json = db.value<string>('SELECT rules FROM review_projects WHERE squad_id = ? AND path = ?', squad.id, project)
  return json === undefined ? DEFAULTS : (JSON.parse(json) as Rules)
}

export function projectsWithRules({ db, squad }: View): string[] {
  return db.column('SELECT path FROM review_projects WHERE squad_id = ?', squad.id)
}

export function saveRules(tx: Tx, project: string, changes: Partial<Rules>): void {
  const rules = { ...rulesOf(tx, project), ...changes }
  tx.db.run('REPLACE INTO review_projects VALUES (?, ?, ?)', tx.squad.id, project, JSON.stringify(rules))
  saveProject(tx, project, { isolated: rules.isolation === 'on' || rules.isolation === 'pending' ? 1 : 0 })
  record(tx, 'project.configured', { project })
}

function canChangeFiles(view: View, task: Task, dossier: Dossier): boolean {
  const isReader = task.assignee !== null && findWorker(view, task.assignee)?.access === 'read-only'
  // Whatever is on a branch gets merged, even if the task was only meant to be talk.
  const isOnlyTalk = isTalk(view, task) && !(dossier.isolated && dossier.fileCount > 0)
  return dossier.reviews === null && !isOnlyTalk && (!isReader || dossier.hadWriter)
}

/** The project's checks, then the task's own. Work that can change nothing has only its own. */
export function checksFor(view: View, task: Task, dossier: Dossier): Check[] {
  const own = dossier.checks
  const defaults = rulesOf(view, task.project).checks.filter(
    ({ command }) => !own.some((check) => check.command === command),
  )
  return defaults.length > 0 && canChangeFiles(view, task, dossier) ? [...defaults, ...own] : own
}

/** Whether checks, a review or a merge follow a report on the task. */
export function hasStages(view: View, task: Task, dossier: Dossier): boolean {
  return dossier.isolated || dossier.review !== null || checksFor(view, task, dossier).length > 0
}
