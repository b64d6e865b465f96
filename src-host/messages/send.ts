import { z } from 'zod'
import { cardOf } from '../board/cards.ts'
import { describeCard } from '../board/describe.ts'
import { getTask, isFinished } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { MEMORY_LIMITS } from '../contract/memory.ts'
import { attemptOfWorker, currentAttempt } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import { listed, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { enqueue, record } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import { findWorker, openWorkers } from '../roster/workers.ts'
import type { Attempt, Task, Worker } from '../store/rows.ts'
import { steerWorker } from './delivery.ts'
import { reviewMessage } from './expiry.ts'
import { describeMessage, getMessage, steerLane, waitingFor, type Message } from './mailbox.ts'

const ORCHESTRATOR = 'orchestrator'
/** A worker that the person is talking to has no task to count its messages by. */
const WINDOW_WITHOUT_TASK_MS = 3_600_000

export const message = defineCommand({
  name: 'message',
  description:
    'Tell a worker or "orchestrator" something; never wait for a reply. steer: read now, not after its turn. task: drop it once that task ends.',
  forOrchestrator: { description: 'Tell a worker something. Starts no work.', omit: ['task'] },
  callers: ['orchestrator', 'worker', 'person'],
  input: z.strictObject({
    to: input.name,
    text: input.shortText(MEMORY_LIMITS.messageCharacters),
    mode: z.enum(['queue', 'steer']).optional(),
    task: input.taskRef.optional(),
  }),
  run(tx, { to, text, mode = 'queue', task: named }) {
    const worker = recipientNamed(tx, to)
    const recipient = worker?.name ?? ORCHESTRATOR
    const own = tx.caller.kind === 'worker' ? currentAttempt(tx, tx.caller.worker) : undefined
    const theirs = worker && attemptOfWorker(tx, worker.name)
    // Steering that misses its task could mislead the next one.
    const task = subjectOf(tx, named ?? (mode === 'steer' ? theirs?.task_id : undefined))
    const draft = {
      sender: tx.actor,
      sender_task: own?.task_id ?? null,
      recipient,
      recipient_id: worker?.id ?? null,
      recipient_task: theirs?.task_id ?? null,
      mode,
      task_id: task?.id ?? null,
      task_assignee: task?.assignee ?? null,
      sent_at: tx.now,
      text,
    }
    const unread = waitingFor(tx, draft.recipient_id).filter((other) => reviewMessage(tx, other))
    const twin = unread.find((other) =>
      (['sender', 'text', 'mode', 'task_id'] as const).every((field) => other[field] === draft[field]),
    )
    if (twin) return { id: twin.id }
    refuseFlood(tx, recipient, own, unread.length)

    const notice = worker
      ? null
      : notify(tx, { text: describeMessage(draft), urgent: mode === 'steer', essential: true })
    const id = tx.db.insert('messages', { ...draft, squad_id: tx.squad.id, notice_id: notice ?? null })
    if (theirs && mode === 'steer' && theirs.report_state !== 'saved')
      enqueue(tx, steerWorker, { id, attempt: theirs.id }, { lane: steerLane({ id }) })
    record(tx, 'message.sent', { worker: worker?.name })
    return { id }
  },
  render: ({ id }, view) => whenItArrives(view, getMessage(view, id)),
})

/** Undefined for the orchestrator. */
function recipientNamed(tx: Tx, name: string): Worker | undefined {
  const hasOrchestrator = tx.squad.orchestrator_session !== null
  const worker = findWorker(tx, name)
  const recipient = worker?.name ?? (hasOrchestrator && name.toLowerCase() === ORCHESTRATOR ? ORCHESTRATOR : undefined)
  if (recipient !== undefined && recipient !== tx.actor) return worker
  const others = [...(hasOrchestrator ? [ORCHESTRATOR] : []), ...openWorkers(tx).map((open) => open.name)].filter(
    (other) => other !== tx.actor,
  )
  const choices = others.length > 0 ? `You can write to ${listed(others, 30)}.` : 'There is nobody else to write to.'
  if (recipient) throw new SquadError('invalid_input', `That is your own name. ${choices}`)
  throw new SquadError(
    'not_found',
    `The squad has no ${JSON.stringify(name)}. ${choices} squad_ask reaches the person.`,
  )
}

function subjectOf(view: View, ref: input.TaskRef | undefined): Task | undefined {
  const task = ref === undefined ? undefined : getTask(view, ref)
  if (!task || !isFinished(task)) return task
  throw new SquadError(
    'conflict',
    `Task #${task.id} is ${task.status}, so the message was dropped. If it still matters, send it without "task".`,
  )
}

/** Only a new task gives a worker more to send, and no message starts one, so every exchange ends. */
function refuseFlood(tx: Tx, recipient: string, own: Attempt | undefined, unread: number): void {
  const sent = tx.db.value<number>(
    'SELECT count(*) FROM messages WHERE squad_id = ? AND sender = ? AND recipient = ? AND sent_at >= ?',
    tx.squad.id,
    tx.actor,
    recipient,
    own?.started_at ?? tx.now - WINDOW_WITHOUT_TASK_MS,
  )
  if (tx.caller.kind === 'worker' && Number(sent) >= MEMORY_LIMITS.messagesPerTask) {
    throw new SquadError(
      'limit_reached',
      `Not sent: you have written to ${who(recipient)} ${sent} times during this task, which is the limit. Finish your task and put the rest in your report, or call squad_ask if you need a decision.`,
    )
  }
  if (unread >= MEMORY_LIMITS.unreadMessages) {
    throw new SquadError(
      'limit_reached',
      `Not sent: ${who(recipient)} has ${unread} unread messages. If this one matters later, save it with squad_memory as a shared note.`,
    )
  }
}

function whenItArrives(view: View, { sender_task, recipient, recipient_id, mode, task_id }: Message): string {
  const expiry = task_id === null ? '' : ` It is dropped if #${task_id} ends or changes hands first.`
  if (recipient_id === null) {
    const advice =
      task_id !== null && task_id === sender_task ? ' If it still matters then, put it in your report.' : ''
    return `Sent. The orchestrator ${mode === 'steer' ? 'is woken for it' : 'reads it with its next update'}. Go on; don't wait for a reply.${expiry}${advice}`
  }
  const attempt = attemptOfWorker(view, recipient)
  if (!attempt)
    return `${recipient} is not on a task, so the message waits for its next one. A message starts no work, so don't wait for a reply.${expiry}`
  const { id, status } = getTask(view, attempt.task_id)
  if (status !== 'running')
    return `${recipient}'s task is on hold: ${describeCard(cardOf(view, id))}. It reads the message when it goes on.${expiry}`
  return mode === 'steer'
    ? `Sent. ${recipient} reads it at its next step on #${id}.${expiry}`
    : `Queued. ${recipient} is on #${id}, and reads it at the start of its next turn, usually with its next task.${expiry}`
}
