/** One change that reaches every worker of a crowd. */
import { gate, report, say } from '../harness/replies.ts'
import { repository } from '../harness/repository.ts'
import { startSquad } from '../harness/squad.ts'
import { countsOf } from './boards.ts'
import { timeRoute, type Timings } from './operations.ts'
import { waitFor, workerRequests, type Rig } from './rig.ts'

const PAST_RELEASE_MS = 11 * 60_000

export const REPORTS = 'Take their reports, which all come at once'

export async function measureChanges(rig: Rig, names: string[]): Promise<Timings> {
  const { dsh, model } = rig
  const squad = await startSquad(dsh, model, { folder: await repository(dsh, 'shop', { 'a.txt': 'a' }) })
  const timings: Timings = {}
  const time = async (name: string, change: () => unknown, isOver: () => Promise<boolean>) => {
    timings[name] = await timeRoute(rig, () => Promise.try(change).then(() => waitFor(name, isOver)), 1)
  }
  const areIdle = async () => (await squad.roster()).every(({ status }) => status === 'idle')

  /** Gives each worker a task, and returns how to let the model's replies go. */
  async function holdAll(reply: object) {
    const held = gate()
    const expected = workerRequests(rig) + names.length
    model.script(({ worker }) => (worker ? { ...reply, holdUntil: held } : say('Noted.')))
    await squad.create(...names.map((name) => ({ key: name, assignee: name, write_scopes: [name] })))
    await waitFor('the workers', () => workerRequests(rig) === expected)
    return () => held.open()
  }

  const text = JSON.stringify({ name: 'all', workers: names.map((name) => ({ name, access: 'write' })) })
  await squad.command('team_import', { text, allow_write: true })
  await time('Add them from a team template', () => squad.command('team_start', { name: 'all' }), areIdle)

  const sendReports = await holdAll(report('Done.'))
  await time(REPORTS, sendReports, async () => (await countsOf(squad)).done === names.length)

  const sessions = (await squad.roster()).map(({ session_id }) => session_id)
  async function areReleased(): Promise<boolean> {
    for (const session of sessions.toReversed()) if (await dsh.isInMemory(session)) return false
    return true
  }
  await time('Release them from memory', () => dsh.advanceClock(PAST_RELEASE_MS), areReleased)

  const sendRemarks = await holdAll(say('Thinking.'))
  await squad.command('limits_set', { squad: { requests: 1 } })
  await time("Hold them at the squad's limit", sendRemarks, async () => (await countsOf(squad)).running === 0)

  await squad.command('task_bulk', { ids: names, status: 'cancelled' })
  const haveMoved = async () =>
    (await squad.roster()).every(({ status, session_id }) => status === 'idle' && !sessions.includes(session_id))
  await time('Move each to a checkout', () => squad.command('project', { isolate: true }), haveMoved)
  return timings
}
