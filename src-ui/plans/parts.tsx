import type { ReactNode } from 'react'
import type { Plan, PlanState } from '../../src-host/contract/plans.ts'
import { QUANTITIES } from '../../src-host/contract/spend.ts'
import { useAmounts } from '../ui/amounts.ts'
import { Chip } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './plans.module.css'
import { STATE_TONES } from './state.ts'

export function StateChip({ state }: { state: PlanState }) {
  return <Chip tone={STATE_TONES[state]}>{useText(text).states[state]}</Chip>
}

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className={css.section} aria-label={title}>
      <div className={css.spread}>
        <h3>{title}</h3>
        {action}
      </div>
      {children}
    </section>
  )
}

type LimitsProps = Pick<Plan, 'budget' | 'concurrency' | 'timeout_minutes'> & { lead: string[] }

export function Limits({ lead, budget, concurrency, timeout_minutes }: LimitsProps) {
  const t = useText(text)
  const amounts = useAmounts()
  const budgets = QUANTITIES.flatMap((quantity) =>
    budget[quantity] ? t.amounts[quantity](amounts.of(quantity, budget[quantity])) : [],
  )
  const facts = [
    ...lead,
    concurrency && t.atOnce(concurrency),
    ...(budgets.length > 0 ? budgets : [t.noBudget]),
    timeout_minutes && t.timeLimit(timeout_minutes),
  ]
  return <p className={css.chips}>{facts.flatMap((fact) => (fact ? <Chip key={fact}>{fact}</Chip> : []))}</p>
}
