import { findAsk, openAsk, withdrawAsks } from '../asks/asks.ts'
import { sendOnce } from '../engine/messages.ts'
import { oneLine } from '../engine/text.ts'
import type { AskKind, Effect, Tx, View } from '../engine/types.ts'
import { enqueue, record, updateSquad } from '../engine/writes.ts'
import { refreshRole } from '../roster/sessions.ts'
import type { OutboxRow } from '../store/rows.ts'
import { deleteNotices, markAsksShown, releaseNotices, takeDigest } from './digest.ts'
import { hasNotices } from './notices.ts'
import { progressOf } from './progress.ts'

const wakeLane = ({ squad }: View) => `wake:${squad.id}`

export function pendingWake(view: View): OutboxRow<string> | undefined {
  return view.db.get('SELECT * FROM outbox WHERE lane = ?', wakeLane(view))
}

/** The one rule for waking the orchestrator: it has something to decide, or news and a drained board. */
export function wakeReason(view: View): 'drained' | 'decision' | undefined {
  if (!hasNotices(view)) return undefined
  if (progressOf(view) === 'drained') return 'drained'
  return hasNotices(view, { urgent: true }) ? 'decision' : undefined
}

/** Whether Squad may start a turn of the orchestrator at all. */
export function mayWake(view: View): boolean {
  const { squad, core } = view
  if (squad.orchestrator_session === null || squad.paused_by || findAsk(view, orchestratorUnavailable, '')) return false
  return core.parts('wakeGates').every((allows) => allows(view))
}

/** Whether the orchestrator is idle and could be woken, with no wake on its way. */
export function isAtRest(view: View): boolean {
  const isBusy = view.host.isBusy(String(view.squad.orchestrator_session))
  return !isBusy && !pendingWake(view) && mayWake(view) && !wakeReason(view)
}

export function scheduleWake(tx: Tx): void {
  const reason = wakeReason(tx)
  if (!reason || !mayWake(tx)) return
  const row = pendingWake(tx)
  // While work goes on, more news may follow and share the wake.
  if (!row) enqueue(tx, wake, {}, { lane: wakeLane(tx), delayMs: reason === 'drained' ? 0 : tx.core.settings.burst_ms })
  else if (reason === 'drained' && row.tries === 0 && row.not_before > 0)
    tx.db.update('outbox', { id: row.id }, { not_before: 0 })
}

export const wake: Effect<object> = {
  kind: 'wake',
  check(view, row) {
    const carriesNews = view.db.get(
      'SELECT 1 FROM notices WHERE squad_id = ? AND message_id = ?',
      view.squad.id,
      row.message_id,
    )
    if (!carriesNews && !wakeReason(view)) return 'drop'
    return mayWake(view) && !view.host.isBusy(String(view.squad.orchestrator_session)) ? 'run' : 'wait'
  },
  async run(view, row) {
    const session = String(view.squad.orchestrator_session)
    await view.host.open(session)
    await sendOnce(view, wake, row, session, (tx) => {
      const text = `Update from Squad. ${takeDigest(tx, row.message_id)}`
      return { text, summary: oneLine(text.split('\n', 1)[0] ?? '', 120) }
    })
    return (tx) => deleteNotices(tx, row.message_id)
  },
  consumed(tx, row) {
    markAsksShown(tx, row.message_id)
    record(tx, 'orchestrator.woken')
  },
  failed(tx, row, error) {
    releaseNotices(tx, row.message_id)
    openAsk(tx, orchestratorUnavailable, {
      subject: '',
      question:
        "The orchestrator's chat can't be woken. Workers carry on. Try again, or go on without it? Any chat can take over with /squad and the squad's name.",
      options: ['retry', 'detach'],
      detail: error,
    })
  },
}

export const orchestratorUnavailable: AskKind = {
  kind: 'orchestrator_unavailable',
  freeText: false,
  answered: (tx, _ask, answer) => answer === 'detach' && setOrchestrator(tx, null),
  dismissed: (tx) => setOrchestrator(tx, null),
}

/** News that the old orchestrator has not had is kept for the next one. */
export function setOrchestrator(tx: Tx, session: string | null): void {
  const row = pendingWake(tx)
  if (row) releaseNotices(tx, row.message_id)
  tx.db.run('DELETE FROM outbox WHERE lane = ?', wakeLane(tx))
  withdrawAsks(tx, orchestratorUnavailable, '')
  for (const affected of [tx.squad.orchestrator_session, session]) if (affected) refreshRole(tx, affected)
  updateSquad(tx, { orchestrator_session: session })
  record(tx, session ? 'squad.adopted' : 'squad.detached')
}
