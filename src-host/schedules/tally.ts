// A maximum count binds one schedule. This binds them all, so that a model can't go on by setting the next each time.
import { SquadError } from '../contract/errors.ts'
import { SCHEDULE_LIMITS } from '../contract/schedules.ts'
import type { Tx } from '../engine/types.ts'
import type { Schedule } from './schedules.ts'

export function tallyRun({ db, squad }: Tx, { kind, created_by }: Schedule): void {
  if (created_by !== 'orchestrator' || kind === 'release') return
  db.run('INSERT INTO schedule_tallies VALUES (?, 1) ON CONFLICT DO UPDATE SET runs = runs + 1', squad.id)
}

export function clearTally({ db, squad }: Tx, from: 'person' | 'squad'): void {
  if (from === 'person') db.run('DELETE FROM schedule_tallies WHERE squad_id = ?', squad.id)
}

export function refusePastTally({ db, squad, caller }: Tx): void {
  const runs = db.value<number>('SELECT runs FROM schedule_tallies WHERE squad_id = ?', squad.id) ?? 0
  if (caller.kind === 'person' || runs < SCHEDULE_LIMITS.defaultMaxRuns) return
  throw new SquadError(
    'limit_reached',
    `Your schedules have run ${runs} times since the person last wrote to you. To set another, first ask them with squad_ask.`,
  )
}
