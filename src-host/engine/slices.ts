import { ownTurn } from './event-loop.ts'
import type { Tx, View } from './types.ts'

/** For an effect whose work would hold DSH up: a transaction a turn, for as long as `slice` says that more is left. */
export async function inSlices({ core, squad }: View, slice: (tx: Tx) => boolean): Promise<void> {
  do await ownTurn()
  while (await core.whenFree(() => core.transactUnsettled(squad.id, slice)))
}
