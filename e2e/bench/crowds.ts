/** Dozens or hundreds of workers that all start, stop or look for work at once. */
import { LIMITS } from '../../src-host/contract/limits.ts'
import { PLAN_LIMITS } from '../../src-host/contract/plan-graph.ts'
import { setUpCalls, startCampaign } from '../harness/campaign.ts'
import type { DshOptions } from '../harness/dsh.ts'
import { gate, report, say } from '../harness/replies.ts'
import { repository } from '../harness/repository.ts'
import { startSquad, type TestSquad } from '../harness/squad.ts'
import { approvePlan, countsOf, drafts, HOUR_MS, planOf, startStillSquad } from './boards.ts'
import { FLOOR, PACED_FLOOR } from './contest.ts'
import { measureChanges, REPORTS } from './crowd-changes.ts'
import { count, figures, repeat, type Section } from './figures.ts'
import { floorRows, mediansOf, STALL_HEAD, timeRoute, timingRows, type Timings } from './operations.ts'
import { loadPreset, waitFor, withRig, WITHOUT_SQUAD, workerRequests, type Rig } from './rig.ts'

const CROWDS = [50, LIMITS.workersPerSquad]
const TASKS = LIMITS.tasksPerCall
const START = 'Spawn them and add 1,000 tasks, in one step'

const campaignOf = (workers: number) => ({ workers, layers: 1, width: TASKS, workMs: HOUR_MS })

const namesOf = (workers: number) => Array.from({ length: workers }, (_, index) => `w${index}`)

type Measure = (rig: Rig, workers: number) => Promise<Timings>

function withCrowd(options: DshOptions, workers: number, measure: Measure): Promise<Timings> {
  return withRig({ ...options, config: { concurrency: workers } }, (rig) =>
    loadPreset(rig).then(() => measure(rig, workers)),
  )
}

/** Times a command until that many workers have each made a new request, which the model never answers. */
function timeUntilAtWork(rig: Rig, workers: number, command: () => Promise<unknown>) {
  const expected = workerRequests(rig) + workers
  return timeRoute(rig, () => command().then(() => waitFor('the workers', () => workerRequests(rig) >= expected)), 1)
}

async function start(rig: Rig, workers: number) {
  let squad!: TestSquad
  const begin = async () => ({ squad } = await startCampaign(rig.dsh, rig.model, campaignOf(workers)))
  return { timing: await timeUntilAtWork(rig, workers, begin), squad }
}

const measureBusy =
  (reload: (rig: Rig, squad: TestSquad) => Promise<unknown>): Measure =>
  async (rig, workers) => {
    const { timing, squad } = await start(rig, workers)
    const isAtRest = async () => (await squad.roster()).every(({ activity }) => !activity)
    const stop = () => squad.command('stop', { scope: 'squad' }).then(() => waitFor('the workers to stop', isAtRest))
    return {
      [START]: timing,
      'Stop them all': await timeRoute(rig, stop, 1),
      'Resume them all': await timeUntilAtWork(rig, workers, () => squad.command('resume')),
      'Reload the plugin': await timeUntilAtWork(rig, workers, () => reload(rig, squad)),
    }
  }

async function measureBlocked(rig: Rig, workers: number): Promise<Timings> {
  const squad = await startStillSquad(rig, { workers: namesOf(workers) })
  const scopes = workers / 2
  const tasks = drafts('wide', 1, TASKS).map((task, index) => ({ ...task, write_scopes: [`src/${index % scopes}`] }))
  const edit = (run: number) => squad.command('task_update', { id: TASKS - run, action: 'edit', title: `Edit ${run}` })
  return {
    'Add 1,000 tasks whose scopes let half of them work': await timeUntilAtWork(rig, scopes, () =>
      squad.create(...tasks),
    ),
    'Edit a task while the other half look for work': await timeRoute(rig, edit),
    'Read a page of those tasks': await timeRoute(rig, () => squad.board({ cursor: TASKS / 2 })),
  }
}

async function measurePlan(rig: Rig, workers: number): Promise<Timings> {
  const squad = await startStillSquad(rig, { workers: [] })
  await squad.command('plan_save', planOf(PLAN_LIMITS.tasks, 'wide'))
  const run = await approvePlan(squad)
  const cancel = async () => {
    await squad.command('task_update', { id: 1, action: 'cancel' })
    await waitFor('the workers to be closed', async () => (await squad.roster()).length === 0)
  }
  return {
    [`Run a plan of ${PLAN_LIMITS.tasks} tasks that adds them all`]: await timeUntilAtWork(rig, workers, run),
    'Read that run': await timeRoute(rig, () => squad.get('runs/1'), 5),
    'Cancel it, until its workers are closed': await timeRoute(rig, cancel, 1),
  }
}

async function measureIsolated(rig: Rig, workers: number): Promise<Timings> {
  const { dsh, model } = rig
  model.script(({ worker }) => (worker ? report('Done.') : say('Noted.')))
  const squad = await startSquad(dsh, model, { folder: await repository(dsh, 'shop', { 'a.txt': 'a' }) })
  await squad.command('project', { isolate: true })
  const work = async () => {
    for (const name of namesOf(workers)) await squad.command('spawn', { name })
    await squad.create(
      ...namesOf(workers).map((name) => ({ key: name, assignee: name, checks: [{ command: 'true' }] })),
    )
    await waitFor('the tasks', async () => (await countsOf(squad)).done === workers)
  }
  return { 'Give each a checkout and a task with a check': await timeRoute(rig, work, 1) }
}

async function measureFloor(rig: Rig, workers: number): Promise<Timings> {
  return { [START]: (await start(rig, workers)).timing }
}

async function measureReports(rig: Rig, workers: number): Promise<Timings> {
  const held = gate()
  const campaign = { workers, layers: 1, width: workers, workMs: 0, holdUntil: held }
  const { squad } = await startCampaign(rig.dsh, rig.model, campaign)
  await waitFor('the workers', () => workerRequests(rig) === workers)
  const areDone = async () => (await countsOf(squad)).done === workers
  return { [REPORTS]: await timeRoute(rig, () => (held.open(), waitFor('the reports', areDone)), 1) }
}

async function measureCampaign(rig: Rig, workers: number): Promise<Timings> {
  const campaign = { workers, layers: TASKS / workers, width: workers }
  const run = () => startCampaign(rig.dsh, rig.model, campaign).then(({ finished }) => finished)
  return { 'Spawn them and finish 1,000 tasks': await timeRoute(rig, run, 1) }
}

/** With no plugin the calls name no tool, so all that is left is DSH reading them from the model. */
async function measureReading(rig: Rig, workers: number): Promise<Timings> {
  const { dsh, model } = rig
  const chat = await dsh.newChat(await dsh.project('bare'))
  model.script(({ toolResults }) => (toolResults.length > 0 ? say('Noted.') : setUpCalls(campaignOf(workers))))
  const read = () => dsh.prompt(chat, 'Go ahead.').then(() => waitFor('the calls', () => model.requests.length > 1))
  return { 'Only read that step, with no plugin': await timeRoute(rig, read, 1) }
}

const OWN: Measure[] = [
  measureCampaign,
  measureBusy((rig) => rig.dsh.reloadPlugin()),
  measureBlocked,
  measurePlan,
  measureIsolated,
  (rig, workers) => measureChanges(rig, namesOf(workers)),
]
const PACED: Measure[] = [measureCampaign, measureBusy((_rig, squad) => squad.command('reopen')), measureReports]

async function measureRound(workers: number) {
  const measureAll = async (options: DshOptions, measures: Measure[]) => {
    const timings: Timings = {}
    for (const measure of measures) Object.assign(timings, await withCrowd(options, workers, measure))
    return timings
  }
  return {
    own: await measureAll({}, OWN),
    paced: await measureAll(PACED_FLOOR.dshOptions, PACED),
    floor: {
      ...(await measureAll(FLOOR.dshOptions, [measureFloor])),
      ...(await measureAll({ patches: [WITHOUT_SQUAD] }, [measureReading])),
    },
  }
}

type Round = Awaited<ReturnType<typeof measureRound>>

export const crowds: Section = async (options) => {
  // About half as many, since each takes minutes, and odd, so that one is in the middle.
  const rounds = 2 * Math.floor(options.rounds / 4) + 1
  const bySize: Round[][] = []
  for (const workers of CROWDS) bySize.push(await repeat(rounds, () => measureRound(workers)))
  const paced = bySize.map((all) => mediansOf(all.map((round) => round.paced)))
  const rowsOf = (who: keyof Round, toRows: (columns: Timings[][]) => string[][]) => {
    const columns = bySize.map((all) => all.map((round) => round[who]))
    const worst = toRows(columns).map((row) => String(row.at(-2)))
    return toRows(columns.map((runs) => [mediansOf(runs)])).map((row, index) => [...row, String(worst[index])])
  }
  return figures(
    'Crowds of workers',
    `Medians of ${rounds} runs, by the number of workers. Where a command sets workers going, the time runs until the last has made its request.`,
    ['Operation', ...CROWDS.map(count), ...STALL_HEAD, 'In the worst run'],
    [
      ...rowsOf('own', (columns) => timingRows(columns, paced)),
      ...rowsOf('floor', floorRows),
      ...rowsOf('paced', (columns) => floorRows(columns, 'The paced floor')),
    ],
  )
}
