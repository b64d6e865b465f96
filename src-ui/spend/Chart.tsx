import { useState, type KeyboardEvent } from 'react'
import type { Quantity, SpendView } from '../../src-host/contract/spend.ts'
import { useLanguage } from '../dsh/context.ts'
import { useAmounts } from '../ui/amounts.ts'
import { useText } from '../ui/text.ts'
import css from './chart.module.css'
import { text } from './locales.ts'

type Point = SpendView['series'][number]

const MOST_LABELS = 7

/** One bar for each hour or day. The pointer or the arrow keys pick one to read. */
export function Chart({ series, quantity, currency }: Pick<SpendView, 'series' | 'currency'> & { quantity: Quantity }) {
  const t = useText(text)
  const language = useLanguage()
  const amounts = useAmounts(currency)
  const [picked, setPicked] = useState<string>()
  const valueOf = (point: Point) => (quantity === 'cost' ? point.known_cost : (point[quantity] ?? 0))
  const nameOf = ({ label }: Point) =>
    label.includes('-')
      ? new Date(`${label}T12:00`).toLocaleDateString(language, { month: 'short', day: 'numeric' })
      : `${label}:00`
  const most = Math.max(...series.map(valueOf))
  const latest = series.findLast(({ requests }) => requests > 0)
  const current = series.find(({ label }) => label === picked) ?? latest ?? (series.at(-1) as Point)
  const index = series.indexOf(current)
  const reading = `${nameOf(current)} · ${amounts.used(quantity, current)}`
  const labelEvery = Math.ceil(series.length / MOST_LABELS)

  function onKeyDown(event: KeyboardEvent): void {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: series.length - 1 }[event.key]
    if (target === undefined) return
    event.preventDefault()
    setPicked((series[target] ?? current).label)
  }

  return (
    <div className={css.chart}>
      <p className={css.scale} aria-hidden>
        <span>{most > 0 && amounts.of(quantity, most)}</span>
        <strong>{reading}</strong>
      </p>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${t.overTime}: ${t.quantities[quantity]}`}
        aria-valuemin={0}
        aria-valuemax={series.length - 1}
        aria-valuenow={index}
        aria-valuetext={reading}
        className={css.bars}
        onKeyDown={onKeyDown}
        onPointerLeave={() => setPicked(undefined)}
      >
        {series.map((point, position) => (
          <div
            key={point.label}
            data-current={point === current || undefined}
            onPointerEnter={() => setPicked(point.label)}
          >
            {valueOf(point) > 0 && <i style={{ height: `${(valueOf(point) / most) * 100}%` }} />}
            {valueOf(point) === 0 && point[quantity] === null && <b>?</b>}
            {position % labelEvery === Math.floor(labelEvery / 2) && <small>{nameOf(point)}</small>}
          </div>
        ))}
      </div>
    </div>
  )
}
