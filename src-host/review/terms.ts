import { announceChange } from '../board/actions.ts'
import { SquadError } from '../contract/errors.ts'
import type { Check, Terms } from '../contract/review.ts'
import { clip } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { getWorker } from '../roster/workers.ts'
import type { Task } from '../store/rows.ts'
import { dossierOf, saveDossier, type Dossier } from './dossier.ts'
import { startChecks } from './pipeline.ts'
import { describeTerms } from './words.ts'

function refuseWeakening(what: string): never {
  throw new SquadError('forbidden', `The person set ${what}, and only they can change or remove it. You may add to it.`)
}

/** Throws unless every check that the person set is still there, and covers all that it did. */
export function keepLockedChecks(locked: Check[], checks: Check[]): void {
  for (const { command, covers = [] } of locked) {
    const isKept = checks.some((check) => check.command === command && covers.every((n) => check.covers?.includes(n)))
    if (!isKept) refuseWeakening(`the check ${JSON.stringify(clip(command, 200))}`)
  }
}

/** Dropping a check that has failed would override it. */
export function keepFailedChecks(view: View, taskId: number, before: Check[], after: Check[]): void {
  const { standing, evidence } = dossierOf(view, taskId)
  const isIn = (checks: Check[], command: string) => checks.some((check) => check.command === command)
  const dropped = evidence?.runs.find(
    ({ command, outcome }) => outcome === 'failed' && isIn(before, command) && !isIn(after, command),
  )
  if (!dropped || standing !== 'failed') return
  throw new SquadError(
    'forbidden',
    `The check ${JSON.stringify(clip(dropped.command, 200))} has failed on #${taskId}, so only the person can remove it. If the check is wrong, tell them.`,
  )
}

function reviewerNamed(tx: Tx, task: Task, name: string | null): string | null {
  if (name === null) return null
  const role = ['person', 'orchestrator'].find((known) => known === name.toLowerCase())
  if (role) return role
  const reviewer = getWorker(tx, name).name
  if (reviewer !== task.assignee) return reviewer
  throw new SquadError(
    'invalid_input',
    `${reviewer} can't review its own task. Set "review" to person, orchestrator or another worker.`,
  )
}

function refuseUnknownCriteria({ criteria, checks }: Pick<Dossier, 'criteria' | 'checks'>): void {
  const unknown = checks.flatMap(({ covers = [] }) => covers).find((number) => number > criteria.length)
  if (unknown === undefined) return
  throw new SquadError(
    'invalid_input',
    `A check covers criterion ${unknown}, but the task has ${criteria.length}. "covers" counts the task's "criteria" from 1.`,
  )
}

export function saveTerms(tx: Tx, task: Task, given: Terms): void {
  const before = dossierOf(tx, task.id)
  const terms = {
    criteria: given.criteria ?? before.criteria,
    checks: given.checks ?? before.checks,
    review: given.review === undefined ? before.review : reviewerNamed(tx, task, given.review),
  }
  const isSame = (name: keyof Terms) => JSON.stringify(terms[name]) === JSON.stringify(before[name])
  if (isSame('criteria') && isSame('checks') && isSame('review')) return
  if (task.status === 'done' || before.stage === 'merging') {
    throw new SquadError('conflict', `Task #${task.id} has been accepted. Reopen it to change what it must meet.`)
  }
  refuseUnknownCriteria(terms)
  let { locked } = before
  if (tx.caller.kind === 'person') {
    locked = {
      criteria: isSame('criteria') ? locked.criteria : terms.criteria,
      checks: isSame('checks') ? locked.checks : terms.checks,
      review: isSame('review') ? locked.review : terms.review !== null,
    }
  } else {
    keepLockedChecks(locked.checks, terms.checks)
    keepFailedChecks(tx, task.id, before.checks, terms.checks)
    const lost = locked.criteria.findIndex((text, index) => terms.criteria[index] !== text)
    if (lost >= 0) refuseWeakening(`criterion ${lost + 1}`)
    if (locked.review && !isSame('review') && terms.review !== 'person') refuseWeakening(`who reviews #${task.id}`)
  }
  const dossier = saveDossier(tx, task, { ...terms, locked })
  // Work that has been handed in is judged afresh.
  if (dossier.stage !== null) startChecks(tx, task)
  else if (!isSame('criteria') || !isSame('checks'))
    announceChange(tx, task, describeTerms(tx, task, dossier) ?? 'It no longer has criteria or checks.')
}
