import { ownTurn } from './event-loop.ts'
import type { Tx, View } from './types.ts'

/** For an effect whose work would hold DSH up: a transaction a turn, for as long as `slice` says that more is left. */
export async function inSlices({ core, squad }: View, slice: (tx: Tx) => boolean): Promise<void> {
  do await ownTurn()
  while (await core.afterCheckpoint(() => core.transactUnsettled(squad.id, slice)))
}

/** Work that yields wherever DSH could do with a turn. */
export type Steps<Result> = Generator<void, Result>

/** Takes all the steps now. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next()
  while (!step.done) step = steps.next()
  return step.value
}
