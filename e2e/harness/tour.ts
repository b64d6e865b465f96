/** Uses every feature once, and leaves the squad at rest with something in each of them. */
import { expect } from '@playwright/test'
import type { Dsh } from './dsh.ts'
import type { ModelRequest, ScriptedModel } from './model.ts'
import { bash, call, merge, report, say, type Reply } from './replies.ts'
import { repository } from './repository.ts'
import { eventually, startSquad, type TestSquad } from './squad.ts'

/** What a worker does first on a task with this title. */
const OPENINGS: Record<string, Reply> = {
  price: bash('echo 4 > price.txt'),
  menu: bash('echo tea > menu.txt'),
  colour: call('squad_ask', { question: 'Which colour?', options: ['Red', 'Teal'] }),
  remember: call('squad_memory', { save: 'Prices are in yuan. 价格以元计。', shared: true }),
  delegate: call('subagent', { description: 'Count', prompt: 'Count the files.', run_in_background: false }),
}

function reply({ worker, task, toolResults, incoming, isCompaction }: ModelRequest): Reply {
  if (isCompaction) return say('Summary.')
  if (!worker || !task) return say('Noted.')
  if (task.title === 'Stock up') return ownMission(incoming)
  const isNew =
    incoming.includes(`Task #${task.id}:`) && (toolResults.at(-1)?.name ?? 'squad_report') === 'squad_report'
  return (isNew && OPENINGS[task.title]) || report(`Finished ${task.title}.`)
}

function ownMission(incoming: string): Reply {
  const revision = /"revision":(\d+)/.exec(incoming)?.[1]
  if (incoming.includes('This is a mission'))
    return call('squad_plan', { action: 'draft', tasks: [{ key: 'count', title: 'Count jars', do: 'delegate' }] })
  if (revision) return call('squad_plan', { action: 'authorise', revision: Number(revision) })
  return merge([call('squad_plan', { action: 'verify', accept: ['count'] }), report('Stocked up.')])
}

export async function tour(dsh: Dsh, model: ScriptedModel): Promise<TestSquad> {
  model.script(reply)
  const folder = await repository(dsh, 'shop', { 'README.md': '# Shop\n' })
  const squad = await startSquad(dsh, model, { folder })
  for (const stop of [staff, build, remember, plan, sendOnMission, organize, leaveWorkOpen]) await stop(squad)
  await squad.untilAtRest(squad.chat)
  return squad
}

async function staff(squad: TestSquad): Promise<void> {
  const [provider, model] = (await squad.get<{ default_model: string }>('catalog')).default_model.split('/')
  await squad.command('prices_set', { prices: [{ provider, model, input: 1, output: 2 }] })
  await squad.command('limits_set', { squad: { requests: 900 } })
  await squad.command('review_limit', { limit: 9 })
  await squad.command('settings_save', { model_retries: 3 })
  await squad.command('configure', { objective: 'Open the shop' })
  await squad.command('persona_save', { name: 'baker', prompt: 'You bake.', access: 'write' })
  await squad.command('project', { isolate: true, checks: [{ command: 'cat README.md' }] })
  await squad.orchestrate(call('squad_spawn', { name: 'ann', persona: 'baker' }), call('squad_spawn', { name: 'bob' }))
  await squad.command('team_save', { name: 'bakery' })
}

async function build(squad: TestSquad): Promise<void> {
  await squad.create(
    { key: 'price', criteria: ['It costs 4'], checks: [{ command: 'grep 4 price.txt', covers: [1] }] },
    { key: 'delegate', blocked_by: ['price'], assignee: 'bob' },
  )
  await squad.until('delegate', 'done')
  await squad.command('merge', { project: squad.folder })
}

async function remember(squad: TestSquad): Promise<void> {
  await squad.command('note_create', { text: 'The oven is slow.', pinned: true })
  await squad.create({ key: 'remember', assignee: 'ann' })
  await squad.until('remember', 'done')
  await squad.orchestrate(call('squad_message', { to: 'bob', text: 'The shop opens at nine.' }))
  await squad.command('worker_compact', { name: 'ann' })
  await expect.poll(() => squad.worker('ann')).toMatchObject({ compaction: { state: 'done' } })
  await squad.command('worker_renew', { name: 'bob' })
}

async function plan(squad: TestSquad): Promise<void> {
  const tasks = [{ key: 'sign', title: 'Paint the sign', role: 'painter', budget: { requests: 9 } }]
  const stamp = await squad.command<{ id: number }>('plan_save', {
    objective: 'Paint',
    roles: [{ name: 'painter' }],
    tasks,
  })
  const { warnings } = await squad.command<{ warnings: { id: string }[] }>('plan', {
    action: 'preflight',
    id: stamp.id,
  })
  for (const { id } of warnings) await squad.command('plan_accept', { ...stamp, warning: id })
  await squad.command('plan_approve', stamp)
  const { confirmation } = await squad.command<{ confirmation: string }>('plan_confirm', stamp)
  const { run } = await squad.command<{ run: number }>('plan_run', { ...stamp, confirmation })
  await eventually(
    'the run to end',
    async () => (await squad.get<{ state: string }>(`runs/${run}`)).state !== 'running',
  )
  await squad.command('recipe_save', { run, name: 'signs' })
}

async function sendOnMission(squad: TestSquad): Promise<void> {
  await squad.orchestrate(call('squad_plan', { action: 'mission', assignee: 'ann', objective: 'Stock up' }))
  await eventually('the mission', async () => (await squad.board({ q: 'Stock', status: 'done' })).items[0])
}

async function organize(squad: TestSquad): Promise<void> {
  await squad.command('task_import', { text: '- [ ] Order flour\n- [ ] 订购茶叶', project: squad.folder })
  await squad.command('task_bulk', { ids: ['price'], add_labels: ['money'], priority: 'high' })
  await squad.command('task_bulk', { ids: ['remember'], archived: true })
  await squad.command('task_comment', { id: 'price', text: 'Tax is included.' })
  await squad.command('schedule', { action: 'check_in', when: 'daily 09:00', text: 'How is the shop?' })
  await squad.command('schedule_update', { id: 1, action: 'run' })
  await squad.command('finish', { summary: 'The shop is open.' })
}

async function leaveWorkOpen(squad: TestSquad): Promise<void> {
  await squad.create({ key: 'menu', assignee: 'ann', review: 'person' }, { key: 'colour', assignee: 'bob' })
  await squad.until('menu', 'review')
  await squad.until('colour', 'waiting', 'ask')
  for (const { session_id } of await squad.roster()) await squad.untilAtRest(session_id)
}
