import { useState } from 'react'
import type { Gauge } from '../../src-host/contract/spend.ts'
import { budgetTone } from '../ui/amounts.ts'
import { Button } from '../ui/Button.tsx'
import { Meter } from '../ui/marks.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import { fullestFirst, fullness, useGaugeText } from './gauges.ts'
import { text } from './locales.ts'
import css from './spend.module.css'

const FIRST_SHOWN = 6

/** A box for each budget with a bar for each of its quantities: the squad's, then the fullest. */
export function Budgets({ gauges, currency }: { gauges: Gauge[]; currency: string }) {
  const t = useText(text)
  const [showsAll, setShowsAll] = useState(false)
  const idOf = ({ scope, key }: Gauge) => `${scope}:${key}`
  const squadFirst = [...gauges.filter(({ scope }) => scope === 'squad'), ...fullestFirst(gauges)]
  const ids = [...new Set(squadFirst.map(idOf))]
  return (
    <>
      <div className={css.budgets}>
        {(showsAll ? ids : ids.slice(0, FIRST_SHOWN)).map((id) => (
          <Budget key={id} gauges={gauges.filter((gauge) => idOf(gauge) === id)} currency={currency} />
        ))}
      </div>
      {!showsAll && ids.length > FIRST_SHOWN && (
        <Button variant="ghost" className={css.alone} onClick={() => setShowsAll(true)}>
          {t.showAll(ids.length)}
        </Button>
      )}
    </>
  )
}

function Budget({ gauges, currency }: { gauges: Gauge[]; currency: string }) {
  const t = useText(text)
  const gaugeText = useGaugeText(currency)
  const raise = useAction('limit_raise')
  const fullest = fullestFirst(gauges)[0] as Gauge
  return (
    <div role="group" aria-label={gaugeText.owner(fullest)} className={css.budget}>
      <strong>{gaugeText.owner(fullest)}</strong>
      {gauges.map((gauge) => (
        <Meter
          key={gauge.quantity}
          tone={budgetTone(gauge.used, gauge.limit)}
          label={gaugeText.share(gauge)}
          value={gauge.used}
          max={gauge.limit}
        />
      ))}
      {fullness(fullest) >= 1 && (
        <Button
          className={css.alone}
          onClick={() => raise.mutate({ scope: fullest.scope, key: fullest.key || undefined })}
        >
          {t.raise}
        </Button>
      )}
    </div>
  )
}
