import { z } from 'zod'
import { MOST_ROUNDS } from './objective.ts'

const milliseconds = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)

/** The plugin's `config` in a profile's cordis.patch.yml. */
export const Settings = z.strictObject({
  concurrency: z.number().int().min(1).max(200).default(8).describe('How many tasks a new squad runs at once.'),
  model_retries: z
    .number()
    .int()
    .min(0)
    .max(10)
    .default(2)
    .describe("Retries after a model error, on top of DSH's own."),
  retry_delay_ms: milliseconds
    .default(5_000)
    .describe('The wait before the first retry. Each later one waits four times as long.'),
  objective_rounds: z
    .number()
    .int()
    .min(0)
    .max(MOST_ROUNDS)
    .default(10)
    .describe('How many times Squad continues an objective before it asks you.'),
  burst_ms: milliseconds
    .default(1_000)
    .describe('How long news is gathered before the orchestrator is woken to decide.'),
  chat_grace_ms: milliseconds
    .default(60_000)
    .describe('How long after you talk to a worker it is told to go on with its task.'),
  escalate_ms: milliseconds
    .default(600_000)
    .describe('How long an ask waits for the orchestrator before it passes to you.'),
  release_idle_ms: milliseconds
    .default(600_000)
    .describe('How long an idle worker stays in memory while no browser is open.'),
  check_retries: z
    .number()
    .int()
    .min(0)
    .max(10)
    .default(2)
    .describe('How many times failed checks go back to the worker before you are asked.'),
  check_timeout_ms: milliseconds
    .min(100)
    .default(600_000)
    .describe("How long a check or set-up command may run. DSH's own shell limit also applies."),
  review_limit: z
    .number()
    .int()
    .min(1)
    .default(10)
    .describe('How many tasks may wait for your review before nothing new starts, unless a squad sets its own.'),
  stuck_ms: milliseconds
    .default(900_000)
    .describe('How long a worker may be silent before it is flagged as stuck; eight times that during a call or job.'),
  tick_ms: milliseconds.min(10).default(1_000).describe('How often Squad looks at the clock.'),
  banner: z.string().max(500).optional().describe('A notice for the top of the panel.'),
})

export type Settings = z.output<typeof Settings>

/** The settings that the person can also change on Squad's page in DSH's settings. */
export type Defaults = Omit<Settings, 'tick_ms' | 'banner'>
export type DefaultName = keyof Defaults

export interface DefaultView {
  name: DefaultName
  value: number
  /** What applies unless the page overrides it. */
  configured: number
  minimum: number
  maximum: number
}

export interface DefaultsView {
  items: DefaultView[]
}
