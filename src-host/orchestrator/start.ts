import { basename } from 'node:path'
import { z } from 'zod'
import { findAsk, openAsk } from '../asks/asks.ts'
import { describeCounts } from '../board/describe.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { defineCommand } from '../engine/define.ts'
import { clip, lines, listed } from '../engine/text.ts'
import type { AskKind, Caller, Core, Tx } from '../engine/types.ts'
import { record, updateSquad } from '../engine/writes.ts'
import { memberOf } from '../roster/members.ts'
import { realFolder } from '../roster/projects.ts'
import { findSquad, setObjective, toSquadView } from '../roster/squads.ts'
import { notify } from './notices.ts'
import { progressOf } from './progress.ts'
import { orchestratorUnavailable, pendingWake, setOrchestrator } from './wake.ts'

const Start = z.strictObject({
  name: input.name.optional(),
  objective: input.longText.optional(),
  session_id: input.line(200).optional().describe('The open chat that becomes the orchestrator'),
})
type Start = z.output<typeof Start>

const sessionOf = (caller: Caller, { session_id }: Start) => ('call' in caller ? caller.call.session : session_id)

function findOrCreateSquad(core: Core, draft: Start, caller: Caller): number {
  const session = sessionOf(caller, draft)
  const chat = session === undefined ? undefined : core.host.describe(session)
  const member = session === undefined ? undefined : memberOf(core, session)
  const named = draft.name === undefined ? undefined : findSquad(core, draft.name)
  if (member?.worker || chat?.isSubagent)
    throw new SquadError('conflict', "A worker or subagent can't run a squad. Use an ordinary chat.")
  if (member && (draft.name === undefined || named === member.squadId)) return member.squadId
  if (member) {
    throw new SquadError(
      'conflict',
      `This chat already runs the squad "${core.view(member.squadId).squad.name}". Use that one, or start the other in a new chat.`,
    )
  }
  if (session !== undefined && !chat)
    throw new SquadError('not_found', 'That chat is not open. Open it, then try again.')
  const name = draft.name ?? freeName(core, basename(chat?.folder ?? '') || 'squad')
  return named ?? core.db.insert('squads', { name, concurrency: core.settings.concurrency, created_at: Date.now() })
}

export function freeName(core: Core, wanted: string): string {
  const stem = clip(wanted, LIMITS.nameCharacters - 6)
  let name = stem
  for (let count = 2; findSquad(core, name) !== undefined; count++) name = `${stem}-${count}`
  return name
}

function adopt(tx: Tx, session: string): void {
  const folder = tx.host.describe(session)?.folder
  setOrchestrator(tx, session)
  if (folder) updateSquad(tx, { project: realFolder(folder) ?? folder })
}

/** A chat that is merely not in memory, as after a restart, still counts while its squad has work to wake it for. */
function isOrchestratorGone(tx: Tx): boolean {
  const session = tx.squad.orchestrator_session
  if (session === null || findAsk(tx, orchestratorUnavailable, '')) return true
  return tx.host.describe(session)?.archived ?? (progressOf(tx) === 'drained' && !pendingWake(tx))
}

/** Returns false if the person has to agree first. */
function adoptOrAsk(tx: Tx, session: string): boolean {
  if (session === tx.squad.orchestrator_session) return true
  if (tx.caller.kind === 'person' || isOrchestratorGone(tx)) return (adopt(tx, session), true)
  openAsk(tx, takeover, {
    subject: session,
    question: `Another chat wants to take over the squad "${tx.squad.name}" from its orchestrator. Allow that?`,
    options: ['allow', 'deny'],
    detail: tx.host.describe(session)?.folder,
  })
  return false
}

export const takeover: AskKind = {
  kind: 'takeover',
  freeText: false,
  answered(tx, ask, answer) {
    const session = String(ask.subject)
    if (answer !== 'allow') return
    if (memberOf(tx.core, session))
      throw new SquadError('conflict', 'That chat runs a squad by now, so it can only be denied.')
    adopt(tx, session)
    notify(tx, {
      urgent: true,
      text: 'The person has made you the orchestrator of this squad. squad_status shows where it stands.',
    })
  },
}

export const start = defineCommand({
  name: 'start',
  description:
    'Make this chat the orchestrator of a squad: worker agents that do tasks in parallel, in one or more projects. For large or multi-project jobs, or when asked. An existing name adopts that squad.',
  forOrchestrator: { description: 'Set the objective: Squad prompts you until squad_finish.', omit: ['name'] },
  callers: ['chat', 'orchestrator', 'person'],
  personOnly: ['session_id'],
  exclusive: true,
  input: Start,
  squadFor: findOrCreateSquad,
  run(tx, draft) {
    const session = sessionOf(tx.caller, draft)
    const pending = session !== undefined && !adoptOrAsk(tx, session)
    if (!pending && draft.objective?.trim()) setObjective(tx, draft.objective)
    record(tx, 'squad.started')
    return { squad: toSquadView(tx), pending }
  },
  render({ squad, pending }, { host }) {
    if (pending)
      return `Another chat runs the squad "${squad.name}". The person has been asked in the Squad panel whether you may take over, and you will be told if so. For separate work, use another name.`
    const workspaces = host.catalog().workspaces.map(({ name }) => name)
    return lines(
      `You are the orchestrator of the squad "${squad.name}", and now have the squad_ tools.`,
      squad.workers > 0 && `It has ${squad.workers} workers and ${describeCounts(squad.counts)}; see squad_status.`,
      workspaces.length > 0 && `Workspaces: ${clip(listed(workspaces, 30), 1_500)}.`,
    )
  },
})
