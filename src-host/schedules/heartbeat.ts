import { cardOf } from '../board/cards.ts'
import { describeCard } from '../board/describe.ts'
import { getTask } from '../board/tasks.ts'
import { UNIT_MS } from '../contract/schedules.ts'
import { liveAttempts } from '../dispatch/attempts.ts'
import { pendingMessages } from '../dispatch/messages.ts'
import { readyTasks } from '../dispatch/queues.ts'
import { Floor } from '../dispatch/floor.ts'
import { waitReason } from '../dispatch/wait-reason.ts'
import { lines } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { hasWorkChanged, lastEventSeq } from '../orchestrator/changes.ts'
import { hasNotices } from '../orchestrator/notices.ts'
import { mayWake } from '../orchestrator/wake.ts'
import type { Attempt } from '../store/rows.ts'
import { steerWorker, wakeOrchestrator } from './messages.ts'
import { didSomething, saveSchedule, timingOf, type RunResult, type Schedule } from './schedules.ts'
import { describeLength } from './words.ts'

const TASKS_JUDGED = 200
const EVENTS_READ = 10_000
const STUCK_SHOWN = 8

/** `key` stays the same for as long as the trouble does. */
interface Stuck {
  key: string
  describe(): string
  attempt?: Attempt
}

/** Looks in code, and involves a model only for news or for trouble that it has not been told of. */
export function beat(tx: Tx, schedule: Schedule): RunResult {
  const floor = new Floor(tx)
  const stuck = [...silentWork(tx, schedule), ...(schedule.worker === null ? orphanedTasks(floor) : [])]
  const reported = new Set(JSON.parse(schedule.reported) as string[])
  const fresh = stuck.filter(({ key }) => !reported.has(key))
  const result = schedule.worker === null ? beatOnSquad(tx, schedule, fresh) : beatOnWorker(tx, schedule, fresh[0])
  if (result.outcome === 'quiet' || didSomething(result))
    saveSchedule(tx, schedule, { seen_seq: lastEventSeq(tx), reported: JSON.stringify(stuck.map(({ key }) => key)) })
  return result
}

function beatOnSquad(tx: Tx, schedule: Schedule, stuck: Stuck[]): RunResult {
  const hasNews = hasNotices(tx)
  const wasSteered = hasWorkChanged(tx, lastSeen(tx, schedule), 'person')
  if (!hasNews && !wasSteered && stuck.length === 0) return { outcome: 'quiet' }
  const session = tx.squad.orchestrator_session
  // News can wait for the next beat. Trouble can't: the orchestrator may be busy only with squad_wait.
  if (stuck.length === 0 && session !== null && (tx.host.isBusy(session) || !mayWake(tx))) return { outcome: 'busy' }
  const text = lines(
    hasNews && 'There is news since you last looked.',
    wasSteered && 'The person has changed the board; squad_status shows how it stands.',
    ...stuck.slice(0, STUCK_SHOWN).map((item) => item.describe()),
    stuck.length > STUCK_SHOWN && `${stuck.length - STUCK_SHOWN} more are stuck.`,
    schedule.text,
  )
  return wakeOrchestrator(tx, schedule, text)
}

/** An orchestrator that was woken after the last beat has seen the board since. */
function lastSeen(view: View, { seen_seq }: Schedule): number {
  const from = Math.max(seen_seq, lastEventSeq(view) - EVENTS_READ)
  const sql = "SELECT seq FROM events WHERE squad_id = ? AND seq > ? AND type = 'orchestrator.woken' ORDER BY seq DESC"
  return view.db.value<number>(sql, view.squad.id, from) ?? from
}

function beatOnWorker(tx: Tx, schedule: Schedule, stuck: Stuck | undefined): RunResult {
  if (!stuck?.attempt) return { outcome: 'quiet' }
  const { attempt } = stuck
  // A worker that hangs inside a step can't read a message, but the orchestrator can stop it.
  if (tx.host.isBusy(attempt.session_id) && tx.squad.orchestrator_session !== null)
    return { ...wakeOrchestrator(tx, schedule, lines(stuck.describe(), schedule.text)), task: attempt.task_id }
  const text =
    'Nothing has come from you for a while. Check that what you are waiting for is still going; if not, do without it or report.'
  return steerWorker(tx, schedule, attempt, lines(text, schedule.text))
}

/** Running tasks whose worker has done nothing for a whole interval. */
function silentWork(view: View, schedule: Schedule): Stuck[] {
  const timing = timingOf(schedule)
  const intervalMs = timing.type === 'every' ? timing.ms : Infinity
  return liveAttempts(view).flatMap((attempt) => {
    const task = getTask(view, attempt.task_id)
    const isWatched = (schedule.worker ?? attempt.worker) === attempt.worker && task.status === 'running'
    const since = Math.max(view.host.lastActiveAt(attempt.session_id) ?? view.now, attempt.running_since)
    const silentMs = view.now - since
    if (!isWatched || attempt.outcome || silentMs < intervalMs || pendingMessages(view, attempt).length > 0) return []
    const length = describeLength(silentMs - (silentMs % UNIT_MS.minute))
    const describe = () =>
      `${describeCard(cardOf(view, task.id))} has been silent for ${length}. If that is too long for this work, squad_stop with the scope "turn" gets it going again.`
    return [{ key: `${attempt.id}:${since}`, describe, attempt }]
  })
}

/** Ready tasks that no worker can take. */
function orphanedTasks(floor: Floor): Stuck[] {
  return readyTasks(floor.view, TASKS_JUDGED)
    .filter((task) => waitReason(floor, task)?.code === 'no_worker')
    .map(({ id }) => ({ key: `#${id}`, describe: () => describeCard(cardOf(floor.view, id)) }))
}
