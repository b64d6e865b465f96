import { z } from 'zod'
import { getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMIT_SCOPES } from '../contract/spend.ts'
import { defineCommand } from '../engine/define.ts'
import type { TeamLimits, Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { getWorker } from '../roster/workers.ts'
import { firstReached, limitsOf, SQUAD, type Budget } from './budgets.ts'
import { raiseAndResume, tripAllReached } from './trips.ts'

const count = z.number().int().min(1).max(1e12)
const money = z.number().min(0.0001).max(1e12)
const Allowance = z.strictObject({ tokens: count.nullish(), requests: count.nullish(), cost: money.nullish() })
export const LimitsInput = z.strictObject({ task: Allowance, worker: Allowance, squad: Allowance }).partial()

function setLimits(tx: Tx, changes: z.output<typeof LimitsInput>) {
  const limits = structuredClone(limitsOf(tx))
  for (const scope of LIMIT_SCOPES) {
    for (const [quantity, amount] of Object.entries(changes[scope] ?? {})) {
      if (Reflect.get(limits[scope], quantity) === amount) continue
      Object.assign(limits[scope], { [quantity]: amount })
      // The figure that the person has just set is the limit, whatever they added to the old one.
      tx.db.run(
        'DELETE FROM spend_raises WHERE squad_id = ? AND scope = ? AND quantity = ?',
        tx.squad.id,
        scope,
        quantity,
      )
    }
  }
  tx.db.run('REPLACE INTO spend_limits VALUES (?, ?)', tx.squad.id, JSON.stringify(limits))
  record(tx, 'spend.limits_set')
  tripAllReached(tx)
  return { limits }
}

export const spendLimits: TeamLimits = { name: 'spend', schema: LimitsInput, read: limitsOf, apply: setLimits }

export const limitsSet = defineCommand({
  name: 'limits_set',
  description:
    "Change the limits of each task, each worker's day and the squad's day. Null lifts one; what is left out stays.",
  callers: ['person'],
  input: LimitsInput,
  run: setLimits,
})

function budgetNamed(tx: Tx, scope: Budget['scope'], key: string | undefined): Budget {
  if (scope === 'squad') return SQUAD
  if (!key) throw new SquadError('invalid_input', `Say which ${scope} in "key".`)
  return { scope, key: scope === 'worker' ? getWorker(tx, key).name : String(getTask(tx, key).id) }
}

export const limitRaise = defineCommand({
  name: 'limit_raise',
  description:
    "Raise a limit that is reached by as much again, and resume. `key` is a task's id or a worker's name. A daily limit is raised for today only.",
  callers: ['person'],
  input: z.strictObject({ scope: z.enum([...LIMIT_SCOPES, 'group']), key: input.line(100).optional() }),
  run(tx, { scope, key }) {
    const budget = budgetNamed(tx, scope, key)
    if (!firstReached(tx, [budget]))
      throw new SquadError('conflict', 'That limit is not reached, so it needs no raise.')
    return { gauges: raiseAndResume(tx, budget) }
  },
})
