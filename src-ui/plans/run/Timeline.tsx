import { useEffect, useState } from 'react'
import type { Budget, RunItem, RunView } from '../../../src-host/contract/plans.ts'
import { QUANTITIES, type Quantity, type Usage } from '../../../src-host/contract/spend.ts'
import { showTask } from '../../shell/navigation.ts'
import { EvidenceChips } from '../../task/status.tsx'
import { budgetTone, useAmounts } from '../../ui/amounts.ts'
import { Meter, type Tone } from '../../ui/marks.tsx'
import { useText } from '../../ui/text.ts'
import { text as common } from '../locales.ts'
import css from '../plans.module.css'
import { text } from './locales.ts'

const OUTCOME_TONES = {
  done: 'green',
  failed: 'red',
  cancelled: 'neutral',
  stopped: 'amber',
  reassigned: 'amber',
} as const

/** "3 / 10 requests", or "3 requests" where there is no budget for it. */
function useSpendText(): (quantity: Quantity, spend: Usage, budget: Budget) => string {
  const t = useText(common)
  const amounts = useAmounts()
  return (quantity, spend, { [quantity]: limit }) =>
    t.amounts[quantity](
      amounts.used(quantity, spend) + (limit === undefined ? '' : ` / ${amounts.of(quantity, limit)}`),
    )
}

export function SpendMeters({ spend, budget }: { spend: Usage | null; budget: Budget }) {
  const describe = useSpendText()
  if (!spend) return null
  const free = QUANTITIES.filter((quantity) => budget[quantity] === undefined && spend[quantity] !== null)
  return (
    <>
      {QUANTITIES.map((quantity) => {
        const limit = budget[quantity]
        const used = quantity === 'cost' ? spend.known_cost : (spend[quantity] ?? 0)
        if (limit === undefined) return null
        const tone = budgetTone(used, limit)
        return <Meter key={quantity} label={describe(quantity, spend, budget)} value={used} max={limit} tone={tone} />
      })}
      {free.length > 0 && (
        <p className={css.muted}>{free.map((quantity) => describe(quantity, spend, budget)).join(' · ')}</p>
      )}
    </>
  )
}

/** The end of the run, or while it lasts the present second. */
function useEnd({ ended_at, items }: RunView): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = ended_at === null ? setInterval(() => setNow(Date.now()), 1_000) : undefined
    return () => clearInterval(timer)
  }, [ended_at])
  const moments = items.flatMap(({ attempts }) => attempts.map((attempt) => attempt.ended_at ?? attempt.started_at))
  return Math.max(ended_at ?? now, ...moments)
}

export function Timeline({ run }: { run: RunView }) {
  const t = useText(text)
  const describe = useSpendText()
  const end = useEnd(run)
  const share = (ms: number) => `${(100 * ms) / Math.max(end - run.started_at, 1)}%`
  const lengthOf = ({ started_at, ended_at }: RunItem['attempts'][number]) => (ended_at ?? end) - started_at
  const begun = run.items
    .filter(({ attempts }) => attempts.length > 0)
    .toSorted((a, b) => Number(a.attempts[0]?.started_at) - Number(b.attempts[0]?.started_at))
  const budgets = new Map<string | null, Budget>(run.plan.tasks.map(({ key, budget }) => [key, budget]))

  function facts({ key, attempts, spend }: RunItem): string {
    const budget = budgets.get(key) ?? {}
    const limited = QUANTITIES.filter((quantity) => budget[quantity] !== undefined)
    return [
      [...new Set(attempts.map(({ worker }) => worker))].join(' → '),
      t.duration(attempts.reduce((sum, attempt) => sum + lengthOf(attempt), 0)),
      ...(spend
        ? (limited.length > 0 ? limited : ['tokens' as const]).map((quantity) => describe(quantity, spend, budget))
        : []),
    ].join(' · ')
  }

  if (begun.length === 0) return <p className={css.muted}>{t.notBegun}</p>
  return (
    <>
      <p className={`${css.spread} ${css.muted}`}>
        <span>0</span> <span>{t.duration(end - run.started_at)}</span>
      </p>
      {begun.map((item) => (
        <button key={item.card.id} className={css.lap} onClick={() => showTask(item.card.id)}>
          <span className={css.row}>
            <span className={css.grow}>{item.card.title}</span> <EvidenceChips card={item.card} />
          </span>
          <span className={css.track}>
            {item.attempts.map((attempt) => (
              <span
                key={attempt.id}
                data-tone={(attempt.outcome ? OUTCOME_TONES[attempt.outcome] : 'blue') satisfies Tone}
                title={`${attempt.worker} · ${t.duration(lengthOf(attempt))}`}
                style={{ left: share(attempt.started_at - run.started_at), width: share(lengthOf(attempt)) }}
              />
            ))}
          </span>
          <span className={css.muted}>{facts(item)}</span>
        </button>
      ))}
    </>
  )
}
