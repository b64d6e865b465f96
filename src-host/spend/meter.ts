import { WARNING_SHARE, type Gauge } from '../contract/spend.ts'
import { isQuotaError, type FinishedCall, type ModelRequest, type RequestEnd } from '../dsh/host.ts'
import type { Core, Member, Tx } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { followCall, followRequest } from './breaker.ts'
import { budgetsOf, gaugesOf, isDaily, isReached } from './budgets.ts'
import { countError } from './errors.ts'
import { resumeOrchestratorLater } from './guard.ts'
import { closeEntry, openEntry, shareOf } from './ledger.ts'
import { followProvider } from './quota.ts'
import { spenderOf, type Spender } from './spender.ts'
import type { Sums } from './totals.ts'
import { trip } from './trips.ts'

export const isNear = ({ used, limit }: Gauge) => used >= limit * WARNING_SHARE

const placeOf = ({ worker, taskId }: Spender) => ({ worker: worker ?? null, task: taskId ?? null })

/** Warns or asks about each limit that a change to the ledger has brought near or reached. */
function watchLimits(tx: Tx, { worker, taskId }: Spender, change: Sums): void {
  const read = (without?: Sums) => budgetsOf(tx, worker, taskId).flatMap((budget) => gaugesOf(tx, budget, without))
  const after = read()
  if (!after.some(isNear)) return
  const before = read(change)
  for (const [index, gauge] of after.entries()) {
    if (!isNear(gauge) || isNear(before[index] as Gauge)) continue
    record(tx, 'spend.limit_near', {
      worker: gauge.scope === 'squad' ? null : worker,
      task_id: isDaily(gauge) ? null : taskId,
    })
  }
  // Other work waits on these. A task's own limit matters only if the task goes on.
  const shared = after.find((gauge) => gauge.scope !== 'task' && isReached(gauge))
  if (shared) trip(tx, shared)
}

export async function meterRequest(core: Core, member: Member, request: ModelRequest) {
  const spender = spenderOf(core, member)
  const entry = await core.keepBooks(member.squadId, (tx) => {
    const opened = openEntry(tx, member, spender.taskId, request)
    watchLimits(tx, spender, shareOf(opened))
    return opened
  })
  return async (end: RequestEnd) => {
    const { error } = end
    followRequest(spender, request, end)
    await core.keepBooks(member.squadId, (tx) => {
      watchLimits(tx, spender, closeEntry(tx, entry.id, member.session, end))
      followProvider(tx, entry, end)
      if (!error) return
      countError(tx, `${request.provider}/${request.model}`, error.message, placeOf(spender))
      if (isQuotaError(error) && !member.worker && request.purpose === 'turn') resumeOrchestratorLater(tx)
    })
    core.announce({ type: 'stale', squad: spender.view.squad.name })
  }
}

export function meterCall(core: Core, member: Member, call: FinishedCall): Promise<void> | void {
  const spender = spenderOf(core, member)
  followCall(spender, call)
  if (call.failed)
    return core.keepBooks(member.squadId, (tx) => countError(tx, call.tool, call.result, placeOf(spender)))
}
