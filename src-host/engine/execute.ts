import type { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import type { Engine } from './engine.ts'
import { atOnce, stepsOf, type Steps } from './steps.ts'
import { clip, listed } from './text.ts'
import type { Caller, Command, Tx } from './types.ts'

/** An input of this many characters takes about a millisecond to check, and several to save. */
const LONG_INPUT = 20_000
/** What a field or a list's item costs, in characters. */
const PART_LENGTH = 50

function isLong(input: unknown): boolean {
  const values = [input]
  let length = 0
  for (const value of values) {
    const parts = typeof value === 'object' ? Object.values(value ?? {}) : []
    length += typeof value === 'string' ? value.length : parts.length * PART_LENGTH
    if (length > LONG_INPUT) return true
    values.push(...parts)
  }
  return false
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
  if (command.before) {
    // It may name what an earlier call, which is still waiting, will make.
    if (engine.line.waiting) await engine.line.waiting
    await command.before(engine.view(request.squadId()), check(), caller)
  }
  function* preparation(): Steps<void> {
    if (isLong(request.input)) {
      yield
      check()
      yield
      if (!engine.busy) engine.postponed.catchUp()
    }
    yield* command.readAhead?.(engine, check(), request.squadId) ?? []
  }
  return engine.line.join(preparation(), () => {
    const input = check()
    function* run(tx: Tx) {
      return { output: yield* stepsOf(() => command.run(tx, input)), squadId: tx.squad.id }
    }
    if (command.freesNoWork) return engine.keepBooks(request.squadId(), (tx) => atOnce(run(tx)), caller)
    return engine.transactInTurns(() => command.squadFor?.(engine, input, caller) ?? request.squadId(), run, caller)
  })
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
