import { findAsk, openAsk, withdrawAsks } from '../asks/asks.ts'
import { amendTask, cancelTask } from '../board/actions.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import type { FinishedCall, ModelRequest, RequestEnd, Step } from '../dsh/host.ts'
import type { AskKind, Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import { anyRow } from '../store/remembered.ts'
import type { Task } from '../store/rows.ts'
import { memory } from './memory.ts'
import { isPolling, Repeats, Rounds, signatureOf } from './repeats.ts'
import type { Spender } from './spender.ts'
import { parkPaused } from './trips.ts'

// The breaker is its open ask. That is on the task, not the attempt, so reopening or reassigning does not reset it.

const repeats = memory(() => new Repeats())
const rounds = memory(() => new Rounds())

const taskKey = ({ squad }: View, taskId: number) => `${squad.id}:${taskId}`
const roundsOf = ({ view, taskId }: Spender) =>
  taskId === undefined ? undefined : rounds.of(view.core, taskKey(view, taskId))

const hasLoopAsks = anyRow('asks', "kind = 'loop' AND state = 'open'")

/** `subject` is a task's id, or the session of a member that has no task. */
export const isLooping = (view: View, subject: string | number) =>
  hasLoopAsks(view) && findAsk(view, loop, String(subject)) !== undefined

export function followCall(spender: Spender, call: FinishedCall): void {
  const { core, host } = spender.view
  if (isPolling(call, () => host.children(call.session).length > 0)) return roundsOf(spender)?.progressed()
  const signature = signatureOf(call)
  repeats.of(core, call.caller).called(call, signature)
  roundsOf(spender)?.called(call, signature)
}

export function followRequest(spender: Spender, request: ModelRequest, end: RequestEnd): void {
  // What was compacted away has to be read again.
  if (request.purpose === 'compaction' && !request.fromSubagent) repeats.forget(spender.view.core, request.session)
  if (request.purpose === 'turn' && end.finished) roundsOf(spender)?.answered()
}

/** Returns the steer, if one is due. */
export function followStep(spender: Spender, step: Step): string | undefined {
  const { view, worker, taskId } = spender
  const isPerson = step.stepsSincePerson === 0
  if (step.fromSquad || isPerson) repeats.forget(view.core, step.caller)
  if (isPerson && taskId !== undefined) rounds.forget(view.core, taskKey(view, taskId))
  const own = repeats.of(view.core, step.caller)
  const { verdict } = own
  own.stepStarted()
  const round = step.fromSquad ? roundsOf(spender) : undefined
  round?.started()
  if (verdict !== 'steer' && round?.verdict !== 'steer') return undefined

  view.core.transact(view.squad.id, (tx) => record(tx, 'spend.loop_steered', { task_id: taskId, worker }))
  const finding = round
    ? `Your last ${round.barren} tries at this task did nothing that you had not done before.`
    : 'You keep making the same calls and getting the same results.'
  const wayOut = step.fromSubagent || taskId === undefined ? 'stop and say' : 'call squad_ask and say'
  return `${finding} Try a different approach, or ${wayOut} what is in your way. If this goes on, Squad will pause you.`
}

/** Returns whether it paused the work. */
export function pauseIfLooping(spender: Spender, step: Step): boolean {
  const { view, worker, taskId, session } = spender
  const own = repeats.of(view.core, step.caller)
  const round = step.fromSquad ? roundsOf(spender) : undefined
  if ((step.fromSquad ? round : own)?.verdict !== 'pause') return false
  const asker = worker ?? 'orchestrator'
  const times = round?.barren ?? own.steps
  const finding = round
    ? `did nothing new in ${times} tries`
    : `repeated the same calls with the same results ${times} times`
  view.core.transact(view.squad.id, (tx) =>
    openAsk(tx, loop, {
      subject: String(taskId ?? session),
      asker,
      task: taskId === undefined ? undefined : getTask(tx, taskId),
      question: `${asker} ${finding} in a row, despite a warning, and is paused. Should it go on?`,
      options: taskId === undefined ? ['continue'] : ['continue', 'cancel'],
      detail: (round ? round.lastWords : own.evidence) || null,
      params: { cause: round ? 'rounds' : 'calls', times },
    }),
  )
  repeats.forget(view.core, step.caller)
  return true
}

export function followLoopingTask(tx: Tx, task: Task): void {
  if (tx.actor === 'person') rounds.forget(tx.core, taskKey(tx, task.id))
  if (isFinished(task)) withdrawAsks(tx, loop, String(task.id))
}

export const loop: AskKind = {
  kind: 'loop',
  freeText: true,
  answered(tx, ask, answer) {
    if (ask.task_id === null) {
      const hasAdvice = ask.asker === 'orchestrator' && answer !== 'continue'
      if (hasAdvice)
        notify(tx, { urgent: true, text: `You were paused for repeating yourself. The person says:\n${answer}` })
      return
    }
    rounds.forget(tx.core, taskKey(tx, ask.task_id))
    const task = getTask(tx, ask.task_id)
    if (answer === 'cancel') cancelTask(tx, task)
    else if (answer !== 'continue') amendTask(tx, task, answer)
  },
  dismissed(tx, ask) {
    if (ask.task_id !== null) rounds.forget(tx.core, taskKey(tx, ask.task_id))
    parkPaused(tx, ask.task_id)
  },
}
