import { findTask, getTask } from '../../board/tasks.ts'
import { SquadError } from '../../contract/errors.ts'
import { graphOf, PLAN_LIMITS, upstreamOf, type Graph } from '../../contract/plan-graph.ts'
import type { Finding, Plan, PlanTask, Preflight } from '../../contract/plans.ts'
import { QUANTITIES } from '../../contract/spend.ts'
import { clip, isSameName, lines, listed } from '../../engine/text.ts'
import type { View } from '../../engine/types.ts'
import { findWorker } from '../../roster/workers.ts'
import { readPlan, type PlanRow } from '../drafts/store.ts'
import { Caster, type Cast } from './casting.ts'
import { Findings } from './findings.ts'
import { missionCaster } from './mission-casting.ts'
import { compileSchema } from './output-schema.ts'
import { checkParallelTasks } from './parallel.ts'

const CYCLES_NAMED = 5

export interface Inspection extends Preflight {
  plan: Plan
  graph: Graph
  /** One for each task, if there are no errors. */
  casts: Cast[]
}

/** Checks a plan's saved revision against this DSH as it is now. It changes nothing. */
export function inspect(view: View, row: PlanRow): Inspection {
  const plan = readPlan(view, row)
  const graph = graphOf(plan.tasks)
  const findings = new Findings()
  const caster = new Caster(view, findings, plan.roles)
  const castOf =
    row.mission_task === null
      ? (task: PlanTask) => caster.cast(task)
      : missionCaster(view, findings, getTask(view, row.mission_task))
  checkLinks(view, findings, plan, graph, row.mission_task === null)
  const casts = plan.tasks.flatMap((task) => castOf(task) ?? [])
  for (const task of plan.tasks) checkTerms(view, findings, task)
  checkSchemas(findings, plan)
  checkBudgets(findings, plan)
  if (findings.errors.length === 0) {
    checkParallelTasks(findings, casts, graph)
    for (const { name } of plan.roles.filter((role) => !casts.some((cast) => cast.hire && cast.name === role.name)))
      findings.warn('unused_role', { subject: name, message: `No task has the role "${name}".` })
  }
  return { plan, graph, casts, errors: findings.errors, warnings: findings.warnings }
}

function checkLinks(view: View, findings: Findings, { tasks }: Plan, { cycles }: Graph, mayUseBoard: boolean): void {
  if (tasks.length === 0) findings.error('no_tasks', { message: 'The plan has no tasks.' })
  for (const cycle of cycles.slice(0, CYCLES_NAMED)) {
    const chain = clip([...cycle, cycle[0]].join(' waits for '), 600)
    findings.error('cycle', { tasks: cycle, message: `The tasks make a cycle: ${chain}. Remove one of those links.` })
  }
  const keys = new Set(tasks.map(({ key }) => key))
  for (const task of tasks) {
    const subject = upstreamOf(task).find((link) => !keys.has(link) && !(mayUseBoard && findTask(view, link)))
    if (subject !== undefined)
      findings.error('unknown_link', {
        tasks: [task.key],
        subject,
        message: `There is no task "${subject}" to wait for.`,
      })
  }
}

function checkTerms(view: View, findings: Findings, task: PlanTask): void {
  const { key, review, assignee, criteria = [], checks = [] } = task
  const tasks = [key]
  if (checks.some(({ covers = [] }) => covers.some((number) => number > criteria.length)))
    findings.error('invalid', { tasks, message: 'A check covers a criterion that the task does not have.' })
  if (
    review &&
    !isSameName('person', review) &&
    !isSameName('orchestrator', review) &&
    (!findWorker(view, review) || isSameName(review, assignee))
  ) {
    const message = `"${review}" can't review it. Name person, orchestrator or another worker; for a role to review, add a task.`
    findings.error('unknown_worker', { tasks, subject: review, message })
  }
  if (task.risk === 'high' && !task.approval && !review && checks.length === 0)
    findings.warn('unguarded_risk', {
      tasks,
      message: `${key} is high risk, but has no approval point, check or review.`,
    })
}

function checkSchemas(findings: Findings, { tasks }: Plan): void {
  const bySchema = Map.groupBy(
    tasks.filter((task) => task.output_schema),
    (task) => JSON.stringify(task.output_schema),
  )
  if (bySchema.size > PLAN_LIMITS.schemas)
    return findings.error('bad_schema', {
      message: `A plan has at most ${PLAN_LIMITS.schemas} different output schemas.`,
    })
  for (const [json, users] of bySchema)
    findings.attempt('bad_schema', { tasks: users.map(({ key }) => key) }, () => compileSchema(json))
}

function checkBudgets(findings: Findings, { budget, tasks }: Plan): void {
  for (const subject of QUANTITIES) {
    const limit = budget[subject]
    if (limit === undefined) continue
    // Rounded, so that 0.1 and 0.2 fit in 0.3.
    const sum = Number(tasks.reduce((total, task) => total + (task.budget[subject] ?? 0), 0).toFixed(6))
    const unbudgeted = tasks.filter((task) => task.budget[subject] === undefined).map(({ key }) => key)
    if (sum > limit)
      findings.error('over_budget', {
        subject,
        message: `The tasks' budgets for ${subject} add up to ${sum}, but the whole has only ${limit}.`,
      })
    else if (sum === limit && unbudgeted.length > 0)
      findings.warn('budget_used_up', {
        subject,
        tasks: unbudgeted,
        message: `Other tasks' budgets take all of the ${limit} for ${subject}.`,
      })
  }
  if ([budget, ...tasks.map((task) => task.budget)].some((own) => Object.keys(own).join() === 'cost'))
    findings.warn('cost_only', {
      message: 'A budget limits only cost, so it counts nothing for a model that has no price.',
    })
}

const describe = ({ tasks, message }: Finding) => `- ${tasks.length > 0 ? `(${listed(tasks, 6)}) ` : ''}${message}`

function describeAll(heading: string, findings: Finding[]): string | undefined {
  if (findings.length === 0) return undefined
  return lines(
    heading,
    ...findings.slice(0, 12).map(describe),
    findings.length > 12 && `and ${findings.length - 12} more.`,
  )
}

export function describePreflight({ errors, warnings }: Preflight): string {
  return lines(describeAll('Errors:', errors), describeAll('Warnings:', warnings)) || 'No errors and no warnings.'
}

export function refuseErrors({ errors }: Preflight): void {
  if (errors.length > 0) throw new SquadError('conflict', String(describeAll('The plan fails preflight:', errors)))
}
