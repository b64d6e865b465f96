import type { Plan } from '../../contract/plans.ts'
import { lines } from '../../engine/text.ts'

// squad_plan's own description is short, because every request pays for it. The full shape is taught here.

const TASK_FIELDS =
  'key, title, description (the whole brief), blocked_by: [keys whose results it gets], after: [keys that only come first], write_scopes: [paths or globs; make those of parallel tasks disjoint], criteria: [text], checks: [{command (must exit 0), covers: [numbers of the criteria that it proves, from 1]}], risk: low|medium|high, output (what to hand back), output_schema (JSON Schema that its report must fit), budget, approval: true (the person must agree before it starts)'
const BUDGET = 'A budget is {tokens, requests, cost}, any of them.'

export const DRAFT_HELP = lines(
  'draft: {objective, tasks, roles, criteria: [what success means], pattern: single|parallel|pipeline|build_review, aim: speed|cost|quality, budget, concurrency, timeout_minutes}. Only objective and tasks are needed. To change a plan, add its id and revision: each field you pass replaces the old one.',
  `A task: {${TASK_FIELDS}, review: person|orchestrator (who must accept it), role}. Only title is needed. In place of role it may have assignee, project or persona, as in squad_task_create.`,
  `A role: {name, responsibility, persona, project, access: read-only|write, model, preset, tools: [names], context: fresh (a new worker for each task) | kept (one worker, whose tasks take turns)}. Squad adds and closes these workers itself. ${BUDGET}`,
)

export const ORCHESTRATOR_HELP = lines(
  DRAFT_HELP,
  'Only the person approves and runs a plan, in the Squad panel.',
  'preflight: {id} checks a plan against this DSH. show: {id} reads it, {id, key} one of its tasks, and {} lists the plans.',
  'mission: {assignee, objective, boundaries, inputs, criteria, write_scopes, blocked_by, checks, review, budget} hands a worker a whole module. Only assignee and objective are needed. It starts at once: the worker plans it, delegates to temporary helpers, verifies their work and reports once.',
)

export const OWNER_HELP = lines(
  `draft: {tasks, concurrency} saves your plan, replacing any earlier one; a task that you repeat unchanged is not done twice. A task: {do: self|delegate, ${TASK_FIELDS}}. Only title and do are needed. ${BUDGET}`,
  "A delegated task goes to a new helper with your model, tools and access, who knows nothing but its brief, so repeat the mission's boundaries there. A self task comes back to you as a task of its own.",
  'authorise: {revision} starts that revision and ends your turn. Squad runs the tasks, and sends you the mission again once all are done.',
  'verify: {accept: [keys], reject: {key: "what must change"}} judges delegated tasks. A rejected one is done again.',
  'show: {} reads the plan, and {key} one task.',
)

const PATTERN_ADVICE: Record<Plan['pattern'], string> = {
  single: 'one task for one worker',
  parallel: 'independent tasks that run side by side, joined by one at the end if need be',
  pipeline: 'stages in order, each passing its result to the next',
  build_review: 'each build task followed by a review task of a read-only role',
}

const AIM_ADVICE: Record<Plan['aim'], string> = {
  speed: 'keep the longest chain short',
  cost: 'use few tasks, kept context and tight budgets',
  quality: 'give each task criteria and checks, and risky ones an approval point',
}

export const adviceFor = ({ pattern, aim }: Plan) =>
  `Pattern ${pattern}: ${PATTERN_ADVICE[pattern]}. Aim ${aim}: ${AIM_ADVICE[aim]}.`
