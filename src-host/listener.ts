import { decidePermission, mirrorQuestions } from './asks/mirrors.ts'
import { admit } from './dispatch/admission.ts'
import { confirmReport } from './dispatch/report.ts'
import type { HostListener, Step } from './dsh/host.ts'
import type { Engine } from './engine/engine.ts'
import { paragraphs } from './engine/text.ts'
import type { Member } from './engine/types.ts'
import { memberOf } from './roster/members.ts'
import { roleOf } from './tools/roles.ts'

/** Routes what happens in DSH to the part of Squad that it concerns. A read-only Squad only hands out roles. */
export function listenerFor(engine: Engine): HostListener {
  const ifMember = <Result>(session: string, work: (member: Member) => Result): Result | undefined => {
    const member = engine.writable ? memberOf(engine, session) : undefined
    return member && work(member)
  }
  const report = (error: unknown) => void engine.report(error)
  const nameOf = ({ squadId }: Member) => engine.view(squadId).squad.name
  // A request that can't be saved can't be held to a limit.
  const admitIfCountable = (member: Member, step: Step) =>
    engine.problems().length > 0 && step.stepsSincePerson !== 0 ? 'hold' : admit(engine, member, step)
  // The settle steps are what reacts to the change. Workers that finish together share them.
  function settleAfterChange({ squadId, session, worker }: Member): void {
    const ending = engine.host.lastTurn(session)?.kind
    if (worker && engine.host.isBusy(session)) engine.postponed.settleSoon(squadId)
    else if (worker && (ending === 'finished' || ending === 'halted')) engine.settleInLull(squadId)
    else engine.postponed.settleNow(squadId)
  }
  return {
    roleOf: (session) => roleOf(engine, session),
    isCurrent: (id) => engine.writable && engine.db.get('SELECT 1 FROM outbox WHERE message_id = ?', id) !== undefined,
    admit: (step) => ifMember(step.session, (member) => admitIfCountable(member, step)) ?? 'allow',
    stepStarted: (step) =>
      ifMember(step.session, (member) =>
        paragraphs(...engine.parts('onStep').map((part) => part(engine, member, step))),
      ),
    consumed: (session, id) => ifMember(session, () => engine.outbox.markConsumed(id)),
    heard: (session, from) =>
      ifMember(session, ({ squadId, worker }) => {
        if (!worker)
          engine.transact(squadId, (tx) => engine.parts('onOrchestratorMessage').forEach((part) => part(tx, from)))
      }),
    changed: (session) =>
      ifMember(session, (member) => {
        settleAfterChange(member)
        if (engine.isWatched()) engine.announce({ type: 'stale', squad: nameOf(member) })
      }),
    activity(session, activity) {
      if (!engine.isWatched()) return
      ifMember(
        session,
        (member) =>
          member.worker &&
          engine.announce({ type: 'activity', squad: nameOf(member), worker: member.worker.name, activity }),
      )
    },
    chatChanged: (session) => engine.announce({ type: 'chat', session }),
    callFinished: (call) =>
      ifMember(call.session, (member) =>
        engine.parts('onCall').forEach((part) => part(engine, member, call)?.catch(report)),
      ),
    stepFinished: (session, failedCall) => ifMember(session, (member) => confirmReport(engine, member, failedCall)),
    async requestStarted(request) {
      const starts = ifMember(request.session, (member) =>
        engine.parts('onRequest').map((part) => part(engine, member, request).catch(report)),
      )
      const endings = await Promise.all(starts ?? [])
      // A failure shows in health, and holds the next step.
      await engine.saved().catch(() => {})
      return async (end) => void (await Promise.all(endings.map((ended) => ended?.(end).catch(report))))
    },
    permission: (request, native) =>
      ifMember(request.session, (member) => decidePermission(engine, member, request, native)) ??
      native(request.signal ?? engine.closed),
    questions: async (request, native) =>
      ifMember(request.session, (member) => mirrorQuestions(engine, member, request, native)),
  }
}
