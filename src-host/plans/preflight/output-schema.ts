import { runInNewContext } from 'node:vm'
import { Ajv, type ValidateFunction } from 'ajv'
import { SquadError } from '../../contract/errors.ts'
import { clip, listed, messageOf } from '../../engine/text.ts'

/** A `pattern` can take for ever on the wrong text, and DSH waits meanwhile. */
const MATCH_MS = 40
const MOST_CACHED = 200

const compiled = new Map<string, ValidateFunction>()

/** Throws if the JSON is not a usable schema. */
export function compileSchema(json: string): ValidateFunction {
  const known = compiled.get(json)
  if (known) return known
  if (compiled.size >= MOST_CACHED) compiled.clear()
  try {
    // Any draft is read as draft 7, and an asynchronous schema would pass everything.
    const { $schema: _draft, $async: _async, ...schema } = JSON.parse(json) as Record<string, unknown>
    const ajv = new Ajv({ meta: false, validateSchema: false, validateFormats: false, allErrors: true, logger: false })
    return compiled.set(json, ajv.compile(schema)).get(json) as ValidateFunction
  } catch (error) {
    throw new SquadError('invalid_input', `Its output_schema is not a JSON Schema: ${clip(messageOf(error), 200)}.`)
  }
}

/** Why a summary does not fit the schema, if it doesn't. It may stand in a code fence. */
export function misfitOf(json: string, summary: string): string | undefined {
  const validate = compileSchema(json)
  let value: unknown
  try {
    value = JSON.parse(summary.trim().replace(/^```(?:json)?([^]*)```$/i, '$1'))
  } catch {
    return 'it is not JSON'
  }
  try {
    if (runInNewContext('validate(value)', { validate, value }, { timeout: MATCH_MS })) return undefined
  } catch {
    return 'checking it took too long; shorten it'
  }
  const faults = (validate.errors ?? []).map(({ instancePath, message }) =>
    clip(`${instancePath || 'it'} ${message}`, 200),
  )
  return listed(faults, 5)
}
