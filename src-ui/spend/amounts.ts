import {
  WARNING_SHARE,
  type BudgetsView,
  type Gauge,
  type Quantity,
  type Usage,
} from '../../src-host/contract/spend.ts'
import { useRoute } from '../api/queries.ts'
import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'
import type { Tone } from '../ui/marks.tsx'
import { text } from './locales.ts'

/** Tokens, requests and money as text. Without a currency, money is a bare number. */
export function amountsIn(language: Language, currency?: string) {
  const t = text[language]
  function of(quantity: Quantity, amount: number | null): string {
    if (amount === null) return t.unknown
    if (quantity === 'requests') return amount.toLocaleString(language)
    if (quantity === 'tokens')
      return amount.toLocaleString(language, { notation: 'compact', maximumSignificantDigits: 3 })
    const digits = { minimumFractionDigits: 2, maximumFractionDigits: amount < 0.1 ? 4 : 2 }
    return amount.toLocaleString(language, {
      ...digits,
      ...(currency && { style: 'currency', currency, currencyDisplay: 'narrowSymbol' }),
    })
  }
  /** An amount that is only partly known. */
  const atLeast = (quantity: Quantity, known: number) => (known > 0 ? `≥ ${of(quantity, known)}` : t.unknown)
  const ratio = ({ quantity, used, limit, uncounted }: Gauge) =>
    [(uncounted > 0 ? atLeast : of)(quantity, used), of(quantity, limit)] as const
  return {
    of,
    used: (quantity: Quantity, usage: Usage) =>
      quantity === 'cost' && usage.cost === null ? atLeast('cost', usage.known_cost) : of(quantity, usage[quantity]),
    share: (gauge: Gauge) => t.withUnit(t.share(...ratio(gauge)), gauge.quantity),
    /** What is used, with its unit, where a meter shows the limit. */
    brief: (gauge: Gauge) => t.withUnit(ratio(gauge)[0], gauge.quantity),
    owner: ({ scope, key }: Gauge) => t.owners[scope](key),
  }
}

export const useAmounts = (currency?: string) => amountsIn(useLanguage(), currency)

export const useBudgets = () => useRoute<BudgetsView>('spend/budgets').data

export const fullness = ({ used, limit }: Gauge) => used / limit

export const fullestFirst = (gauges: Gauge[]) => gauges.toSorted((a, b) => fullness(b) - fullness(a))

export function toneOf(gauge: Gauge): Tone {
  if (fullness(gauge) >= 1) return 'red'
  return fullness(gauge) >= WARNING_SHARE ? 'amber' : 'blue'
}
