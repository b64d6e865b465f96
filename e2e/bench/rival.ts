/**
 * Drives dsh-agent-teams 0.1.13 through the campaign with the fewest requests that its tools accept. The captain sets
 * everything up in one step and never polls. A member starts and completes its task in one step, and skips the claim and
 * the message to the captain that its prompt asks for.
 */
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { campaignTasks, type CampaignOptions } from '../harness/campaign.ts'
import { dshPlugin, skipOnboarding } from '../harness/install.ts'
import { call, say, type ModelRequest, type Reply } from '../harness/model.ts'
import { TEMPLATE_HOME } from '../harness/paths.ts'
import type { Contestant } from './contest.ts'
import { waitFor, type Rig } from './rig.ts'

/** Nothing marks the last of the captain's wakes, so it is the one that this much silence follows. */
const SILENCE_MS = 1000

function assignmentIn({ incoming }: ModelRequest) {
  const [, task, attempt] = /^Task: t(\d+) .*^Attempt id: (\S+)$/ms.exec(incoming) ?? []
  return task === undefined ? undefined : { task: Number(task), attempt }
}

function setUp(options: CampaignOptions): Reply[] {
  const tasks = campaignTasks(options)
  const idOf = (key: string) => `t${tasks.findIndex((task) => task.key === key) + 1}`
  return [
    call('agent_teams_create', { name: 'campaign' }),
    ...Array.from({ length: options.workers ?? 4 }, (_, at) => call('agent_teams_add_member', { name: `w${at + 1}` })),
    ...tasks.map(({ title, blocked_by }) =>
      call('agent_teams_create_task', { subject: title, dependencies: blocked_by.map(idOf) }),
    ),
  ]
}

async function start({ dsh, model }: Rig, options: CampaignOptions) {
  const captain = await dsh.newChat(await dsh.project('campaign'))
  let left = campaignTasks(options).length
  model.cue(captain, () => setUp(options))
  model.script((request) => {
    const failure = request.toolResults.find(({ isError }) => isError)
    if (failure) throw new Error(`The rival refused a call. ${failure.text}`)
    const assignment = request.sessionId === captain ? undefined : assignmentIn(request)
    if (!assignment) return say('OK.')
    left--
    const update = (fields: object) =>
      call('agent_teams_update_task', { task_id: `t${assignment.task}`, attempt_id: assignment.attempt, ...fields })
    return [
      update({ status: 'in_progress' }),
      update({ status: 'completed', output: `Built #${assignment.task}.` }),
      { delayMs: options.workMs ?? 200 },
    ]
  })

  async function lastWake(): Promise<ModelRequest> {
    const last = () => model.requests.at(-1) as ModelRequest
    const isSilent = () => last().sessionId === captain && performance.now() - (last().endedAt ?? Infinity) > SILENCE_MS
    await waitFor("the rival's tasks", () => model.errors.length > 0 || (left === 0 && isSilent()))
    if (model.errors.length > 0) throw model.errors[0]
    return last()
  }

  await dsh.prompt(captain, 'Build everything with a team.')
  return { finished: lastWake() }
}

/** Installs the rival in a home of its own, without Squad. */
export async function installRival(tarball: string): Promise<Contestant> {
  const template = join(TEMPLATE_HOME, '../rival')
  await rm(template, { recursive: true, force: true })
  await dshPlugin(template, 'add', tarball)
  await skipOnboarding(template)
  return { dshOptions: { template }, start, taskOf: (request) => assignmentIn(request)?.task }
}
