/**
 * The floor: the least that a DSH plugin can do to run the campaign. It answers to Squad's tool names, so one script
 * drives both. It keeps its board in memory, and checks, saves and recovers nothing.
 */
import { randomUUID } from 'node:crypto'
import type { Agent, Context, SessionId, ToolDefinition, UserMessage } from '../../src-host/dsh/types.ts'
import { ownTurn, sharedTurn, turnToStop, waitIfOver } from '../../src-host/engine/event-loop.ts'
import type { CampaignTask } from '../harness/campaign.ts'
import { serveJson } from './probe-plugin.ts'

export const inject = ['agents', 'agentPresets', 'agentDefaultModel', 'sessionTitle', 'tools', 'webServer']

const HIDDEN_TOOLS = /goal|workflow|ralph|plan_mode|subagent|_agents?$|send_message/

interface Task extends CampaignTask {
  id: number
  started?: boolean
  result?: string
}

interface Worker {
  name: string
  agent: Agent
  unload(): Promise<void>
  task?: Task
  summary?: string
}

type Call = Parameters<ToolDefinition['execute']>[1]

export function tool<Args>(name: string, run: (args: Args, call: Call) => unknown): ToolDefinition {
  return {
    name,
    description: name,
    parameters: { type: 'object' },
    output: { schema: { type: 'string' }, render: (_args, value) => [{ type: 'text', text: String(value) }] },
    isConcurrencySafe: () => true,
    execute: async (args, call) => (await run(args as Args, call), 'Done.'),
  }
}

function send(agent: Agent, text: string): void {
  const source = { kind: 'plugin', plugin: 'floor' }
  agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source } as UserMessage)
}

/** As Squad does, it lets a step, a call or a piece of a reply go on only in a turn that is not over. */
function paceSteps(ctx: Context): void {
  ctx.on('agent/pre-step', (_step, next) => next().finally(waitIfOver))
  ctx.on('tools/execute', (_call, next) => waitIfOver().then(next))
  ctx.on('llm/stream', async function* (_request, next) {
    await waitIfOver()
    for await (const chunk of next()) {
      await waitIfOver()
      yield chunk
    }
  })
}

/** With `paced`, it keeps the turns of DSH's event loop short. */
export function apply(ctx: Context, { paced = false } = {}): void {
  const inTurn = (work: () => unknown, turn = sharedTurn) => void (paced ? turn().then(work) : work())
  if (paced) paceSteps(ctx)
  const tasks = new Map<string, Task>()
  const workers = new Map<Agent, Worker>()
  let orchestrator: Agent
  let done = 0

  function dispatch(): void {
    for (const worker of workers.values()) {
      if (worker.task) continue
      const task = tasks.values().find((one) => !one.started && one.blocked_by.every((key) => tasks.get(key)?.result))
      if (!task) return
      task.started = true
      worker.task = task
      const results = task.blocked_by.map((key) => tasks.get(key)?.result)
      inTurn(() => send(worker.agent, [`Task #${task.id}: ${task.title}`, ...results].join('\n')))
    }
  }

  /** With `earlier`, it takes that worker's session from disk. */
  async function open(name: string, earlier?: Worker): Promise<Worker> {
    const options = {
      agentOptions: ctx.agentDefaultModel.currentSelection(),
      async setup(own: Context) {
        await ctx.agentPresets.mount(own, 'standard')
        if (paced) await ownTurn()
      },
    }
    const meta = { cwd: orchestrator.session.header.cwd, agentPreset: 'standard' }
    const handle = await (earlier
      ? ctx.agents.resume({ resumeSessionId: earlier.agent.id, ...options })
      : ctx.agents.create({ sessionId: `session-${randomUUID()}` as SessionId, meta, ...options }))
    const { agent } = handle
    const worker: Worker = { name, agent, task: earlier?.task, unload: () => handle.dispose() }
    const { tools, systemPrompt } = agent.ctx
    const names = tools.schemas(agent).map((schema) => schema.name)
    if (!earlier) ctx.sessionTitle.rename(agent.session, name)
    systemPrompt.section({ name: 'floor:role', order: 1, text: `You are the worker "${name}".` })
    tools.restrict({ deny: ['squad_start', ...names.filter((one) => HIDDEN_TOOLS.test(one))] })
    tools.register(
      tool<{ summary: string }>('squad_report', ({ summary }, call) => {
        worker.summary = summary
        call.concludeTurn()
      }),
    )
    workers.set(agent, worker)
    return worker
  }

  const goOn = ({ agent, task }: Worker) => inTurn(() => send(agent, `Go on with task #${task?.id}.`))

  /** What a reload asks of DSH: each worker's session leaves memory, comes back and is prompted again. */
  async function reopen(): Promise<void> {
    const earlier = [...workers.values()]
    workers.clear()
    for (const worker of earlier) await ownTurn().then(worker.unload)
    for (const worker of earlier) goOn(await ownTurn().then(() => open(worker.name, worker)))
  }

  function create({ tasks: drafts }: { tasks: CampaignTask[] }): void {
    for (const draft of drafts) tasks.set(draft.key, { ...draft, id: tasks.size + 1 })
    dispatch()
  }

  ctx.tools.register(
    tool('squad_start', (_args, call) => {
      orchestrator = call.agent as Agent
      // Not awaited, so that creating sessions holds up neither the tasks nor the orchestrator.
      orchestrator.ctx.tools.register(
        tool<{ name: string }>('squad_spawn', ({ name }) => inTurn(() => open(name).then(dispatch), ownTurn)),
      )
      orchestrator.ctx.tools.register(tool('squad_task_create', create))
    }),
  )
  ctx.on('agent/status', ({ agent, status }) => {
    const worker = workers.get(agent)
    if (status !== 'idle' || !worker?.task || !worker.summary) return
    worker.task.result = worker.summary
    worker.task = worker.summary = undefined
    const results = () => [...tasks.values()].map(({ result }) => result).join('\n')
    queueMicrotask(++done < tasks.size ? dispatch : () => send(orchestrator, results()))
  })
  serveJson(ctx, '/plugin/squad/board', () => ({ counts: { done } }))
  serveJson(ctx, '/plugin/squad/roster', () => ({
    items: [...workers.keys()].map(({ status }) => ({ activity: status === 'running' })),
  }))
  serveJson(ctx, '/plugin/squad/commands/stop', () =>
    workers.forEach(({ agent }) => inTurn(() => agent.cancel({ kind: 'user' }), turnToStop)),
  )
  serveJson(ctx, '/plugin/squad/commands/resume', () => workers.forEach(goOn))
  serveJson(ctx, '/plugin/squad/commands/reopen', () => void reopen())
}
