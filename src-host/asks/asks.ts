import { changeStatus, getTask } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import type { AskView } from '../contract/squad.ts'
import type { AskKind, Core, Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import { notify } from '../orchestrator/notices.ts'
import type { Ask, Attempt, Task } from '../store/rows.ts'

export interface NewAsk {
  question: string
  options?: readonly string[]
  detail?: string | null
  params?: AskView['params']
  /** The default is the person, who also gets it if there is no orchestrator. */
  to?: Ask['audience']
  /** While an ask of this kind is open on the subject, no second one opens. */
  subject?: string
  asker?: string
  project?: string
  /** The task that the ask is about. */
  task?: Task
  /** The attempt that waits for the answer; its task shows as waiting. */
  attempt?: Attempt
}

export function openAsk(tx: Tx, { kind }: AskKind, draft: NewAsk): number {
  const twin = draft.subject === undefined ? undefined : findAsk(tx, { kind }, draft.subject)
  if (twin) return twin.id
  const { attempt } = draft
  const task = draft.task ?? (attempt && getTask(tx, attempt.task_id))
  const isForOwner = attempt && tx.core.parts('ownerAsks').some((takes) => takes(tx, kind, attempt))
  const audience = isForOwner ? 'owner' : tx.squad.orchestrator_session === null ? 'person' : (draft.to ?? 'person')
  const links = {
    project: draft.project ?? task?.project ?? null,
    task_id: task?.id ?? null,
    attempt_id: attempt?.id ?? null,
  }
  const id = tx.db.insert('asks', {
    ...links,
    squad_id: tx.squad.id,
    kind,
    audience,
    asker: draft.asker ?? attempt?.worker ?? 'squad',
    subject: draft.subject ?? null,
    created_at: tx.now,
    options: JSON.stringify(draft.options ?? []),
    params: JSON.stringify(draft.params ?? {}),
    question: draft.question,
    detail: draft.detail ?? null,
  })
  record(tx, 'ask.opened', { ...links, worker: attempt?.worker })
  if (attempt && task && task.status !== 'waiting') changeStatus(tx, task, 'asked')
  if (audience === 'orchestrator') notify(tx, { urgent: true, askId: id })
  return id
}

export function getAsk({ db, squad }: View, id: number): Ask {
  const ask = db.get<Ask>('SELECT * FROM asks WHERE squad_id = ? AND id = ?', squad.id, id)
  if (!ask) throw new SquadError('not_found', `There is no ask ${id}. Use an ask's own id, not its task's.`)
  return ask
}

/** The open ask of a kind on a subject. */
export function findAsk({ db, squad }: View, { kind }: Pick<AskKind, 'kind'>, subject: string): Ask | undefined {
  return db.get(
    "SELECT * FROM asks WHERE squad_id = ? AND kind = ? AND subject = ? AND state = 'open'",
    squad.id,
    kind,
    subject,
  )
}

/** Oldest first. */
export function openAsks({ db, squad }: View, audience: Ask['audience'], limit = -1): Ask[] {
  const sql =
    "SELECT * FROM asks INDEXED BY open_asks WHERE squad_id = ? AND audience = ? AND state = 'open' ORDER BY id LIMIT ?"
  return db.all(sql, squad.id, audience, limit)
}

/** The open asks that the task's attempt waits on. */
export function blockingAsks({ db, squad }: View, taskId: number): Ask[] {
  const sql = `SELECT * FROM asks INDEXED BY asks_by_task WHERE squad_id = ? AND task_id = ? AND attempt_id IS NOT NULL AND state = 'open'`
  return db.all(sql, squad.id, taskId)
}

/** The open asks about a task, those that its attempt waits on first. */
export function asksAbout({ db, squad }: View, taskId: number): Ask[] {
  const sql = `SELECT * FROM asks INDEXED BY asks_by_task WHERE squad_id = ? AND task_id = ? AND state = 'open' ORDER BY attempt_id IS NULL, id`
  return db.all(sql, squad.id, taskId)
}

/** The open asks put to the person, in one squad or in all. */
export function countOpenAsks({ db }: Core, squadId?: number): number {
  const sql =
    "SELECT count(*) FROM asks INDEXED BY open_asks WHERE state = 'open' AND audience = 'person' AND squad_id = ifnull(?, squad_id)"
  return Number(db.value(sql, squadId ?? null))
}

export function optionsOf(ask: Ask): string[] {
  return JSON.parse(ask.options) as string[]
}

function markClosed(tx: Tx, ask: Ask, state: Exclude<Ask['state'], 'open'>, answer: string | null): void {
  const changes = { state, answer, closed_by: tx.actor }
  tx.db.update('asks', { id: ask.id }, { ...changes, closed_at: tx.now })
  Object.assign(ask, changes)
  tx.db.run(
    'DELETE FROM notices WHERE squad_id = ? AND message_id IS NULL AND urgent = 1 AND ask_id = ?',
    tx.squad.id,
    ask.id,
  )
  record(tx, `ask.${state}`, ask)
}

/** Closes the ask. A task that waited on it alone goes back to the gates. */
export function closeAsk(tx: Tx, ask: Ask, state: Exclude<Ask['state'], 'open'>, answer: string | null = null): void {
  markClosed(tx, ask, state, answer)
  if (ask.attempt_id === null || ask.task_id === null || blockingAsks(tx, ask.task_id).length > 0) return
  const task = getTask(tx, ask.task_id)
  if (task.status === 'waiting') changeStatus(tx, task, 'held')
}

export function withdrawAsks(tx: Tx, kind: AskKind, subject: string): void {
  const ask = findAsk(tx, kind, subject)
  if (ask) closeAsk(tx, ask, 'withdrawn')
}

/** Leaves the task's status to the caller. */
export function withdrawAsksOfAttempt(tx: Tx, attempt: Attempt): void {
  for (const ask of blockingAsks(tx, attempt.task_id)) markClosed(tx, ask, 'withdrawn', null)
}

export function kindOf({ core }: View, ask: Ask): AskKind {
  return core.parts('askKinds').find(({ kind }) => kind === ask.kind) as AskKind
}
