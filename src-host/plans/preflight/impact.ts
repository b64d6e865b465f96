import type { Impact } from '../../contract/plans.ts'
import type { View } from '../../engine/types.ts'
import type { Inspection } from './preflight.ts'

export function impactOf({ squad }: View, { plan, graph, casts }: Inspection): Impact {
  const staff = casts.map(({ name, hire, model, access, project, tools }) => ({
    name,
    is_new: hire !== undefined,
    model,
    access,
    project,
    tools,
  }))
  const writers = Map.groupBy(
    casts.filter(({ access }) => access === 'write'),
    ({ project }) => project,
  )
  return {
    tasks: casts.length,
    waves: graph.waves.length,
    concurrency: Math.min(plan.concurrency ?? Infinity, squad.concurrency),
    approvals: plan.tasks.filter(({ approval }) => approval).length,
    budget: plan.budget,
    timeout_minutes: plan.timeout_minutes,
    staff: [...new Map(staff.map((member) => [JSON.stringify(member), member])).values()],
    writes: [...writers].map(([project, own]) => ({
      project,
      scopes: own.some(({ scopes }) => scopes.length === 0) ? [] : [...new Set(own.flatMap(({ scopes }) => scopes))],
    })),
    commands: [...new Set(plan.tasks.flatMap(({ checks = [] }) => checks.map(({ command }) => command)))],
  }
}
