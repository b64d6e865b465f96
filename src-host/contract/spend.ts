export const QUANTITIES = ['tokens', 'requests', 'cost'] as const
export type Quantity = (typeof QUANTITIES)[number]

export const TOKEN_KINDS = ['input', 'output', 'cache_read', 'cache_write'] as const

/** How much of each quantity may be spent. Null is no limit. */
export type Allowance = Record<Quantity, number | null>

export const LIMIT_SCOPES = ['task', 'worker', 'squad'] as const

/** A task's limit covers all its attempts. A worker's and the squad's cover one day. */
export type SpendLimits = Record<(typeof LIMIT_SCOPES)[number], Allowance>

/** `group` is a task that has a budget of its own, together with the tasks under it. */
export type BudgetScope = keyof SpendLimits | 'group'

export const WARNING_SHARE = 0.8
export const MOST_PRICES = 200

/** Null means unknown. Token counts are null only if no request reported any. */
export interface Usage {
  requests: number
  /** Without cache reads and writes. */
  input_tokens: number | null
  output_tokens: number | null
  cache_read_tokens: number | null
  cache_write_tokens: number | null
  /** What limits count: all four together, cache reads at a tenth. */
  tokens: number | null
  /** Null if any request is unpriced or unmetered. */
  cost: number | null
  /** The cost of the other requests. */
  known_cost: number
  /** Requests that the price book has no price for. */
  unpriced: number
  /** Requests that ended without saying what they used. */
  unmetered: number
}

export type UsageBrief = Pick<Usage, 'requests' | 'tokens' | 'cost'>

/** One quantity of one budget. */
export interface Gauge {
  scope: BudgetScope
  /** A task's id, a worker's name, or '' for the squad. */
  key: string
  quantity: Quantity
  used: number
  /** Requests that `used` leaves out, for lack of a price or of any usage. */
  uncounted: number
  limit: number
}

/** Prices are for a million tokens. */
export interface Price {
  provider: string
  /** `*` stands for any model of the provider. */
  model: string
  /** Times of day as `HH:MM`, which may span midnight. Without them, all day. */
  from?: string
  to?: string
  input: number
  output: number
  cache_read?: number
  cache_write?: number
}

export interface PriceBook {
  currency: string
  /** The zone of each price's `from` and `to`. */
  time_zone: string
  prices: Price[]
}

export interface BudgetsView {
  currency: string
  today: Usage
  /** The squad's day, each task under way or stopped by a limit, and each worker that has worked today. */
  gauges: Gauge[]
}

export interface ErrorGroup {
  fingerprint: string
  /** A tool's name, or a model as `provider/model`. */
  source: string
  sample: string
  count: number
  last_at: number
  worker: string | null
  task: number | null
}

export interface SpendView extends BudgetsView {
  total: Usage
  /** Over the days asked for, as are `series`, `by_worker` and `by_model`. */
  period: Usage
  /** By day (`2027-01-31`), or for one day by hour (`09`), in the time zone of DSH's machine. */
  series: ({ label: string } & Usage)[]
  /** A null worker is the orchestrator. */
  by_worker: ({ worker: string | null } & Usage)[]
  by_model: ({ model: string } & Usage)[]
  /** The tasks that have used the most tokens, ever. */
  by_task: ({ id: number; title: string } & Usage)[]
  limits: SpendLimits
  errors: ErrorGroup[]
}

export interface TaskSpend {
  currency: string
  usage: Usage
  gauges: Gauge[]
}

declare module './task.ts' {
  interface WaitReasons {
    spend_limit: Gauge
    /** The loop breaker has paused it, and the person has been asked. */
    looping: object
    provider_quota: { provider: string; retry_at: number }
  }

  interface Card {
    /** Weighted as limits count them. Absent until it has used some. */
    tokens?: number
    /** Its worker has been silent for too long. */
    stuck?: boolean
  }
}

declare module './squad.ts' {
  interface WorkerView {
    /** Ever, its subagents included. */
    spend?: UsageBrief
    /** The size of its latest prompt; null if unknown. */
    context_tokens?: number | null
  }
}
