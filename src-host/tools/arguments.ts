import type { Schema } from './schema.ts'

/** No input nests this deep, so anything deeper is left for the command to refuse. */
const DEEPEST_INPUT = 8
const NOT_TEXT: Schema['type'][] = ['array', 'object', 'integer', 'number', 'boolean']

/**
 * Undoes the slips that can only mean one thing, each of which would cost a request to put right: null or '' for a
 * field left out, a list or number sent as JSON text, and a choice in another letter case.
 */
export function mendArguments(given: unknown, schema: Schema = {}, depth = 0): unknown {
  const value = typeof given === 'string' ? mendText(given, schema) : given
  if (typeof value !== 'object' || value === null || depth > DEEPEST_INPUT) return value
  if (Array.isArray(value)) return value.map((item) => mendArguments(item, schema.items, depth + 1))
  const isLeftOut = (name: string, field: unknown) =>
    field === null || (field === '' && !schema.required?.includes(name))
  return Object.fromEntries(
    Object.entries(value)
      .filter(([name, field]) => !isLeftOut(name, field))
      .map(([name, field]) => [name, mendArguments(field, schema.properties?.[name], depth + 1)]),
  )
}

function mendText(text: string, schema: Schema): unknown {
  if (!NOT_TEXT.includes(schema.type)) return schema.enum?.find((choice) => choice === text.toLowerCase()) ?? text
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
