import { z } from 'zod'
import { NewTask, writeScopes } from '../board/create.ts'
import { label, rankOf } from '../board/marks.ts'
import { getTask } from '../board/tasks.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { personaText, ToolList } from '../contract/personas.ts'
import { CLOSED_STATUSES, PRIORITIES, TASK_STATUSES } from '../contract/task.ts'
import { normalizeScopes } from '../dispatch/scopes.ts'
import type { TableRule, Tx } from '../engine/types.ts'
import { findPersona, workerName } from '../roster/spawn.ts'
import { newSessionId } from '../roster/workers.ts'
import type { Values } from '../store/db.ts'

const IN_PROGRESS: unknown[] = ['running', 'waiting', 'review']
/** Reasons that need no ask, attempt or schedule behind them. */
const LastingHold = input.jsonOf(
  z.union([
    z.object({ code: z.literal('failed'), error: z.string() }),
    z.object({ code: z.literal('stopped'), by: z.string() }),
    z.object({ code: z.literal('dismissed') }),
  ]),
)
const Report = z.object({ status: z.string(), summary: z.string(), artifacts: z.array(z.string()) })

function resetTask(row: Values): Values {
  const scopes = normalizeScopes(String(row.project), JSON.parse(String(row.write_scopes)) as string[])
  const rest = { unmet: 0, unread: 0, write_scopes: JSON.stringify(scopes) }
  const archived = CLOSED_STATUSES.some((status) => status === row.status) && row.archived ? 1 : 0
  return IN_PROGRESS.includes(row.status)
    ? { ...rest, archived, status: 'backlog', hold: JSON.stringify({ code: 'stopped', by: 'squad' }) }
    : { ...rest, archived, hold: LastingHold.safeParse(row.hold).data ?? null }
}

/** The library is not in the file, so the one here may lack the worker's persona or mean another by its name. */
function followsLibrary(tx: Tx, { from_library, role, persona }: Values): boolean {
  const saved = from_library ? findPersona(tx, String(role)) : undefined
  return saved !== undefined && saved.name === role && personaText(saved) === persona
}

function countUnmet(tx: Tx, row: Values): void {
  const task = getTask(tx, Number(row.task_id))
  if (getTask(tx, Number(row.prerequisite_id)).status === 'done') return
  tx.db.update('tasks', { squad_id: tx.squad.id, id: task.id }, { unmet: task.unmet + 1 })
}

/** Below zero, so that the event stream, which reads upward from a live event, never takes history for news. */
function pastSeq({ db, squad }: Tx): number {
  const last = db.value<number | null>('SELECT max(seq) FROM events WHERE squad_id = ? AND seq < 0', squad.id)
  return (last ?? -squad.id * 2 ** 32) + 1
}

export const CORE_TABLES: TableRule[] = [
  { name: 'schema_versions', leftOut: "the database's own" },
  {
    name: 'squads',
    checks: {
      name: input.name,
      objective: input.longText.nullable(),
      concurrency: z.number().int().min(1).max(LIMITS.workersPerSquad),
      created_at: z.number().int().min(0),
    },
  },
  {
    name: 'projects',
    checks: { path: input.fullPath, isolated: input.flag },
    reset: () => ({ consent: null, made_workspace: 0 }),
  },
  {
    name: 'workers',
    checks: {
      name: workerName,
      access: z.enum(['read-only', 'write']),
      role: input.name,
      persona: input.longText,
      tools: input.jsonOf(ToolList),
    },
    reset: (row, tx) => ({
      session_id: newSessionId(),
      state: 'needs_consent',
      has_history: 0,
      folder: null,
      from_library: Number(followsLibrary(tx, row)),
    }),
  },
  { name: 'former_sessions', leftOut: 'sessions stay with the original' },
  {
    name: 'tasks',
    checks: {
      id: z.number().int().min(1).max(LIMITS.tasksPerSquad),
      key: NewTask.shape.key,
      title: input.title,
      assignee: input.name,
      persona: input.name,
      status: z.enum(TASK_STATUSES),
      priority: z.literal(PRIORITIES.map(rankOf)),
      position: z.number().min(-1e12).max(1e12),
      write_scopes: input.jsonOf(writeScopes),
    },
    reset: resetTask,
  },
  { name: 'task_texts', checks: { description: input.longText } },
  { name: 'task_labels', checks: { label } },
  { name: 'dependencies', added: countUnmet },
  ...['task_counts', 'task_index', 'unindexed_tasks'].map((name) => ({ name, leftOut: 'rebuilt from the tasks' })),
  {
    name: 'attempts',
    checks: { outcome: z.enum(['done', 'failed', 'cancelled', 'stopped', 'reassigned']), report: input.jsonOf(Report) },
    reset: (row, tx) => ({
      session_id: '',
      prompt_id: row.prompt_id ? '' : null,
      report_state: null,
      ended_at: row.ended_at ?? tx.now,
      outcome: row.outcome ?? 'stopped',
    }),
  },
  {
    name: 'asks',
    refs: { attempt_id: 'attempts' },
    checks: { options: input.jsonOf(z.array(z.string())), params: input.jsonOf(z.object({})) },
    // What an answer does is decided by columns that the person never sees, so no ask from a file stays open.
    reset: (row, tx) =>
      row.state === undefined || row.state === 'open'
        ? { state: 'withdrawn', closed_at: tx.now, closed_by: 'squad' }
        : ({} as Values),
  },
  {
    name: 'events',
    refs: { attempt_id: 'attempts' },
    checks: { type: input.name, actor: input.name },
    reset: (_row, tx) => ({ seq: pastSeq(tx) }),
  },
  { name: 'notices', leftOut: "meant for the original's orchestrator" },
  { name: 'outbox', leftOut: 'work to do in the original' },
]
