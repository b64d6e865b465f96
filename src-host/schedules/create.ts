import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { DEFAULT_BEAT, SCHEDULE_LIMITS, UNIT_MS, type ScheduleKind, type Timing } from '../contract/schedules.ts'
import { listed } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { lastEventSeq } from '../orchestrator/changes.ts'
import { resolveProject } from '../roster/projects.ts'
import { getWorker, openWorkers } from '../roster/workers.ts'
import { deferTask, showRelease } from './release.ts'
import {
  arm,
  findSchedules,
  getSchedule,
  pruneEnded,
  recordSchedule,
  saveSchedule,
  type Schedule,
} from './schedules.ts'
import { refusePastTally } from './tally.ts'
import { canonicalZone, parseWhen, WHEN_FORMS } from './timing.ts'

export const Fields = z.strictObject({
  when: input.line(200).optional(),
  text: input.requiredText
    .refine(
      (text) => text.length <= SCHEDULE_LIMITS.textCharacters,
      `is longer than the limit of ${SCHEDULE_LIMITS.textCharacters} characters; put it in a file and name the file`,
    )
    .optional(),
  worker: input.name.optional(),
  id: input.taskRef.optional(),
  project: input.folder.optional(),
  time_zone: input.line(100).optional(),
  max_runs: z.number().int().min(1).max(SCHEDULE_LIMITS.mostRuns).nullable().optional(),
})
export type Fields = z.output<typeof Fields>

const invalid = (message: string) => new SquadError('invalid_input', message)

/** The zone of the browser that the person last wrote or scheduled from, or else this machine's. */
export function zoneOf(view: View, named?: string): string {
  const { orchestrator_session: session } = view.squad
  const known =
    named ??
    (session === null ? undefined : view.host.timeZone(session)) ??
    findSchedules(view, "created_by = 'person' ORDER BY id DESC LIMIT 1")[0]?.time_zone
  return known === undefined ? new Intl.DateTimeFormat().resolvedOptions().timeZone : canonicalZone(known)
}

export function timingFor(view: View, kind: ScheduleKind | undefined, when: string, timeZone: string): Timing {
  const timing = parseWhen(when, { now: view.now, timeZone })
  if (kind === 'heartbeat' && (timing.type !== 'every' || timing.ms < SCHEDULE_LIMITS.shortestBeatMs))
    throw invalid('A heartbeat takes "every 5m" or a longer interval. For a set time, use a check-in.')
  if (kind === 'release' && timing.type !== 'at')
    throw invalid('A task is released once, so use "after" or "at". For repeated work, use the action "task".')
  return timing
}

/** A heartbeat always has a maximum count, and so has whatever a model sets to repeat. */
export function maxRunsFor(tx: Tx, kind: ScheduleKind, timing: Timing, wanted?: number | null): number | null {
  if (timing.type === 'at') return null
  return wanted ?? (kind === 'heartbeat' || tx.caller.kind !== 'person' ? SCHEDULE_LIMITS.defaultMaxRuns : null)
}

export function createSchedule(tx: Tx, kind: ScheduleKind, fields: Fields): Schedule {
  if (kind !== 'release') refusePastTally(tx)
  const when = fields.when ?? (kind === 'heartbeat' ? DEFAULT_BEAT : undefined)
  if (when === undefined) throw invalid(`"${kind}" needs "when": ${WHEN_FORMS.replaceAll('|', ' | ')}.`)
  const time_zone = zoneOf(tx, fields.time_zone)
  const timing = timingFor(tx, kind, when, time_zone)
  const values = {
    ...targetOf(tx, kind, fields),
    timing: JSON.stringify(timing),
    time_zone,
    max_runs: maxRunsFor(tx, kind, timing, fields.max_runs),
  }
  const schedule =
    (kind === 'heartbeat' ? rearmedHeartbeat(tx, values, fields) : twinOf(tx, kind, values)) ?? insert(tx, kind, values)
  arm(tx, schedule)
  showRelease(tx, schedule)
  recordSchedule(tx, schedule, 'set')
  return schedule
}

type Target = Pick<Schedule, 'worker' | 'project' | 'task_id' | 'text'>
type Values = Target & Pick<Schedule, 'timing' | 'time_zone' | 'max_runs'>

function targetOf(tx: Tx, kind: ScheduleKind, { worker: name, project, id, text }: Fields): Target {
  if (kind === 'release') {
    if (id === undefined || name !== undefined || text !== undefined)
      throw invalid('"release" takes only "when" and "id", the task to start then.')
    return { worker: null, project: null, task_id: deferTask(tx, id).id, text: null }
  }
  if (id !== undefined)
    throw invalid(
      `"${kind}" takes no "id". To start an existing task later, use "release". To change a schedule, cancel it and set a new one.`,
    )
  if (text === undefined && kind !== 'heartbeat') throw invalid(`"${kind}" needs "text": what to do at each run.`)
  const worker = name === undefined || name.toLowerCase() === 'orchestrator' ? null : getWorker(tx, name).name
  if (worker === null && kind !== 'task' && tx.squad.orchestrator_session === null)
    throw new SquadError(
      'conflict',
      `The squad has no orchestrator to wake. Type /squad ${tx.squad.name} in a chat first.`,
    )
  const place = kind === 'task' && worker === null ? projectOf(tx, project) : null
  return { worker, project: place, task_id: null, text: text ?? null }
}

function projectOf(tx: Tx, named: string | undefined): string {
  if (named !== undefined) return resolveProject(tx, named)
  const projects = [...new Set(openWorkers(tx).map(({ project }) => project))]
  const only = projects.length > 1 ? null : (projects[0] ?? tx.squad.project)
  if (only) return only
  throw invalid(
    `Name the "worker" for these tasks, because their project is unclear (${listed(projects) || 'no workers yet'}).`,
  )
}

/** A repeated call must not double the work. Its "after" comes to a slightly later moment than the first one's. */
function twinOf(tx: Tx, kind: ScheduleKind, values: Values): Schedule | undefined {
  if (kind === 'release' || tx.caller.kind === 'person') return undefined
  const { worker, project, text, timing, time_zone } = values
  const where = `state = 'active' AND created_by = ? AND kind = ? AND worker IS ? AND project IS ? AND text = ?
    AND time_zone = ? AND (timing = ? OR abs((timing ->> 'at') - (? ->> 'at')) < ${UNIT_MS.minute})`
  return findSchedules(tx, where, tx.actor, kind, worker, project, text, time_zone, timing, timing)[0]
}

/** The squad and each worker have one heartbeat, which keeps whatever settings are not given anew. */
function rearmedHeartbeat(tx: Tx, values: Values, given: Fields): Schedule | undefined {
  const [heartbeat] = findSchedules(tx, "kind = 'heartbeat' AND worker IS ?", values.worker)
  if (!heartbeat) return undefined
  const isPersons = heartbeat.state === 'active' ? heartbeat.created_by === 'person' : heartbeat.state === 'paused'
  if (tx.caller.kind !== 'person' && (isPersons || heartbeat.ended_because === 'max_runs')) {
    const state =
      heartbeat.state === 'ended'
        ? 'has reached its maximum count'
        : `was switched ${heartbeat.state === 'active' ? 'on' : 'off'} by the person`
    throw new SquadError('forbidden', `That heartbeat ${state}, so only the person can change it. Go on as it is.`)
  }
  saveSchedule(tx, heartbeat, {
    created_by: tx.actor,
    ...(heartbeat.state !== 'active' && { seen_seq: lastEventSeq(tx) }),
    ...(heartbeat.state === 'ended' && { runs: 0 }),
    ...(given.when !== undefined && { timing: values.timing }),
    // One party's words must not pass for the other's.
    ...((given.text !== undefined || heartbeat.created_by !== tx.actor) && { text: values.text }),
    ...(given.max_runs !== undefined && { max_runs: values.max_runs }),
  })
  return heartbeat
}

function insert(tx: Tx, kind: ScheduleKind, values: Values): Schedule {
  const open = tx.db.value("SELECT count(*) FROM schedules WHERE squad_id = ? AND state != 'ended'", tx.squad.id)
  if (Number(open) >= SCHEDULE_LIMITS.perSquad)
    throw new SquadError(
      'limit_reached',
      `A squad has at most ${SCHEDULE_LIMITS.perSquad} schedules. Cancel one first.`,
    )
  pruneEnded(tx)
  const row = { ...values, squad_id: tx.squad.id, kind, created_by: tx.actor, seen_seq: lastEventSeq(tx) }
  return getSchedule(tx, tx.db.insert('schedules', row))
}
