import { setImmediate } from 'node:timers/promises'

/** Lets DSH run its timers and serve its I/O. One immediate, set while I/O is being handled, would come before both. */
export async function wholeTurn(): Promise<void> {
  await setImmediate()
  await setImmediate()
}

const SHORT_TURN_MS = 8
const LONGEST_WAIT_MS = 50

/** `wholeTurn`, which also passes over turns that DSH has already made long, though not for ever. */
async function shortTurn(): Promise<void> {
  await setImmediate()
  const waitingSince = performance.now()
  let turnStartedAt: number
  do {
    turnStartedAt = performance.now()
    await setImmediate()
  } while (performance.now() - turnStartedAt > SHORT_TURN_MS && performance.now() - waitingSince < LONGEST_WAIT_MS)
}

let latest = Promise.resolve()

/** For long work. Resolves at least a whole turn after the last call did. */
export const ownTurn = (): Promise<void> => (latest = latest.then(shortTurn))

let latestOfCrowd = Promise.resolve()

/** `ownTurn` for one of hundreds. They queue apart, so that other work waits for only one of them at a time. */
export const turnInCrowd = (): Promise<void> => (latestOfCrowd = latestOfCrowd.then(ownTurn))

let latestStop = Promise.resolve()

/** A stop must be prompt, so it waits only for other stops, and holds up nothing else. */
export const turnToStop = (): Promise<void> => (latestStop = latestStop.then(wholeTurn))

const SHARED_MS = 8
let sharingSince: number | undefined

/** The time counts from the first call in each turn. */
export function isSharedTurnOver(): boolean {
  if (sharingSince === undefined) void setImmediate().then(() => (sharingSince = undefined))
  return performance.now() - (sharingSince ??= performance.now()) > SHARED_MS
}

/**
 * For short work that hundreds may come to at once. They go on one by one, each as far as its next wait, and once a
 * turn has had enough of them, the rest take the next.
 */
export async function sharedTurn(): Promise<void> {
  do await setImmediate()
  while (isSharedTurnOver())
}
