import { SquadError } from '../../contract/errors.ts'
import { PLAN_LIMITS } from '../../contract/plan-graph.ts'
import type { Plan, PlanFields, PlanTask } from '../../contract/plans.ts'
import { oneLine } from '../../engine/text.ts'
import type { Tx, View } from '../../engine/types.ts'
import { record } from '../../engine/writes.ts'
import type { Flag } from '../../store/rows.ts'

export interface PlanRow {
  id: number
  mission_task: number | null
  revision: number
  title: string
  task_count: number
  awaits_draft: Flag
  updated_by: string
  updated_at: number
}

/** How far a revision has come towards running, as JSON. Any edit voids it. */
interface Clearance {
  confirmation: string | null
  accepted: string
  preflight: string | null
}

export const PLANS =
  'SELECT id, mission_task, revision, title, task_count, awaits_draft, updated_by, updated_at FROM plans'

export const BLANK: Plan = {
  objective: '',
  criteria: [],
  pattern: 'parallel',
  aim: 'quality',
  budget: {},
  concurrency: null,
  timeout_minutes: null,
  roles: [],
  tasks: [],
}

export const stampOf = ({ id, revision }: PlanRow) => ({ id, revision })

export function getPlan({ db, squad }: View, id: number, expectedRevision?: number): PlanRow {
  const row = db.get<PlanRow>(`${PLANS} WHERE squad_id = ? AND id = ?`, squad.id, id)
  if (!row) throw new SquadError('not_found', `There is no plan ${id}. The action "show" with no id lists the plans.`)
  if (expectedRevision !== undefined && expectedRevision !== row.revision) {
    throw new SquadError(
      'stale_revision',
      `Plan ${id} is at revision ${row.revision}, not ${expectedRevision}. Look at it again, then retry.`,
    )
  }
  return row
}

/** A mission's plan is its owner's to write and authorise. */
export function getSquadPlan(view: View, id: number, expectedRevision?: number): PlanRow {
  const row = getPlan(view, id, expectedRevision)
  if (row.mission_task === null) return row
  throw new SquadError(
    'forbidden',
    `Plan ${id} belongs to the mission #${row.mission_task}. Only its owner changes it.`,
  )
}

export function missionOf({ db, squad }: View, taskId: number): PlanRow | undefined {
  return db.get(`${PLANS} INDEXED BY missions WHERE squad_id = ? AND mission_task = ?`, squad.id, taskId)
}

export function readPlan({ db }: View, { id, revision }: Pick<PlanRow, 'id' | 'revision'>): Plan {
  const json = db.value<string>('SELECT plan FROM plan_revisions WHERE plan_id = ? AND revision = ?', id, revision)
  return json === undefined ? BLANK : (JSON.parse(json) as Plan)
}

export function clearanceOf({ db }: View, { id }: PlanRow): Clearance {
  return db.get('SELECT confirmation, accepted, preflight FROM plans WHERE id = ?', id) as Clearance
}

export function updatePlan(tx: Tx, row: PlanRow, event: string, changes: Partial<PlanRow & Clearance> = {}): void {
  const values = { ...changes, updated_at: tx.now }
  tx.db.update('plans', { id: row.id }, values)
  Object.assign(row, values)
  record(tx, `plan.${event}`, { task_id: row.mission_task })
}

export function isApproved({ db }: View, { id, revision }: PlanRow): boolean {
  return Boolean(db.value('SELECT approved_at FROM plan_revisions WHERE plan_id = ? AND revision = ?', id, revision))
}

export function lockRevision(tx: Tx, row: PlanRow): void {
  tx.db.update('plan_revisions', { plan_id: row.id, revision: row.revision }, { approved_at: tx.now })
  updatePlan(tx, row, 'approved')
}

/** The squad's newest plan, if the actor wrote it with just these fields and it has not run. */
export function findOwnTwin(tx: Tx, fields: PlanFields): PlanRow | undefined {
  const { db, squad, actor } = tx
  const row = db.get<PlanRow>(`${PLANS} WHERE squad_id = ? AND mission_task IS NULL ORDER BY id DESC LIMIT 1`, squad.id)
  if (row?.updated_by !== actor || db.get('SELECT 1 FROM plan_runs WHERE plan_id = ?', row.id)) return undefined
  return JSON.stringify(readPlan(tx, row)) === JSON.stringify(withFields(BLANK, fields)) ? row : undefined
}

export function createPlan(tx: Tx, fields: PlanFields, missionTask: number | null = null): PlanRow {
  const { db, squad } = tx
  if (fields.objective === undefined)
    throw new SquadError('invalid_input', 'A new plan needs an "objective". To change a plan, pass its "id".')
  const sql = `SELECT count(*) FROM plans p WHERE squad_id = ? AND mission_task IS NULL
    AND NOT EXISTS (SELECT 1 FROM plan_runs WHERE plan_id = p.id)`
  if (missionTask === null && Number(db.value(sql, squad.id)) >= PLAN_LIMITS.plans) {
    throw new SquadError(
      'limit_reached',
      `A squad keeps at most ${PLAN_LIMITS.plans} plans that have not run. Delete one.`,
    )
  }
  const id = db.insert('plans', {
    squad_id: squad.id,
    mission_task: missionTask,
    updated_by: tx.actor,
    updated_at: tx.now,
  })
  return revisePlan(tx, getPlan(tx, id), fields)
}

export function withFields(before: Plan, fields: PlanFields): Plan {
  const plan: Plan = { ...before, ...fields, tasks: fields.tasks ? linkTasks(fields.tasks) : before.tasks }
  const roleNames = plan.roles.map(({ name }) => name)
  refuseTwins('roles', 'name', roleNames)
  return plan
}

/** Saves the fields over the plan as its next revision, unless they change nothing. */
export function revisePlan(tx: Tx, row: PlanRow, fields: PlanFields): PlanRow {
  const before = readPlan(tx, row)
  const plan = withFields(before, fields)
  const json = JSON.stringify(plan)
  if (json === JSON.stringify(before)) return row
  if (Buffer.byteLength(json) > PLAN_LIMITS.bytes) {
    throw new SquadError(
      'too_large',
      `A plan holds at most ${PLAN_LIMITS.bytes / 1024} kB. Put long briefs in files and name those.`,
    )
  }
  const revision = row.revision + 1
  tx.db.run('DELETE FROM plan_revisions WHERE plan_id = ? AND approved_at IS NULL', row.id)
  tx.db.insert('plan_revisions', { plan_id: row.id, revision, plan: json })
  updatePlan(tx, row, 'revised', {
    revision,
    title: oneLine(plan.objective, 120),
    task_count: plan.tasks.length,
    awaits_draft: plan.tasks.length === 0 ? row.awaits_draft : 0,
    updated_by: tx.actor,
    preflight: null,
    accepted: '[]',
    confirmation: null,
  })
  return row
}

function refuseTwins(things: string, field: string, names: string[]): void {
  const lower = names.map((name) => name.toLowerCase())
  const twin = names.find((name, index) => lower.indexOf(name.toLowerCase()) !== index)
  if (twin) throw new SquadError('invalid_input', `Two ${things} have the ${field} "${twin}". Give each its own.`)
}

/** Gives every task a key, and spells each link as its key is spelled. Links that lead nowhere are for preflight. */
function linkTasks(drafts: NonNullable<PlanFields['tasks']>): PlanTask[] {
  const given = drafts.flatMap(({ key }) => key ?? [])
  refuseTwins('tasks', 'key', given)
  const spellings = new Map(given.map((key) => [key.toLowerCase(), key]))
  const tasks = drafts.map(({ key, ...draft }, index) => {
    for (let number = index + 1; key === undefined; number++) if (!spellings.has(`t${number}`)) key = `t${number}`
    spellings.set(key.toLowerCase(), key)
    return { key, ...draft }
  })
  const spell = (links: string[]) => [...new Set(links.map((link) => spellings.get(link.toLowerCase()) ?? link))]
  return tasks.map((task) => {
    const blocked_by = spell(task.blocked_by)
    return { ...task, blocked_by, after: spell(task.after).filter((link) => !blocked_by.includes(link)) }
  })
}
