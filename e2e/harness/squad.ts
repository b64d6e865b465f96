/** A squad on a test's DSH: how to start one, steer it as the person or the orchestrator, and wait for it. */
import { expect } from '@playwright/test'
import type { AskView, WorkerView } from '../../src-host/contract/squad.ts'
import type { BoardPage, TaskDetail, TaskStatus } from '../../src-host/contract/task.ts'
import { ApiError } from './client.ts'
import type { Dsh } from './dsh.ts'
import type { ToolResult } from './model-request.ts'
import type { ScriptedModel } from './model.ts'
import type { Reply } from './replies.ts'

type TaskRef = number | string
type Fields = Record<string, unknown>

export interface SquadOptions {
  name?: string
  /** The orchestrator's folder. By default a new, empty project named after the squad. */
  folder?: string
  /** A name, or the arguments of `spawn`. The person adds them, so they need no consent. */
  workers?: (string | Fields)[]
}

/** Reads until `read` gives something, and returns that. */
export async function eventually<Value>(what: string, read: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  let value: Value | undefined
  await expect.poll(async () => (value = await read()), { message: what, intervals: [25, 50, 100] }).toBeTruthy()
  return value as NonNullable<Value>
}

function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof ApiError && error.code === 'not_found')) throw error
}

/** Opens a chat and makes it an orchestrator, with no model request. Resolves once the workers are idle. */
export async function startSquad(dsh: Dsh, model: ScriptedModel, options: SquadOptions = {}): Promise<TestSquad> {
  const { name = 'crew', workers = [] } = options
  const folder = options.folder ?? (await dsh.project(name))
  const chat = await dsh.newChat(folder)
  expect(await dsh.slash(chat, `/squad ${name}`)).toMatchObject({ kind: 'success' })
  const squad = new TestSquad(dsh, model, { name, folder, chat })
  for (const worker of workers) await squad.command('spawn', typeof worker === 'string' ? { name: worker } : worker)
  for (const worker of await squad.roster()) await squad.untilWorker(worker.name, 'idle')
  return squad
}

export class TestSquad {
  readonly name: string
  readonly folder: string
  /** The orchestrator's session. */
  readonly chat: string
  readonly #dsh: Dsh
  readonly #model: ScriptedModel

  constructor(dsh: Dsh, model: ScriptedModel, squad: { name: string; folder: string; chat: string }) {
    this.#dsh = dsh
    this.#model = model
    this.name = squad.name
    this.folder = squad.folder
    this.chat = squad.chat
  }

  get<Answer = unknown>(route: string, params: Record<string, string | number> = {}): Promise<Answer> {
    return this.#dsh.get(route, { ...params, squad: this.name })
  }

  /** Runs a command as the person. */
  command<Output = unknown>(name: string, args: unknown = {}): Promise<Output> {
    return this.#dsh.command(name, args, this.name)
  }

  /** Adds tasks as the person, and returns their ids. A task's title defaults to its key. */
  async create(...drafts: Fields[]): Promise<number[]> {
    const tasks = drafts.map((draft) => ({ title: draft.key, ...draft }))
    return (await this.command<{ tasks: { id: number }[] }>('task_create', { tasks })).tasks.map(({ id }) => id)
  }

  /** Prompts the orchestrator, has it make these calls in one step, and returns their results once it is at rest. */
  async orchestrate(...calls: Reply[]): Promise<ToolResult[]> {
    await this.untilAtRest(this.chat)
    const requests = () => this.#model.requestsOf(this.chat)
    const words = 'Go ahead.'
    let next = Infinity
    // Squad may wake the orchestrator first, and that turn is not the one to make the calls.
    this.#model.cue(this.chat, () => ((next = requests().length), calls), words)
    await this.#dsh.prompt(this.chat, words)
    const { toolResults } = await eventually('the tool results', () => requests()[next])
    await this.untilAtRest(this.chat)
    return toolResults
  }

  board(params: Record<string, string | number> = {}): Promise<BoardPage> {
    return this.get('board', params)
  }

  task(ref: TaskRef): Promise<TaskDetail> {
    return this.get(`tasks/${ref}`)
  }

  async roster(): Promise<WorkerView[]> {
    return (await this.get<{ items: WorkerView[] }>('roster')).items
  }

  async worker(name: string): Promise<WorkerView | undefined> {
    return (await this.roster()).find((worker) => worker.name === name)
  }

  async asks(): Promise<AskView[]> {
    return (await this.get<{ items: AskView[] }>('asks')).items
  }

  answer(ask: { id: number }, answer: string): Promise<unknown> {
    return this.command('ask_answer', { id: ask.id, answer })
  }

  /** Waits for a task to exist, with a status and, if given, the code of a wait reason. */
  async until(ref: TaskRef, status: TaskStatus, reason?: string): Promise<TaskDetail> {
    let task: TaskDetail | undefined
    await expect
      .poll(async () => (task = await this.task(ref).catch(ignoreNotFound)), {
        message: `task ${ref}`,
        intervals: [25, 50, 100],
      })
      .toMatchObject({ status, ...(reason && { wait_reason: { code: reason } }) })
    return task as TaskDetail
  }

  untilWorker(name: string, status: WorkerView['status']): Promise<WorkerView> {
    return eventually(`${name} to be ${status}`, async () =>
      (await this.roster()).find((worker) => worker.name === name && worker.status === status),
    )
  }

  /** Waits for an open ask with these fields, such as `{ kind: 'question', to: 'person' }`. */
  untilAsk(fields: Partial<AskView> = {}): Promise<AskView> {
    const matches = (ask: AskView) => Object.entries(fields).every(([key, value]) => Reflect.get(ask, key) === value)
    return eventually(`an ask with ${JSON.stringify(fields)}`, async () => (await this.asks()).find(matches))
  }

  /** Waits until a session's log holds this text, also as a message that it has yet to read. */
  async untilLogged(session: string, text: string): Promise<void> {
    await eventually(`"${text}" in the log`, async () =>
      JSON.stringify(await this.#dsh.history(session)).includes(text),
    )
  }

  /** Waits until every turn that a session has begun is over. */
  async untilAtRest(session: string): Promise<void> {
    await eventually(`${session} to come to rest`, async () => {
      const log = await this.#dsh.history(session)
      return log.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type !== 'turn/start'
    })
  }
}
