import type { Gauge } from '../../src-host/contract/spend.ts'
import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'
import { amountsIn } from '../ui/amounts.ts'
import { text } from './locales.ts'

export function gaugeTextIn(language: Language, currency?: string) {
  const t = text[language]
  const { of, atLeast } = amountsIn(language, currency)
  const ratio = ({ quantity, used, limit, uncounted }: Gauge) =>
    [(uncounted > 0 ? atLeast : of)(quantity, used), of(quantity, limit)] as const
  return {
    share: (gauge: Gauge) => t.withUnit(t.share(...ratio(gauge)), gauge.quantity),
    /** What is used, with its unit, where a meter shows the limit. */
    brief: (gauge: Gauge) => t.withUnit(ratio(gauge)[0], gauge.quantity),
    owner: ({ scope, key }: Gauge) => t.owners[scope](key),
  }
}

export const useGaugeText = (currency?: string) => gaugeTextIn(useLanguage(), currency)

export const fullness = ({ used, limit }: Gauge) => used / limit

export const fullestFirst = (gauges: Gauge[]) => gauges.toSorted((a, b) => fullness(b) - fullness(a))
