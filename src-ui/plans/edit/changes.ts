import type { Linked } from '../../../src-host/contract/plan-graph.ts'
import type { Budget, Plan, PlanRole, PlanTask } from '../../../src-host/contract/plans.ts'
import { QUANTITIES, type Quantity } from '../../../src-host/contract/spend.ts'

/** Sets the link from a task to this one, or for null removes it. */
export function linked<Task extends Omit<Linked, 'key'>>(task: Task, from: string, passes: boolean | null): Task {
  const set = (links: string[], isIn: boolean) =>
    !isIn ? links.filter((link) => link !== from) : links.includes(from) ? links : [...links, from]
  return { ...task, blocked_by: set(task.blocked_by, passes === true), after: set(task.after, passes === false) }
}

export function withLink({ tasks }: Plan, from: string, to: string, passes: boolean | null): Partial<Plan> {
  return { tasks: tasks.map((task) => (task.key === to ? linked(task, from, passes) : task)) }
}

export function withTask({ tasks }: Plan, task: PlanTask): Partial<Plan> {
  const index = tasks.findIndex(({ key }) => key === task.key)
  return { tasks: index < 0 ? [...tasks, task] : tasks.with(index, task) }
}

export function withoutTask({ tasks }: Plan, gone: string): Partial<Plan> {
  return { tasks: tasks.filter(({ key }) => key !== gone).map((task) => linked(task, gone, null)) }
}

/** Adds, replaces or removes a role. Its tasks follow it. */
export function withRole({ roles, tasks }: Plan, old: PlanRole | undefined, role: PlanRole | undefined): Partial<Plan> {
  const replacement = role ? [role] : []
  if (!old) return { roles: [...roles, ...replacement] }
  return {
    roles: roles.flatMap((other) => (other === old ? replacement : other)),
    tasks: tasks.map((task) =>
      task.role?.toLowerCase() === old.name.toLowerCase() ? { ...task, role: role?.name } : task,
    ),
  }
}

export function newTask({ tasks }: Plan): PlanTask {
  let number = tasks.length + 1
  while (tasks.some(({ key }) => key.toLowerCase() === `t${number}`)) number++
  return {
    key: `t${number}`,
    title: '',
    risk: 'low',
    write_scopes: [],
    budget: {},
    approval: false,
    blocked_by: [],
    after: [],
  }
}

export const textOrNothing = (typed: string) => (typed.trim() ? typed : undefined)
export const listOrNothing = <Item>(items: Item[]) => (items.length > 0 ? items : undefined)

export type TypedBudget = Record<Quantity, string>

export const typedBudget = (budget: Budget) =>
  Object.fromEntries(QUANTITIES.map((quantity) => [quantity, String(budget[quantity] ?? '')])) as TypedBudget

export const budgetIn = (typed: TypedBudget): Budget =>
  Object.fromEntries(QUANTITIES.flatMap((quantity) => (typed[quantity] ? [[quantity, Number(typed[quantity])]] : [])))
