import { z } from 'zod'
import { LIMITS } from './limits.ts'

const storable = z.string().refine((value) => !value.includes('\0'), 'must not contain a NUL character')

const fits = (value: string, characters: number) =>
  value.length <= characters || (value.length <= characters * 2 && [...value].length <= characters)

/** One line of at most `characters`. Line breaks become spaces, so the text can't pose as a second line of a prompt. */
export const line = (characters: number) =>
  storable
    .refine((value) => fits(value, characters), `is longer than the limit of ${characters} characters`)
    .overwrite((value) => value.replace(/[\r\n\u2028\u2029]+/g, ' ').trim())
    .min(1, 'must not be empty')

export const longText = storable.refine(
  (value) => Buffer.byteLength(value) <= LIMITS.textBytes,
  `is larger than the limit of ${LIMITS.textBytes / 1024} kB; put it in a file and name the file`,
)

/** A few lines of at most `characters`. */
export const shortText = (characters: number) =>
  storable
    .refine((value) => fits(value, characters), `is longer than the limit of ${characters} characters; shorten it`)
    .trim()
    .min(1, 'must not be empty')

export const requiredText = longText.refine((value) => value.trim() !== '', 'must not be empty')
export const title = line(LIMITS.titleCharacters)
export const name = line(LIMITS.nameCharacters)
export const folder = line(4096)
export const fullPath = folder.regex(/^([\\/]|[a-z]:[\\/])/i, 'must be a full path')
export const flag = z.literal([0, 1])

/** A task's id (12, "12" or "#12") or its key. */
export const taskRef = z.union([z.number().int().positive(), line(100)], 'must be a task id or key')
export type TaskRef = z.output<typeof taskRef>

/** The id of an ask or any other numbered thing. */
export const numericId = z.union(
  [
    z.number().int().positive(),
    z
      .string()
      .regex(/^#?\d{1,15}$/)
      .transform((id) => Number(id.replace('#', ''))),
  ],
  'must be a number',
)

/** Text that holds JSON of this shape, as a column does. */
export const jsonOf = (shape: z.ZodType) =>
  z.string().refine((text) => {
    try {
      return shape.safeParse(JSON.parse(text)).success
    } catch {
      return false
    }
  }, 'is not the JSON that Squad stores there')

/** A list whose length is checked before its items, so that a huge one is refused at once. */
export const listOf = <Item extends z.ZodType>(
  item: Item,
  most: number,
  faultOf?: (items: unknown[]) => string | undefined,
) =>
  z.preprocess((value: z.input<Item>[], context) => {
    if (!Array.isArray(value)) return value
    const message = value.length > most ? `has ${value.length} items; the limit is ${most}` : faultOf?.(value)
    if (message) context.addIssue({ code: 'custom', message })
    return value
  }, z.array(item))

/** What is wrong with the lists of these tasks taken together, if anything. */
export function crowdingOf(tasks: readonly unknown[]): string | undefined {
  const lists = tasks.flatMap((task) =>
    typeof task === 'object' ? Object.values(task ?? {}).filter(Array.isArray) : [],
  )
  const count = lists.reduce((total, list) => total + list.length, 0)
  if (count <= LIMITS.listItemsPerCall) return undefined
  return `${count} dependencies, scopes, labels, criteria and checks in all; the limit is ${LIMITS.listItemsPerCall}`
}

/** `listOf`, with the tasks' own lists counted first too. */
export const listOfTasks = <Task extends z.ZodType>(task: Task, most: number) =>
  listOf(task, most, (tasks) => {
    const crowding = crowdingOf(tasks)
    return crowding && `has ${crowding}. Send fewer tasks at once, or leave out dependencies that others imply`
  })
