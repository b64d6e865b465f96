import { z } from 'zod'
import * as input from '../contract/inputs.ts'
import { checkList, shellCommand } from '../contract/review.ts'
import type { TableRule } from '../engine/types.ts'
import { EMPTY } from './dossier.ts'
import { DEFAULTS } from './rules.ts'

// Terms, rules and the record of past checks carry over. Branches, commits and checkouts stay with the original.

const text = z.string()
const texts = z.array(text)
const Standing = z.enum(['passed', 'failed', 'not_run', 'stale', 'overridden', 'unverified'])
const Run = z.object({
  command: text,
  outcome: z.enum(['passed', 'failed', 'not_run']),
  exit_code: z.number().nullable(),
  timed_out: z.boolean(),
  duration_ms: z.number(),
  output: text,
})

const CarriedDossier = z.object({
  criteria: texts,
  checks: checkList,
  review: input.name.nullable(),
  locked: z.object({ criteria: texts, checks: checkList, review: z.boolean() }),
  submission: z.object({ text, by: text }).nullable(),
  evidence: z
    .object({ at: z.number(), on: z.enum(['work', 'merged']), runs: z.array(Run), faults: texts })
    .transform((evidence) => ({ ...evidence, fingerprint: null, commit: null }))
    .nullable(),
  standing: Standing.nullable(),
  acceptedBy: text.nullable(),
  feedback: text.nullable(),
})

const CarriedRules = z.object({
  // The repository is found afresh, once the person has allowed the folder.
  isolation: z.enum(['off', 'pending', 'on', 'in_place']).transform((was) => (was === 'off' ? was : 'pending')),
  setup: shellCommand.nullable(),
  checks: checkList,
  locked: checkList,
  decided: z.boolean(),
})

const narrowed = (shape: z.ZodType<object>, rest: object) =>
  input.jsonOf(shape).transform((json) => JSON.stringify({ ...rest, ...shape.parse(JSON.parse(json)) }))

export const TABLES: TableRule[] = [
  {
    name: 'review_tasks',
    checks: { standing: Standing, dossier: narrowed(CarriedDossier, EMPTY) },
    reset: () => ({
      round: 0,
      stage: null,
      outside_count: 0,
      checked_at: null,
      unmerged_branch: null,
      branch_worker: null,
    }),
  },
  { name: 'review_projects', checks: { rules: narrowed(CarriedRules, DEFAULTS) } },
  { name: 'review_limits', checks: { most: z.number().int().min(1) } },
  { name: 'checkouts', leftOut: "the original's folders" },
  { name: 'landed_branches', leftOut: "the original's branches" },
]
