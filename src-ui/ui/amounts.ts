import { WARNING_SHARE, type Quantity, type Usage } from '../../src-host/contract/spend.ts'
import type { Language } from '../dsh/client.ts'
import { useLanguage } from '../dsh/context.ts'
import { text } from './locales.ts'
import type { Tone } from './marks.tsx'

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
  return {
    atLeast,
    of,
    used: (quantity: Quantity, usage: Usage) =>
      quantity === 'cost' && usage.cost === null ? atLeast('cost', usage.known_cost) : of(quantity, usage[quantity]),
  }
}

export const useAmounts = (currency?: string) => amountsIn(useLanguage(), currency)

export function budgetTone(used: number, limit: number): Tone {
  if (used >= limit) return 'red'
  return used / limit >= WARNING_SHARE ? 'amber' : 'blue'
}
