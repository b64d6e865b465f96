import { z } from 'zod'
import { countOpenAsks, openAsks } from '../asks/asks.ts'
import { describeCard, describeCounts } from '../board/describe.ts'
import { readBoard } from '../board/queries.ts'
import { countTasks } from '../board/tasks.ts'
import type { TaskStatus } from '../contract/task.ts'
import type { FinishedCall, Step } from '../dsh/host.ts'
import { defineCommand } from '../engine/define.ts'
import { clip, fitting, lines } from '../engine/text.ts'
import type { Core, Member, Tx, View } from '../engine/types.ts'
import { atOnce } from '../engine/steps.ts'
import { readRoster } from '../roster/queries.ts'
import { deleteNotices, describeAsk, markAsksShown, releaseNotices, takeDigest } from './digest.ts'
import { progressOf } from './progress.ts'
import { wakeReason } from './wake.ts'

/** As many lines as fit, and how many were left out. */
function section(heading: string, items: string[], bytes: number, total = items.length): string | undefined {
  if (items.length === 0) return undefined
  const shown = fitting(items, bytes)
  return lines(heading, ...shown, total > shown.length && `and ${total - shown.length} more`)
}

function describeStatus(view: View): string {
  const { squad, core } = view
  const counts = countTasks(view)
  const tasks = (heading: string, status: TaskStatus[], bytes: number) =>
    section(
      heading,
      readBoard(view, { status, limit: 10 }).items.map(describeCard),
      bytes,
      status.reduce((sum, one) => sum + counts[one], 0),
    )
  const workers = atOnce(readRoster(view)).map(
    ({ name, status, task, project_name, access }) =>
      `${name} (${project_name}${access === 'write' ? '' : ', read-only'}): ${status}${task ? ` on #${task.id}` : ''}`,
  )
  const personAsks = countOpenAsks(core, squad.id)
  return lines(
    `Squad "${squad.name}"${squad.paused_by ? ', paused' : ''}: ${describeCounts(counts)}.`,
    squad.objective && `Objective: ${clip(squad.objective, 300)}`,
    section('Workers:', workers, 1_200) ?? 'No workers yet.',
    tasks('Held up:', ['waiting', 'review', 'failed'], 800),
    tasks('Next:', ['todo'], 500),
    section(
      'For you to answer with squad_answer:',
      openAsks(view, 'orchestrator').map((ask) => describeAsk(ask, 200)),
      800,
    ),
    personAsks > 0 && `Open asks for the person: ${personAsks}.`,
    ...core.parts('statusLines').map((line) => line(view)),
  )
}

export const status = defineCommand({
  name: 'status',
  description: 'A short overview: workers, counts, what is held up. Never poll it.',
  callers: ['orchestrator', 'person'],
  input: z.strictObject({}),
  run: (tx) => ({ text: describeStatus(tx), counts: countTasks(tx) }),
  render: ({ text }) => text,
})

const WAIT_CARRIER = 'wait'

export const wait = defineCommand({
  name: 'wait',
  description:
    'Block until there is something to decide, the board drains or the person writes. Ending your turn does the same.',
  callers: ['orchestrator', 'person'],
  exclusive: true,
  input: z.strictObject({}),
  async before(view, _input, caller) {
    const { core, host, squad } = view
    if (progressOf(view) !== 'moving' || !('call' in caller)) return
    const { session, signal } = caller.call
    await core.until(() => {
      const now = core.view(squad.id)
      const isOver =
        now.squad.paused_by !== null || now.squad.orchestrator_session !== session || progressOf(now) === 'drained'
      return isOver || host.hasPersonMessage(session) || wakeReason(now) !== undefined
    }, signal)
    signal.throwIfAborted()
  },
  run(tx) {
    const { caller } = tx
    if (!('call' in caller) || caller.call.session !== tx.squad.orchestrator_session)
      return { text: describeStatus(tx) }
    if (tx.host.hasPersonMessage(caller.call.session)) {
      caller.call.endTurn()
      return { text: 'The person has written to you. The workers carry on.' }
    }
    deleteNotices(tx, WAIT_CARRIER)
    const text = takeDigest(tx, WAIT_CARRIER)
    markAsksShown(tx, WAIT_CARRIER)
    return { text }
  },
  render: ({ text }) => text,
})

/** DSH saves a call's result before the next step. Until then a crash would lose the news that a wait returned. */
export function confirmWait(core: Core, { squadId, worker }: Member, step: Step): undefined {
  const isUnconfirmed = () =>
    core.db.get('SELECT 1 FROM notices WHERE squad_id = ? AND message_id = ?', squadId, WAIT_CARRIER)
  if (!worker && !step.fromSubagent && isUnconfirmed()) core.transact(squadId, (tx) => deleteNotices(tx, WAIT_CARRIER))
}

export const repeatUnconfirmedWait = (tx: Tx) => releaseNotices(tx, WAIT_CARRIER)

/** DSH throws away the result of a call that was stopped meanwhile, and so the news in it. */
export function repeatStoppedWait(core: Core, { squadId, worker }: Member, call: FinishedCall): void {
  if (!worker && call.failed && call.tool === 'squad_wait') core.transact(squadId, repeatUnconfirmedWait)
}
