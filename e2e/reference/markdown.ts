/** The pieces that the generated pages share. */
import { schemaOf, type Schema } from '../../src-host/tools/schema.ts'

export const code = (text: unknown) => `\`${String(text)}\``

export const blocks = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n\n')

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [head, head.map(() => '---'), ...rows].map(line).join('\n')
}

export const page = (title: string, ...parts: string[]) =>
  blocks(`# ${title}`, '<!-- Generated from the source by `npm run docs`. -->', ...parts)

export function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map(code).join(', ')
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(' or ')
  if (schema.items) return `list of ${typeOf(schema.items)}`
  return [schema.type ?? 'any'].flat().join(' or ')
}

function fieldRows(schema: Schema, prefix: string): string[][] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const meaning = [
      field.description?.replace(/\.?$/, '.'),
      field.default !== undefined && `Default: ${code(JSON.stringify(field.default))}.`,
    ]
    return [
      [
        code(prefix + name),
        typeOf(field),
        schema.required?.includes(name) ? 'yes' : '',
        meaning.filter(Boolean).join(' '),
      ],
      ...(field.items ? fieldRows(field.items, `${prefix}${name}[].`) : fieldRows(field, `${prefix}${name}.`)),
    ]
  })
}

/** A table of an input's fields, nested ones included, or false if it has none. */
export function fields(input: Parameters<typeof schemaOf>[0]): string | false {
  const rows = fieldRows(schemaOf(input), '')
  return rows.length > 0 && table(['Field', 'Type', 'Required', 'Meaning'], rows)
}
