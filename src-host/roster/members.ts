import { SquadError } from '../contract/errors.ts'
import type { ToolCall } from '../dsh/host.ts'
import type { Caller, Core, Member } from '../engine/types.ts'
import { remembered } from '../store/remembered.ts'
import type { Worker } from '../store/rows.ts'
import { WORKERS } from './workers.ts'

const findMember = remembered(['workers', 'former_sessions', 'squads'], (db, session: string): Member | undefined => {
  const worker = db.get<Worker>(`${WORKERS} WHERE session_id = ?`, session) ?? formerWorker(db, session)
  const squadId = worker?.squad_id ?? db.value<number>('SELECT id FROM squads WHERE orchestrator_session = ?', session)
  return squadId === undefined ? undefined : { squadId, session, worker }
})

/** A closed worker stays a member, so that its limits still hold if its chat is used. */
export function memberOf({ db }: Core, session: string): Member | undefined {
  const member = findMember(db, session)
  return member && { ...member, worker: member.worker && { ...member.worker } }
}

/** A session that its worker has left behind counts as a closed, read-only copy of that worker. */
function formerWorker(db: Core['db'], session: string): Worker | undefined {
  const former = db.get<{ worker_id: number; ended_at: number }>(
    'SELECT * FROM former_sessions WHERE session_id = ?',
    session,
  )
  if (!former) return undefined
  const worker = db.get<Worker>(`${WORKERS} WHERE id = ?`, former.worker_id) as Worker
  return { ...worker, session_id: session, access: 'read-only', closed_at: former.ended_at }
}

function openMemberOf(core: Core, session: string): Member | undefined {
  const member = memberOf(core, session)
  if (member?.worker?.closed_at)
    throw new SquadError('forbidden', 'You have been closed and are no longer in the squad. End your turn.')
  return member
}

/** Who is behind a tool call. It comes from the session, never from an argument. */
export function callerOf(core: Core, call: ToolCall): { caller: Caller; squadId(): number } {
  const member = openMemberOf(core, call.session)
  const worker = member?.worker
  return {
    caller: worker ? { kind: 'worker', call, worker } : { kind: member ? 'orchestrator' : 'chat', call },
    squadId() {
      // The call may have waited for its turn, behind one that ended its part in the squad.
      if (member && openMemberOf(core, call.session)) return member.squadId
      throw new SquadError('forbidden', 'This chat does not run a squad. Call squad_start first.')
    },
  }
}
