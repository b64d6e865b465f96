/** Every other feature through its routes and tools, on a small squad and a large one. */
import { setTimeout as sleep } from 'node:timers/promises'
import { PLAN_LIMITS } from '../../src-host/contract/plan-graph.ts'
import type { SpendView } from '../../src-host/contract/spend.ts'
import { LIMITS } from '../../src-host/contract/limits.ts'
import type { TestSquad } from '../harness/squad.ts'
import { drafts, fill, pick, planOf, sentence, startStillSquad, talk, approvePlan, preflight } from './boards.ts'
import { CHANGED_FILE, squadWithChange } from './changes.ts'
import { count, figures, repeat, timed, type Section } from './figures.ts'
import { floorStalls } from './host-stalls.ts'
import { seedLedger } from './ledger.ts'
import { STALL_HEAD, floorRows, timeRoute, timeTool, timingRows, type Timings } from './operations.ts'
import { withRig, type Rig } from './rig.ts'

interface Size {
  tasks: number
  requests: number
  notes: number
  /** How many tasks one call adds or changes. */
  batch: number
  planTasks: number
  chatSteps: number
  changedLines: number
  changedFiles: number
}

type Workload = (rig: Rig, squad: TestSquad, size: Size) => Promise<Timings>

const SMALL: Size = {
  tasks: 100,
  requests: 1000,
  notes: 100,
  batch: 10,
  planTasks: 10,
  chatSteps: 1,
  changedLines: 30,
  changedFiles: 2,
}
/** The workloads add tasks, and the largest squad must have room for them. */
const ROOM = 10_000
const RESUME_MS = 1000
const NOTES_AT_ONCE = 20

const download =
  ({ dsh }: Rig, squad: TestSquad, route: string) =>
  async () => {
    const response = await fetch(dsh.routeUrl(route, { squad: squad.name }))
    if (!response.ok) throw new Error(`${route} answered ${response.status}.`)
    await response.body?.pipeTo(new WritableStream())
  }

const startUp: Workload = async (rig, squad, { requests, tasks }) => {
  await rig.dsh.stop()
  seedLedger(rig.dsh.home, requests, tasks)
  const bootMs = await timed(() => rig.dsh.start())
  const { total } = await squad.get<SpendView>('spend')
  if (total.requests < requests) throw new Error('Squad does not see the seeded ledger.')
  // Each start resumes the workers' sessions, which is DSH's work and must not count toward what follows.
  await sleep(RESUME_MS)
  const reload = await timeRoute(rig, () => rig.dsh.reloadPlugin(), 1)
  await sleep(RESUME_MS)
  return { 'Start DSH, until it serves': { ms: bootMs }, 'Reload the plugin': reload }
}

const spend: Workload = async (rig, squad) => ({
  'Spend: read 31 days': await timeRoute(rig, () => squad.get('spend', { days: 31 })),
  "Spend: read a task's": await timeRoute(rig, (run) => squad.get(`spend/tasks/${run + 1}`)),
  'Spend: export the ledger': await timeRoute(rig, download(rig, squad, 'spend/export'), 1),
})

const memory: Workload = async (rig, squad, { notes }) => {
  const note = (seed: number) => `${sentence(seed)} only after you ${sentence(seed * 5)}; see ticket ${seed}.`
  const add = (seed: number) => squad.command('note_create', { text: note(seed) })
  await repeat(notes / NOTES_AT_ONCE, (round) =>
    Promise.all(Array.from({ length: NOTES_AT_ONCE }, (_, at) => add(round * NOTES_AT_ONCE + at))),
  )
  return {
    'Memory: add a note': await timeRoute(rig, (run) => add(notes + run)),
    'Memory: read a page': await timeRoute(rig, () => squad.get('notes')),
    'Memory: search': await timeRoute(rig, (run) => squad.get('notes', { q: sentence(run) })),
    'Memory: `squad_memory` search': await timeTool(rig, squad, 'squad_memory', (run) => ({ search: sentence(run) })),
  }
}

const activity: Workload = async (rig, squad, { tasks }) => ({
  'Activity: read a page': await timeRoute(rig, () => squad.get('activity')),
  "Activity: one worker's": await timeRoute(rig, () => squad.get('activity', { who: 'ada' })),
  "Activity: one task's": await timeRoute(rig, (run) => squad.get('activity', { task: 1 + pick(run, tasks) })),
  'Activity: sum up everything': await timeRoute(rig, () => squad.get('activity/summary', { since: 0 })),
})

const bulk: Workload = async (rig, squad, { tasks, batch }) => {
  const ids = Array.from({ length: batch }, (_, at) => tasks - at)
  const csv = (run: number) =>
    [
      'title,description',
      ...drafts('wide', 1, batch).map((task) => `"${task.title} (${run})",${task.description}`),
    ].join('\n')
  const more = (run: number) => ({ tasks: drafts('random', tasks + run * batch + 1, tasks + (run + 1) * batch) })
  return {
    '`squad_task_create`': await timeTool(rig, squad, 'squad_task_create', more, 2),
    'Label a batch': await timeRoute(rig, (run) => squad.command('task_bulk', { ids, add_labels: [`l${run}`] }), 3),
    'Filter by a label': await timeRoute(rig, () => squad.board({ label: 'l0' })),
    'Import: preview a CSV': await timeRoute(
      rig,
      (run) => squad.command('task_import', { text: csv(run), preview: true }),
      3,
    ),
    'Import: add a CSV': await timeRoute(rig, (run) => squad.command('task_import', { text: csv(run) }), 3),
    'Export the board': await timeRoute(rig, download(rig, squad, 'export/board.csv'), 1),
  }
}

const chat: Workload = async (rig, squad, { chatSteps }) => {
  await talk(rig, squad, chatSteps)
  return { 'Panes: read the end of a chat': await timeRoute(rig, () => squad.get(`chats/${squad.chat}`)) }
}

const plans: Workload = async (rig, squad, { planTasks }) => {
  const draft = planOf(planTasks)
  const timings = {
    'Plans: save': await timeRoute(rig, () => squad.command('plan_save', draft), 3),
    'Plans: preflight': await timeRoute(rig, () => preflight(squad), 5),
    'Plans: `squad_plan` draft': await timeTool(rig, squad, 'squad_plan', () => ({ action: 'draft', ...draft }), 2),
    'Plans: read one': await timeRoute(rig, () => squad.get('plans/1'), 5),
  }
  return {
    ...timings,
    'Plans: start a run': await timeRoute(rig, await approvePlan(squad), 1),
    'Plans: read the run': await timeRoute(rig, () => squad.get('runs/1'), 5),
  }
}

const review: Workload = async (rig, _squad, { changedLines, changedFiles }) => {
  const squad = await squadWithChange(rig, changedLines, changedFiles)
  return {
    'Review: list the files': await timeRoute(rig, () => squad.get('tasks/1/review'), 5),
    'Review: read a diff': await timeRoute(rig, () => squad.get('tasks/1/diff', { path: CHANGED_FILE }), 5),
  }
}

function measure(size: Size): Promise<Timings> {
  return withRig({}, async (rig) => {
    const squad = await startStillSquad(rig)
    await fill(squad, 'random', 0, size.tasks)
    const timings: Timings = {}
    for (const workload of [startUp, spend, memory, activity, chat, bulk, plans, review])
      Object.assign(timings, await workload(rig, squad, size))
    return timings
  })
}

const describe = ({ tasks, requests, notes, batch, planTasks, chatSteps, changedLines, changedFiles }: Size) =>
  `${count(tasks)} tasks, ${count(requests)} requests in the ledger, ${count(notes)} notes, batches of ${count(batch)} tasks, a plan of ${planTasks}, a chat of ${chatSteps * 10} tool calls, and a change to a file of ${count(changedLines)} lines beside ${count(changedFiles)} new ones`

export const features: Section = async ({ largest }) => {
  const large: Size = {
    tasks: Math.min(largest, LIMITS.tasksPerSquad - ROOM),
    requests: largest * 10,
    notes: Math.min(largest, 10_000),
    batch: LIMITS.tasksPerCall,
    planTasks: PLAN_LIMITS.tasks,
    chatSteps: 50,
    changedLines: 30_000,
    changedFiles: 1000,
  }
  const own = timingRows([[await measure(SMALL)], [await measure(large)]])
  const floor = floorRows([[], [await floorStalls(large.batch)]])
  return figures(
    'Other features',
    `Small is ${describe(SMALL)}. Large is ${describe(large)}.`,
    ['Operation', 'Small', 'Large', ...STALL_HEAD],
    [...own, ...floor],
  )
}
