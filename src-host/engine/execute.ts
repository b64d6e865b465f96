import type { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import type { Engine } from './engine.ts'
import { ownTurn, wholeTurn } from './event-loop.ts'
import { clip, listed } from './text.ts'
import type { Caller, Command, Tx } from './types.ts'

/** An input that takes this long to check takes ten times as long to save. */
const LONG_INPUT_MS = 1
/** After a command this long, DSH gets a turn before the answer is written. */
const LONG_COMMAND_MS = 5

/** DSH's turn between checking a long input and running it. Later commands wait too, so a step's calls keep their order. */
let pause: Promise<void> | undefined

/** Does what can be done beforehand in a turn of its own, and leaves the next to the command. */
function startPause(prepare: () => void): void {
  const own = Promise.resolve(pause).then(ownTurn).then(prepare).then(ownTurn)
  pause = own
  void own.then(() => pause === own && (pause = undefined))
}

/**
 * Checks the caller and the input, then runs the command as one transaction. Without `before`, commands commit in order.
 * Whoever passes the result on awaits `saved` first.
 */
export async function execute(
  engine: Engine,
  command: Command,
  request: { caller: Caller; input: unknown; squadId(): number },
): Promise<{ output: unknown; squadId: number }> {
  const { caller } = request
  if (!command.callers.some((kind) => kind === caller.kind)) {
    throw new SquadError('forbidden', `Only the ${command.callers.join(' or ')} can use ${command.name}.`)
  }
  const startedAt = performance.now()
  const input = parseInput(command.input, request.input)
  const isLong = performance.now() - startedAt > LONG_INPUT_MS
  const reserved = command.personOnly?.find((field) => Object.hasOwn(input as object, field))
  if (reserved && caller.kind !== 'person') {
    throw new SquadError('forbidden', `Only the person can set "${reserved}". Leave it out.`)
  }
  if (command.before) await command.before(engine.view(request.squadId()), input, caller)
  if (isLong) {
    startPause(() => {
      engine.postponed.catchUp()
      engine.guard(() => command.readAhead?.(engine.view(request.squadId()), input))
    })
  }
  if (pause) await pause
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
