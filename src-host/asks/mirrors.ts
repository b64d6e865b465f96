import { getTask } from '../board/tasks.ts'
import { attemptIfActive, currentAttempt } from '../dispatch/attempts.ts'
import type { Native, PermissionRequest, QuestionRequest } from '../dsh/host.ts'
import type { AskKind, Core, Member, Tx } from '../engine/types.ts'
import { accessOf } from '../roster/workers.ts'
import type { Ask } from '../store/rows.ts'
import { closeAsk, getAsk, openAsk, openAsks } from './asks.ts'
import { draftsOf, NativeQuestions, question } from './questions.ts'

// What DSH asks in a member's own chat is shown in Ask me too, and the first answer in either place counts.

/** The call that waits for the decision reads it from the ask. */
export const permission: AskKind = { kind: 'permission', freeText: false, answered() {} }

/** Waits until the asks are closed, DSH's own prompt is answered, or the call is over. */
async function race<Answer>(core: Core, squadId: number, ids: number[], native: Native<Answer>, signal?: AbortSignal) {
  const over = new AbortController()
  const ended = AbortSignal.any([over.signal, ...(signal ? [signal] : [])])
  const read = () => ids.map((id) => getAsk(core.view(squadId), id))
  let nativeAnswer: Answer | undefined
  void native(ended).then(
    (answer) => {
      nativeAnswer = answer
      if (answer !== undefined) over.abort()
    },
    () => over.abort(),
  )
  await core.until(() => read().every(({ state }) => state !== 'open'), ended)
  over.abort()
  return { asks: read(), nativeAnswer }
}

export async function decidePermission(
  core: Core,
  { squadId, worker }: Member,
  request: PermissionRequest,
  native: Native<boolean | undefined>,
): Promise<boolean | undefined> {
  if (worker && accessOf(core.view(squadId), worker) === 'read-only') return false
  const asker = worker?.name ?? 'orchestrator'
  const id = core.transact(squadId, (tx) =>
    openAsk(tx, permission, {
      asker,
      attempt: worker && currentAttempt(tx, worker),
      question: `${asker} asks to use ${request.tool} beyond its sandbox, this once.`,
      options: ['allow', 'deny'],
      detail: request.action,
      params: { tool: request.tool, reason: request.reason },
    }),
  )
  const { asks, nativeAnswer } = await race(core, squadId, [id], native, request.signal)
  const ask = asks[0] as Ask
  if (ask.state === 'open' && nativeAnswer === undefined) core.transact(squadId, (tx) => closeAsk(tx, ask, 'withdrawn'))
  if (ask.state === 'open')
    core.transact(squadId, (tx) => closeAsk(tx, ask, 'answered', nativeAnswer ? 'allow' : 'deny'), { kind: 'person' })
  if (ask.answer === null) return undefined
  // The task gave up its slot while it waited.
  const isHeld = () => {
    const attempt = attemptIfActive(core.view(squadId), ask.attempt_id)
    return attempt !== undefined && getTask(core.view(squadId), attempt.task_id).status === 'todo'
  }
  await core.until(() => !isHeld(), request.signal)
  return ask.answer === 'allow'
}

/** The call that waited is gone after a restart. The agent asks again if it still needs to. */
export function withdrawPermissions(tx: Tx): void {
  for (const ask of openAsks(tx, 'person')) if (ask.kind === permission.kind) closeAsk(tx, ask, 'withdrawn')
}

/** After a restart the asks stay open, and their answers reach the orchestrator as notices. */
export async function mirrorQuestions(
  core: Core,
  { squadId }: Member,
  request: QuestionRequest,
  native: Native<unknown>,
): Promise<string[] | undefined> {
  const parsed = NativeQuestions.safeParse(request.arguments)
  if (!parsed.success) return undefined
  const ids = core.transact(squadId, (tx) =>
    draftsOf(parsed.data).map((draft) => openAsk(tx, question, { ...draft, asker: 'orchestrator' })),
  )
  const { asks } = await race(core, squadId, ids, native, request.signal)
  const unanswered = asks.filter(({ state }) => state === 'open')
  return core.transact(squadId, (tx) => {
    for (const ask of unanswered) closeAsk(tx, ask, 'withdrawn')
    if (unanswered.length > 0) return undefined
    for (const id of ids) tx.db.run('DELETE FROM notices WHERE squad_id = ? AND ask_id = ?', squadId, id)
    return asks.map(({ answer }) => answer ?? '')
  })
}
