import { expect, test } from 'vitest'
import { fingerprintOf } from '../errors.ts'
import { isPolling, Repeats, signatureOf } from '../repeats.ts'

const bash = (command, result = '', failed = false) => ({ tool: 'bash', arguments: { command }, result, failed })

/** How many requests are made before the first steer and before the pause; undefined if never in 100. */
function run(callsOf) {
  const repeats = new Repeats()
  const at = {}
  for (let step = 0; step < 100 && !at.pause; step++) {
    at[repeats.verdict] ??= step
    repeats.stepStarted()
    for (const call of [callsOf(step)].flat())
      if (!isPolling(call, () => false)) repeats.called(call, signatureOf(call))
  }
  return [at.steer, at.pause]
}

test('a cycle of up to four steps is steered, then paused within 15 requests', () => {
  const cycles = [1, 2, 3, 4].map((length) => run((step) => bash(`look ${step % length}`)))
  expect(cycles).toEqual([
    [5, 9],
    [7, 11],
    [9, 13],
    [11, 15],
  ])
  expect(run(() => [bash('a'), bash('b'), bash('c')])).toEqual([5, 9])
})

test('a failure is the same failure however long it took', () => {
  expect(run((step) => bash('npm test', `1 failed at 10:00:${10 + step} in ${step}.3s`, true))).toEqual([5, 9])
})

test.each([
  ['editing between runs of a failing test', (step) => (step % 2 ? bash('test', 'no', true) : bash(`edit ${step}`))],
  ['the same call with new results', (step) => bash('tail log', `line ${step}`)],
  ['reading fifty files a second time', (step) => bash(`cat ${step % 50}`)],
  ['waiting for something outside', () => bash('sleep 30; gh run view', 'in progress')],
  ['polling a running job', () => ({ ...bash(), tool: 'job_output', result: '[status: running]' })],
])('%s is no loop', (_work, callsOf) => {
  expect(run(callsOf)).toEqual([undefined, undefined])
})

test('polling a job that has ended is a loop', () => {
  expect(run(() => ({ ...bash(), tool: 'job_output', result: '[status: completed]' }))).toEqual([5, 9])
})

test('errors that differ only in numbers, paths and names share a fingerprint', () => {
  const of = (output) => fingerprintOf('bash', output).fingerprint
  expect(of('building\nError: no module "a" in /x/1.ts:3')).toBe(of('Error: no module "b" in /y/z.ts:41\ndone'))
  expect(of('Error: no module "a"')).not.toBe(of('Error: disk full'))
})
