import type { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import type { Engine } from './engine.ts'
import { ownTurn, wholeTurn } from './event-loop.ts'
import { clip, listed } from './text.ts'
import type { Caller, Command, Tx } from './types.ts'

/** A list or a text longer than this takes a millisecond to check, and ten to save. */
const LONGEST_SHORT = { list: 50, text: 10_000 }
/** After a command this long, DSH gets a turn before the answer is written. */
const LONG_COMMAND_MS = 5

/** DSH's turns between receiving a long input and running it. Later commands wait too, so a step's calls keep their order. */
let pause: Promise<void> | undefined

/** Gives each step a turn of its own, and the next one to the command, which will meet any refusal again. */
function startPause(...steps: (() => unknown)[]): void {
  async function prepare(): Promise<void> {
    for (const step of steps) await ownTurn().then(step)
  }
  const own = Promise.resolve(pause).then(prepare).then(ownTurn, ownTurn)
  pause = own
  void own.then(() => pause === own && (pause = undefined))
}

function isLong(input: unknown): boolean {
  if (typeof input === 'string') return input.length > LONGEST_SHORT.text
  return Array.isArray(input) && input.length > LONGEST_SHORT.list
}

export interface Request {
  caller: Caller
  input: unknown
  /** Puts the input right before it is checked. */
  mend?(input: unknown): unknown
  squadId(): number
}

function checkInput(command: Command, { caller, input: given, mend }: Request): unknown {
  const input = parseInput(command.input, mend ? mend(given) : given)
  const reserved = command.personOnly?.find((field) => Object.hasOwn(input as object, field))
  if (reserved && caller.kind !== 'person') {
    throw new SquadError('forbidden', `Only the person can set "${reserved}". Leave it out.`)
  }
  return input
}

/**
 * Checks the caller and the input, then runs the command as one transaction. Without `before`, commands commit in order.
 * Whoever passes the result on awaits `saved` first.
 */
export async function execute(
  engine: Engine,
  command: Command,
  request: Request,
): Promise<{ output: unknown; squadId: number }> {
  const { caller } = request
  if (!command.callers.some((kind) => kind === caller.kind)) {
    throw new SquadError('forbidden', `Only the ${command.callers.join(' or ')} can use ${command.name}.`)
  }
  let checked: unknown
  const check = () => (checked ??= checkInput(command, request))
  if (command.before) await command.before(engine.view(request.squadId()), check(), caller)
  if (isLong(request.input) || Object.values(request.input ?? {}).some(isLong)) {
    startPause(check, () => {
      engine.postponed.catchUp()
      command.readAhead?.(engine.view(request.squadId()), check())
    })
  }
  if (pause) await pause
  const input = check()
  const startedAt = performance.now()
  const run = (tx: Tx) => ({ output: command.run(tx, input), squadId: tx.squad.id })
  if (command.freesNoWork) return engine.keepBooks(request.squadId(), run, caller)
  const result = engine.transactAhead(() => command.squadFor?.(engine, input, caller) ?? request.squadId(), run, caller)
  if (performance.now() - startedAt > LONG_COMMAND_MS) await wholeTurn()
  return result
}

export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  outcome = 'Nothing was changed',
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: explain })
  if (parsed.success) return parsed.data
  const issues = parsed.error.issues.slice(0, 5).map((issue) => clip(`${fieldName(issue.path)} ${issue.message}`, 400))
  throw new SquadError('invalid_input', `${outcome}: ${listed(issues, 5, parsed.error.issues.length)}.`)
}

function fieldName(path: PropertyKey[]): string {
  const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('')
  return name.replace(/^\./, '') || 'the input'
}

/** Finishes the sentence that a field's name starts. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {})
  if (issue.code === 'unrecognized_keys') {
    return `has no field ${listed(
      issue.keys.map((key) => JSON.stringify(clip(key, 40))),
      3,
    )} (its fields: ${known.join(', ') || 'none'})`
  }
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(' | ')}`
  if (issue.input === undefined) return 'is required'
  if (issue.code === 'invalid_type')
    return `must be of type ${issue.expected}${known.length > 0 ? ` (its fields: ${known.join(', ')})` : ''}`
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`
  if (issue.code === 'too_big') return `must be at most ${issue.maximum}`
  return undefined
}
