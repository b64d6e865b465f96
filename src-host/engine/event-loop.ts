import { performance } from 'node:perf_hooks'
import { setImmediate } from 'node:timers/promises'

/** A turn of the event loop that has lasted this long takes no more work that can wait. */
export const TURN_MS = 8
/** However long DSH's own turns are, the work that is next waits no longer than this for a short one. */
export const PATIENCE_MS = 50

/** Lets DSH run its timers and serve its I/O. One immediate, set while I/O is being handled, would come before both. */
export async function wholeTurn(): Promise<void> {
  await setImmediate()
  await setImmediate()
}

/** These times leave out idling. */
const asked = { turn: 0, at: 0, turnStartedAt: 0 }

/**
 * DSH's own work counts too, and so does waiting for a core. Nothing says when a turn began, so it counts from the last
 * call in the turn before, or else from its own first call.
 */
export function isTurnOver(): boolean {
  const { idleTime, uvMetricsInfo } = performance.nodeTiming
  const now = performance.now() - idleTime
  const turn = uvMetricsInfo.loopCount
  if (turn !== asked.turn) asked.turnStartedAt = turn === asked.turn + 1 ? asked.at : now
  asked.turn = turn
  asked.at = now
  return now - asked.turnStartedAt > TURN_MS
}

const queue = { next: 0, length: 0, movedAt: 0 }

function mustNextWait(): boolean {
  if (!isTurnOver()) return false
  if (performance.now() - queue.movedAt < PATIENCE_MS) return true
  // Those behind it get a share of this turn too.
  asked.turnStartedAt = asked.at
  return false
}

/**
 * For short work that hundreds may come to at once. They go on in order, each as far as its next wait, and once a
 * turn is over, the rest take the next.
 */
export async function sharedTurn(): Promise<void> {
  const place = queue.next + queue.length++
  if (place === queue.next) queue.movedAt = performance.now()
  // The turn counts from here at the latest.
  isTurnOver()
  do await setImmediate()
  while (place !== queue.next || mustNextWait())
  queue.next++
  queue.length--
  queue.movedAt = performance.now()
}

/** `sharedTurn` for work that should go straight on if there is room. */
export const waitIfOver = async (): Promise<void> => (isTurnOver() ? sharedTurn() : undefined)

/** Makes a queue in which each caller's wait begins when the one before has ended. */
function oneByOne(wait: () => Promise<void>): () => Promise<void> {
  let latest = Promise.resolve()
  return () => (latest = latest.then(wait))
}

/** For long work. Resolves at least a whole turn after the last call did, in a turn that is not over. */
export const ownTurn = oneByOne(() => setImmediate().then(sharedTurn))

/** `ownTurn` for one of hundreds. They queue apart, so that other work waits for only one of them at a time. */
export const turnInCrowd = oneByOne(ownTurn)

/** A stop must be prompt, so it waits only for other stops, and holds up nothing else. */
export const turnToStop = oneByOne(wholeTurn)
