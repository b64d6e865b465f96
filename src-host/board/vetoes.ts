// A task that the person stopped is out of the orchestrator's reach until they next speak to it, which is when they
// could have said otherwise.
import { SquadError } from '../contract/errors.ts'
import type { WaitReason } from '../contract/task.ts'
import type { Tx, View } from '../engine/types.ts'
import type { Task } from '../store/rows.ts'

const VETOED = 'squad_id = ? AND vetoed = 1'

export const isVeto = (hold: WaitReason | undefined) =>
  hold?.code === 'dismissed' || (hold?.code === 'stopped' && hold.by === 'person')

export function refuseIfVetoed({ caller }: Tx, task: Task): void {
  if (caller.kind !== 'orchestrator' || !task.vetoed) return
  throw new SquadError(
    'forbidden',
    `The person stopped #${task.id} and has not written to you since. Leave it, and don't redo its work; if it matters, call squad_ask.`,
  )
}

export function vetoedTasks({ db, squad }: View, limit: number): Task[] {
  return db.all(`SELECT * FROM tasks INDEXED BY vetoed_tasks WHERE ${VETOED} LIMIT ?`, squad.id, limit)
}

export function liftVetoes({ db, squad }: Tx, from: 'person' | 'squad'): void {
  if (from === 'person') db.run(`UPDATE tasks INDEXED BY vetoed_tasks SET vetoed = 0 WHERE ${VETOED}`, squad.id)
}
