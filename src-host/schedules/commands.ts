import { z } from 'zod'
import { idIn } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { SCHEDULE_KINDS, wallTime, type ScheduleView } from '../contract/schedules.ts'
import { defineCommand } from '../engine/define.ts'
import { fitting, lines, oneLine, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { createSchedule, Fields, maxRunsFor, timingFor, zoneOf } from './create.ts'
import { withdrawUnread } from './messages.ts'
import { toScheduleView } from './queries.ts'
import { showRelease } from './release.ts'
import { runSchedule } from './run.ts'
import {
  arm,
  deleteSchedule,
  findSchedules,
  getSchedule,
  recordSchedule,
  saveSchedule,
  timingOf,
  type Schedule,
} from './schedules.ts'
import { WHEN_FORMS } from './timing.ts'

const LIST_BYTES = 4_000

function nameOf({ id, kind, worker, task, text }: ScheduleView): string {
  const doer = worker ?? (kind === 'task' ? 'any writer' : undefined)
  const target = task ? ` of #${task.id}` : doer ? ` for ${doer}` : ''
  return `${id}, ${kind}${target}${text ? ` ${JSON.stringify(oneLine(text, 60))}` : ''}`
}

function describe(item: ScheduleView): string {
  const { summary, time_zone, state, max_runs, runs } = item
  const [next] = item.next_runs
  const facts = [
    `${summary} (${time_zone})`,
    item.timing.type !== 'at' && next !== undefined && `next ${wallTime(next, time_zone)}`,
    state !== 'active' && state,
    max_runs !== null && `${runs} of at most ${max_runs} runs used`,
    item.created_by === 'person' && `set by ${who(item.created_by)}`,
  ]
  return `Schedule ${nameOf(item)}: ${facts.filter(Boolean).join('; ')}.`
}

function describeCancelled(item: ScheduleView): string {
  const left = item.task ? ` #${item.task.id} stays in the backlog until it is reopened.` : ''
  return `Cancelled schedule ${nameOf(item)}.${left}`
}

const openSchedules = (view: View) => findSchedules(view, "state != 'ended' ORDER BY id")

function pause(tx: Tx, schedule: Schedule): void {
  if (schedule.state !== 'active') return
  saveSchedule(tx, schedule, { state: 'paused', upcoming: '[]' })
  withdrawUnread(tx, schedule)
  showRelease(tx, schedule)
}

function cancel(tx: Tx, ref: Fields['id']): Schedule {
  const id = ref === undefined ? undefined : idIn(ref)
  if (id === undefined) throw new SquadError('invalid_input', '"cancel" needs "id", the number of a schedule.')
  const schedule = getSchedule(tx, id)
  if (tx.caller.kind !== 'person' && (schedule.created_by === 'person' || schedule.state !== 'active')) {
    const why =
      schedule.state === 'active'
        ? 'was set by the person, and only they can cancel it'
        : `has already ${schedule.state === 'ended' ? 'ended' : 'been paused'}`
    throw new SquadError('forbidden', `Schedule ${id} ${why}. Leave it.`)
  }
  pause(tx, schedule)
  deleteSchedule(tx, schedule)
  recordSchedule(tx, schedule, 'deleted')
  return schedule
}

export const schedule = defineCommand({
  name: 'schedule',
  description: `when: ${WHEN_FORMS}. No worker: you. release starts backlog task id. heartbeat wakes only on news.`,
  callers: ['orchestrator', 'person'],
  personOnly: ['project', 'time_zone', 'max_runs'],
  input: z.strictObject({ action: z.enum([...SCHEDULE_KINDS, 'list', 'cancel']), ...Fields.shape }),
  run(tx, { action, ...fields }) {
    const shown =
      action === 'list'
        ? openSchedules(tx)
        : [action === 'cancel' ? cancel(tx, fields.id) : createSchedule(tx, action, fields)]
    return { action, items: shown.map((item) => toScheduleView(tx, item)) }
  },
  render({ action, items }, view) {
    if (action === 'cancel') return lines(...items.map(describeCancelled))
    const shown = fitting(items.map(describe), LIST_BYTES)
    const zone = zoneOf(view)
    return lines(
      ...shown,
      items.length === 0 && 'No schedules.',
      items.length > shown.length && `and ${items.length - shown.length} more`,
      `It is now ${wallTime(view.now, zone)} in ${zone}.`,
    )
  },
})

const Edits = Fields.pick({ when: true, time_zone: true, max_runs: true }).extend({
  text: Fields.shape.text.nullable(),
})
type Edits = z.output<typeof Edits>

function edit(tx: Tx, item: Schedule, { when, time_zone, text, max_runs }: Edits): void {
  if (text !== undefined && item.kind === 'release') throw new SquadError('invalid_input', 'A release has no text.')
  if (text === null && item.kind !== 'heartbeat')
    throw new SquadError('invalid_input', 'Only a heartbeat can do without text.')
  const zone = zoneOf(tx, time_zone ?? item.time_zone)
  const timing = when === undefined ? timingOf(item) : timingFor(tx, item.kind, when, zone)
  const isRetimed = JSON.stringify(timing) !== item.timing || zone !== item.time_zone
  const most = maxRunsFor(tx, item.kind, timing, max_runs === undefined ? item.max_runs : max_runs)
  if (item.state !== 'ended' && most !== null && most <= item.runs)
    throw new SquadError('invalid_input', `It has run ${item.runs} times already, so the maximum must be higher.`)
  saveSchedule(tx, item, { timing: JSON.stringify(timing), time_zone: zone, max_runs: most })
  if (text !== undefined && text !== item.text) saveSchedule(tx, item, { text, created_by: tx.actor })
  if (!isRetimed || item.state !== 'active') return
  arm(tx, item)
  showRelease(tx, item)
}

function refuseEnded({ id, state }: Schedule): void {
  if (state === 'ended') throw new SquadError('conflict', `Schedule ${id} has ended. Set a new one.`)
}

const ACTIONS = {
  edit,
  pause,
  resume(tx: Tx, item: Schedule) {
    if (item.state === 'active') return
    // One that only ran out of runs, or outlived its objective, starts over.
    if (item.ended_because === 'max_runs' || item.ended_because === 'objective_closed')
      saveSchedule(tx, item, { runs: 0 })
    else refuseEnded(item)
    arm(tx, item)
    showRelease(tx, item)
  },
  run(tx: Tx, item: Schedule) {
    refuseEnded(item)
    runSchedule(tx, item)
  },
}

const EVENTS = { edit: 'edited', pause: 'paused', resume: 'resumed' }

export const scheduleUpdate = defineCommand({
  name: 'schedule_update',
  description: 'Pause, resume or edit a schedule, or run it now. Running it leaves its next time as it is.',
  callers: ['person'],
  input: z.strictObject({
    id: input.numericId,
    action: z.enum(Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]),
    ...Edits.shape,
  }),
  run(tx, { id, action, ...fields }) {
    if (action !== 'edit' && Object.keys(fields).length > 0)
      throw new SquadError('invalid_input', `"${action}" takes only "id". To change a field, use "edit".`)
    const item = getSchedule(tx, id)
    ACTIONS[action](tx, item, fields)
    if (action !== 'run') recordSchedule(tx, item, EVENTS[action])
    return toScheduleView(tx, item)
  },
})

export function statusLine(view: View): string | undefined {
  const count = openSchedules(view).length
  return count > 0 ? `Schedules: ${count}; squad_schedule lists them.` : undefined
}
