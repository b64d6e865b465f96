import { QUANTITIES, TOKEN_KINDS, type Usage } from '../../src-host/contract/spend.ts'
import { useAmounts } from '../ui/amounts.ts'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import css from './spend.module.css'

/** `ever` adds the all-time figure under each of the three quantities. */
export function Totals({ usage, ever, currency }: { usage: Usage; ever?: Usage; currency: string }) {
  const t = useText(text)
  const amounts = useAmounts(currency)
  const notes = [
    t.weighting,
    usage.unpriced > 0 && t.unpriced(usage.unpriced),
    usage.unmetered > 0 && t.unmetered(usage.unmetered),
  ]
  return (
    <div className={css.totals}>
      <dl className={css.tiles}>
        {QUANTITIES.map((quantity) => (
          <div key={quantity}>
            <dt>{t.quantities[quantity]}</dt>
            <dd className={css.figure}>{amounts.used(quantity, usage)}</dd>
            {ever && ever.requests > usage.requests && <dd>{t.inAll(amounts.used(quantity, ever))}</dd>}
          </div>
        ))}
      </dl>
      <dl className={css.kinds}>
        {TOKEN_KINDS.map((kind) => (
          <div key={kind}>
            <dt>{t.kinds[kind]}</dt>
            <dd>{amounts.of('tokens', usage[`${kind}_tokens`])}</dd>
          </div>
        ))}
      </dl>
      <p className={css.note}>{notes.filter(Boolean).join(' ')}</p>
    </div>
  )
}
