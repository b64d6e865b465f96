import type { CheckRun, Evidence, Standing } from '../contract/review.ts'
import { attributed, clip, fitting, lines, listed, paragraphs, quote, who } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'
import { criteriaOf } from './checks/evidence.ts'
import type { Dossier } from './dossier.ts'
import { checksFor } from './rules.ts'

// Terms and evidence in words, for a model.

const FAILURE_CHARACTERS = 12_000

export const STANDINGS: Record<Standing, string> = {
  passed: 'checks passed',
  failed: 'checks failed',
  not_run: 'its checks could not run',
  stale: 'checks passed, but the files have changed since',
  overridden: 'the person accepted it although its checks did not pass',
  unverified: 'unverified',
}

export function describeTerms(view: View, task: Task, dossier: Dossier): string | undefined {
  const checks = checksFor(view, task, dossier)
  const text = paragraphs(
    dossier.criteria.length > 0 &&
      lines('Acceptance criteria:', ...dossier.criteria.map((criterion, index) => `${index + 1}. ${criterion}`)),
    checks.length > 0 &&
      lines(
        "When you report done, Squad runs these checks in your folder, and each must exit with 0. Run them yourself first. Don't weaken a test to make it pass.",
        ...checks.map(({ command }) => `$ ${command}`),
      ),
  )
  return text || undefined
}

function describeRun({ command, outcome, exit_code, timed_out, duration_ms }: CheckRun): string {
  const ending = timed_out
    ? `timed out after ${Math.round(duration_ms / 1000)} s`
    : exit_code === null
      ? 'was killed'
      : `exit code ${exit_code}`
  return `$ ${clip(command, 300)} (${outcome === 'not_run' ? 'could not run' : ending})`
}

/** What did not pass, each with the end of its output. */
export function describeFailures({ runs, faults }: Pick<Evidence, 'runs' | 'faults'>, mark = quote): string {
  const failed = runs.filter(({ outcome }) => outcome !== 'passed')
  const share = Math.floor(FAILURE_CHARACTERS / Math.max(failed.length, 1))
  return paragraphs(
    ...faults,
    ...failed.map((run) => lines(describeRun(run), run.output && mark(run.output.slice(-share).toWellFormed()))),
  )
}

/** For whoever reviews the work. */
export function describeEvidence(view: View, task: Task, dossier: Dossier): string {
  const { evidence, files, fileCount, outside } = dossier
  const criteria = criteriaOf(dossier, checksFor(view, task, dossier))
  const changes = fitting(
    files.map(({ path, additions, deletions }) => `${path}${additions === null ? '' : ` +${additions} -${deletions}`}`),
    1_000,
  )
  return lines(
    evidence?.runs.length ? lines('Squad ran:', ...evidence.runs.map(describeRun)) : 'It has no checks.',
    ...criteria.map(({ text, verified }) => `Criterion (${verified ? 'verified' : 'not verified'}): ${text}`),
    fileCount > 0 && `Changed: ${listed(changes, changes.length, fileCount)}`,
    outside.length > 0 && `Outside its write_scopes: ${listed(outside)}`,
  )
}

export function describeRequest(by: string, note: string): string {
  return `Changes were requested by ${who(by)}:\n${attributed(by, note)}`
}
