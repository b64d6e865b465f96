import { openAsk, withdrawAsks } from '../asks/asks.ts'
import { getTask } from '../board/tasks.ts'
import type { WaitReason } from '../contract/task.ts'
import { holdTask, liveAttempts } from '../dispatch/attempts.ts'
import { readyTasks } from '../dispatch/queues.ts'
import type { Floor } from '../dispatch/floor.ts'
import { isQuotaError, type ModelError, type RequestEnd } from '../dsh/host.ts'
import { clip } from '../engine/text.ts'
import type { AskKind, Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { hasNotices } from '../orchestrator/notices.ts'
import { remembered } from '../store/remembered.ts'
import type { Attempt, Worker } from '../store/rows.ts'
import type { Entry } from './ledger.ts'

const FIRST_WAIT_MS = 10_000
const LONGEST_WAIT_MS = 30 * 60_000

/** A provider that has refused for quota or balance, and has served nothing since. */
interface Outage {
  provider: string
  refusals: number
  refused_at: number
  retry_at: number
}

const outagesOf = remembered(['spend_outages'], (db, squadId: number) =>
  db.all<Outage>('SELECT * FROM spend_outages WHERE squad_id = ?', squadId),
)

function outageOf({ db, squad }: View, provider: string | undefined): Outage | undefined {
  return outagesOf(db, squad.id).find((outage) => outage.provider === provider)
}

export function isBackingOff(view: View, provider: string | undefined): boolean {
  return (outageOf(view, provider)?.retry_at ?? 0) > view.now
}

/** When the wait is over one worker tries, and the rest follow once it has been served. */
export function quotaGate(floor: Floor, { provider }: Worker): WaitReason | undefined {
  const outage = outageOf(floor.view, provider)
  if (!outage) return undefined
  const isBeingTried = floor.work.some(
    ({ attempt, task }) => task.status === 'running' && floor.worker(attempt.worker)?.provider === provider,
  )
  const mustWait = outage.retry_at > floor.view.now || isBeingTried
  return mustWait ? { code: 'provider_quota', provider, retry_at: outage.retry_at } : undefined
}

/** A request that began before the last refusal says nothing new about the provider. */
export function followProvider(tx: Tx, { provider, at }: Entry, { error, finished }: RequestEnd): void {
  const outage = outageOf(tx, provider)
  if (outage && at <= outage.refused_at) return
  if (error && isQuotaError(error)) backOff(tx, provider, (outage?.refusals ?? 0) + 1, error)
  else if (outage && finished) endOutage(tx, provider)
}

function backOff(tx: Tx, provider: string, refusals: number, error: ModelError): void {
  const retryAt = tx.now + Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (refusals - 1))
  tx.db.run('REPLACE INTO spend_outages VALUES (?, ?, ?, ?, ?)', tx.squad.id, provider, refusals, tx.now, retryAt)
  record(tx, 'spend.provider_paused')
  if (refusals > 1) return
  openAsk(tx, providerQuota, {
    subject: provider,
    question: `${provider} is refusing requests for lack of quota or balance. Its workers are paused, and resume by themselves once it serves again.`,
    options: ['retry'],
    detail: clip(error.message, 1_000),
    params: { provider },
  })
}

function endOutage(tx: Tx, provider: string): void {
  tx.db.run('DELETE FROM spend_outages WHERE squad_id = ? AND provider = ?', tx.squad.id, provider)
  withdrawAsks(tx, providerQuota, provider)
  record(tx, 'spend.provider_resumed')
}

/** With nothing left to try the provider with, its ask would stay for good. */
export function endIdleOutages(tx: Tx): void {
  const sql = 'SELECT provider FROM spend_outages WHERE squad_id = ? AND retry_at <= ?'
  const due = tx.db.column<string>(sql, tx.squad.id, tx.now)
  if (due.length === 0 || liveAttempts(tx).length > 0 || readyTasks(tx, 1).length > 0) return
  if (hasNotices(tx, { urgent: true }) || tx.host.isBusy(tx.squad.orchestrator_session ?? '')) return
  for (const provider of due) endOutage(tx, provider)
}

/** An empty account is not the task's fault, so it uses up none of its retries. */
export function holdOnQuota(tx: Tx, attempt: Attempt, error: ModelError): boolean {
  if (isQuotaError(error)) holdTask(tx, getTask(tx, attempt.task_id))
  return isQuotaError(error)
}

export const providerQuota: AskKind = {
  kind: 'provider_quota',
  freeText: false,
  answered: (tx, ask) => endOutage(tx, String(ask.subject)),
}
