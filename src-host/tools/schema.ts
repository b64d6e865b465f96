import { z } from 'zod'
import type { Command } from '../engine/types.ts'

/** The part of JSON Schema that Squad shows a model. */
export type Schema = {
  type?: string | string[]
  description?: string
  enum?: unknown[]
  default?: unknown
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
  anyOf?: Schema[]
}

type FullSchema = Omit<Schema, 'properties' | 'items' | 'anyOf'> & {
  const?: unknown
  /** Marks a nested field as `Command.unlisted` does a top one. */
  unlisted?: boolean
  properties?: Record<string, FullSchema>
  items?: FullSchema
  anyOf?: FullSchema[]
  oneOf?: FullSchema[]
}

/** Working one out is slow, and a command may have a tool for each kind of session. */
const schemas = new WeakMap<z.ZodType, Schema>()

/** What a caller sends, without the bounds and patterns: every request would pay for them, and an error states them. */
export function schemaOf(input: z.ZodType): Schema {
  const known = schemas.get(input)
  if (known) return known
  const full = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }) as FullSchema
  // DSH refuses an object that holds anything but plain JSON, such as an undefined property.
  const schema = JSON.parse(JSON.stringify(lean(full))) as Schema
  schemas.set(input, schema)
  return schema
}

export function toolSchemaOf(command: Command, omit: readonly string[] = []): Schema {
  const { properties = {}, ...rest } = schemaOf(command.input)
  const hidden = [...omit, ...(command.personOnly ?? []), ...(command.unlisted ?? [])]
  const listed = Object.entries(properties).filter(([field]) => !hidden.includes(field))
  return { ...rest, type: 'object', properties: Object.fromEntries(listed) }
}

function lean(schema: FullSchema): Schema {
  const { description, required, items, properties } = schema
  const choices = (schema.anyOf ?? schema.oneOf)?.map(lean).filter((choice) => choice.type !== 'null')
  if (choices) return { ...merge(choices), ...(description && { description }) }
  const types = [schema.type ?? []].flat().filter((type) => type !== 'null')
  return {
    type: types.length > 1 ? types : (types[0] ?? schema.type),
    description,
    enum: 'const' in schema ? [schema.const] : schema.enum,
    default: schema.default,
    items: items && lean(items),
    properties:
      properties &&
      Object.fromEntries(
        Object.entries(properties).flatMap(([field, value]) => (value.unlisted ? [] : [[field, lean(value)]])),
      ),
    required,
  }
}

/** Every id may be written as a string, and one type is shorter than a choice and suits every provider. */
function merge(choices: Schema[]): Schema {
  const [first] = choices
  if (first && choices.length === 1) return first
  const isId = choices.map(({ type }) => type).join() === 'integer,string' && !choices[1]?.enum
  return isId ? { type: 'string' } : { anyOf: choices }
}
