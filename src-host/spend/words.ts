import type { Gauge, Usage } from '../contract/spend.ts'

// Spend in English, for a model and for asks.

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const money = (amount: number, currency: string) => `${Number(amount.toPrecision(4))} ${currency}`

export function describeGauge({ scope, key, quantity, used, limit }: Gauge, currency: string): string {
  const owner = { squad: 'The squad', worker: key, task: `Task #${key}`, group: `#${key} with its subtasks` }[scope]
  const amounts = {
    tokens: `${compact.format(used)} of ${compact.format(limit)} tokens (cache reads count a tenth)`,
    requests: `${used} of ${limit} requests`,
    cost: `${money(used, currency)} of a cost limit of ${money(limit, currency)}`,
  }[quantity]
  return `${owner} has used ${amounts}${scope === 'squad' || scope === 'worker' ? ' today' : ''}.`
}

export function describeUsage({ requests, tokens, cost, known_cost }: Usage, currency: string): string {
  const unknownCost = known_cost > 0 ? `at least ${money(known_cost, currency)}` : 'unknown'
  const tokenCount = tokens === null ? 'tokens unknown' : `${compact.format(tokens)} tokens`
  return `${requests} requests, ${tokenCount}, cost ${cost === null ? unknownCost : money(cost, currency)}`
}
