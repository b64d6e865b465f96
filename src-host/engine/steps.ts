import { isGeneratorObject } from 'node:util/types'
import { ownTurn, TURN_MS } from './event-loop.ts'

/** Work that yields wherever DSH could do with a turn. */
export type Steps<Result> = Generator<void, Result>

/** Takes steps until they are done or a turn has had enough of them, and returns the last. */
export function takeSteps<Result>(steps: Steps<Result>, ms = TURN_MS): IteratorResult<void, Result> {
  const deadline = performance.now() + ms
  let step = steps.next()
  while (!step.done && performance.now() < deadline) step = steps.next()
  return step
}

/** Takes all the steps now. */
export const atOnce = <Result>(steps: Steps<Result>) => takeSteps(steps, Infinity).value as Result

/** For a read that may mix what it finds before a change with what it finds after. */
export async function inTurns<Result>(steps: Steps<Result>): Promise<Result> {
  let step = takeSteps(steps)
  while (!step.done) step = await ownTurn().then(() => takeSteps(steps))
  return step.value
}

/** Takes a step for each item of a lazy sequence. */
export function* gather<Item>(lazy: Iterable<Item>): Steps<Item[]> {
  const items: Item[] = []
  for (const item of lazy) yield void items.push(item)
  return items
}

/** For work that may or may not have steps. It starts with the first one. */
export function* stepsOf<Result>(work: () => Result | Steps<Result>): Steps<Result> {
  const result = work()
  return isGeneratorObject(result) ? yield* result as Steps<Result> : (result as Result)
}
