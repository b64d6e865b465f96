import { textsOf } from '../../board/tasks.ts'
import type { Budget, Deviation, RunItem, RunView } from '../../contract/plans.ts'
import { QUANTITIES, type Usage } from '../../contract/spend.ts'
import { lines, paragraphs } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'

/** Other people's words stay words: no link, tag, heading or table cell can come of them. */
const plain = (text: string) => text.replace(/[\\`*_[\]<>|#!&~]/g, '\\$&').replace(/\s+/g, ' ')

function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return lines(`${fence}text`, text, fence)
}

const DEVIATIONS: Record<Deviation['kind'], (detail: string) => string> = {
  added: () => 'added during the run',
  skipped: () => 'skipped',
  failed: () => 'failed',
  retried: (attempts) => `retried (${attempts} attempts)`,
  reassigned: (worker) => `reassigned to ${plain(worker) || 'nobody'}`,
  out_of_scope: (files) => `changed ${files} files outside its scopes`,
  over_budget: (quantity) => `over its budget for ${quantity}`,
}

function describeSpend(spend: Usage | null, budget: Budget = {}): string {
  const parts = QUANTITIES.filter((quantity) => spend?.[quantity] != null || budget[quantity] !== undefined).map(
    (quantity) =>
      `${quantity} ${spend?.[quantity] ?? 'unknown'}${budget[quantity] === undefined ? '' : ` of ${budget[quantity]}`}`,
  )
  return parts.join(', ') || 'unknown'
}

function row({ plan }: RunView, { key, card, attempts, spend }: RunItem): string {
  const seconds =
    attempts.reduce((sum, { started_at, ended_at }) => sum + (ended_at ?? started_at) - started_at, 0) / 1000
  const cells = [
    `#${card.id} ${plain(card.title)}`,
    card.status,
    plain([...new Set(attempts.map(({ worker }) => worker))].join(', ')),
    attempts.length,
    `${Math.round(seconds)} s`,
    describeSpend(spend, plan.tasks.find((task) => task.key === key)?.budget),
    card.evidence ?? '',
  ]
  return `| ${cells.join(' | ')} |`
}

/** A run as markdown, in pieces. */
export function* reportOf(view: View, planId: number, run: RunView): Generator<string> {
  const { plan, deviations, items } = run
  const moment = (at: number | null) => (at === null ? 'not yet' : new Date(at).toISOString())
  const verdict = run.criteria_met === null ? 'not judged' : run.criteria_met ? 'met' : 'not met'
  yield paragraphs(
    `# Plan ${planId}, revision ${run.revision}`,
    plain(plan.objective),
    lines(
      `- State: ${run.state}`,
      `- Started: ${moment(run.started_at)}`,
      `- Ended: ${moment(run.ended_at)}`,
      `- Spend: ${describeSpend(run.spend, plan.budget)}`,
    ),
    plan.criteria.length > 0 && `## Success criteria (${verdict})`,
    lines(...plan.criteria.map((criterion) => `- ${plain(criterion)}`)),
    '## Tasks',
    lines(
      '| Task | Status | By | Attempts | Time | Spend | Evidence |',
      `${'| --- '.repeat(7)}|`,
      ...items.map((item) => row(run, item)),
    ),
    '## Deviations',
    lines(
      ...deviations.map(({ kind, task, title, detail }) => `- #${task} ${plain(title)}: ${DEVIATIONS[kind](detail)}`),
    ) || 'None.',
    '## Results\n',
  )
  for (const { card } of items) {
    const { result } = textsOf(view, card.id)
    if (result !== null && card.status === 'done') yield `\n### #${card.id} ${plain(card.title)}\n\n${fenced(result)}\n`
  }
}
