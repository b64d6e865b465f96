import type { Plan, PlanChange, PlanDetail } from '../../contract/plans.ts'
import type { View } from '../../engine/types.ts'
import { readPlan, type PlanRow } from './store.ts'

function spell(value: unknown): string {
  if (value == null) return ''
  if (Array.isArray(value)) return value.map(spell).join(', ')
  if (typeof value !== 'object') return String(value)
  return Object.keys(value).length === 0 ? '' : JSON.stringify(value)
}

function compare(part: PlanChange['part'], name: string, before?: object, after?: object): PlanChange[] {
  if (!before || !after) return [{ part, name, change: after ? 'added' : 'removed', fields: [] }]
  const fields = Object.keys({ ...before, ...after })
    .map((field) => ({ field, before: spell(Reflect.get(before, field)), after: spell(Reflect.get(after, field)) }))
    .filter((field) => field.before !== field.after)
  return fields.length > 0 ? [{ part, name, change: 'changed', fields }] : []
}

function compareAll<Item extends object>(
  part: 'role' | 'task',
  lists: [Item[], Item[]],
  nameOf: (item: Item) => string,
) {
  const [before, after] = lists.map((list) => new Map(list.map((item) => [nameOf(item), item])))
  return [...new Set(lists.flat().map(nameOf))].flatMap((name) =>
    compare(part, name, before?.get(name), after?.get(name)),
  )
}

function changesBetween(before: Plan, after: Plan): PlanChange[] {
  const settings = (plan: Plan) => ({ ...plan, roles: null, tasks: null })
  return [
    ...compare('plan', '', settings(before), settings(after)),
    ...compareAll('role', [before.roles, after.roles], ({ name }) => name),
    ...compareAll('task', [before.tasks, after.tasks], ({ key }) => key),
  ]
}

export function diffOf(view: View, row: PlanRow, plan: Plan): PlanDetail['diff'] {
  const sql = 'SELECT max(revision) FROM plan_revisions WHERE plan_id = ? AND revision < ?'
  const since = view.db.value<number | null>(sql, row.id, row.revision)
  return since ? { since, changes: changesBetween(readPlan(view, { id: row.id, revision: since }), plan) } : null
}
