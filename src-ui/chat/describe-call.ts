/** What a card links to, in the squad of the chat that made the call. */
export type Subject = { task: number } | { worker: string }

export interface CallSummary {
  /** Tasks carry their title where the call gave one. */
  links: (Subject & { title?: string })[]
  /** How many links were left out. */
  more: number
  /** The call's own words, such as a question or a report. */
  gist: string
}

const LINKS_SHOWN = 4
const GIST_CHARACTERS = 600
const NAMES_A_WORKER = ['squad_spawn', 'squad_assign', 'squad_stop', 'squad_resume']
const RESULT_NAMES_A_TASK = ['squad_task_update', 'squad_assign', 'squad_report']
const GIST_FIELDS = [
  'summary',
  'question',
  'answer',
  'text',
  'task',
  'title',
  'objective',
  'name',
  'save',
  'search',
  'action',
]

/** A model wrote the arguments, and they may be unfinished or anything at all. */
function fieldsOf(json: string | undefined): Record<string, unknown> {
  try {
    return Object(JSON.parse(json ?? ''))
  } catch {
    return {}
  }
}

const textIn = (value: unknown) => (typeof value === 'string' ? value : undefined)

/** Line marks, emphasis, code and links, each with the words inside it captured. */
const MARKDOWN = /^ {0,8}(?:#{1,6} |[-*+>] |```.*)|\*\*(\S.*?)\*\*|`(.+?)`|\[([^[\]]+)\]\(\S+?\)/gm

/** Markdown as one line of plain words. A parser would not fit in the script that loads with every page. */
const plainLine = (markdown: string) =>
  markdown.slice(0, GIST_CHARACTERS).replace(MARKDOWN, '$1$2$3').replace(/\s+/g, ' ').trim()

/** A title is quoted in a result, and may itself hold something like "#12". */
function tasksIn(result: string): number[] {
  const [line = ''] = result.replace(/"(\\.|[^"\\])*"/g, '').split(/\n|, numbered in order/)
  return Array.from(line.matchAll(/(?<=^|\s)#(\d+)/g), ([, id]) => Number(id))
}

/** `result` is undefined unless the call succeeded: until then its task or worker may not exist. */
export function describeCall(tool: string, json: string | undefined, result: string | undefined): CallSummary {
  const fields = fieldsOf(json)
  const drafts: unknown[] = Array.isArray(fields.tasks) ? fields.tasks : []
  const titleAt = (index: number) => textIn(Object(drafts[index]).title)
  const worker = textIn(NAMES_A_WORKER.includes(tool) ? fields.name : tool === 'squad_message' && fields.to)
  const links: CallSummary['links'] = []
  if (result !== undefined) {
    if (worker && worker !== 'orchestrator') links.push({ worker })
    if (tool === 'squad_task_create') links.push(...tasksIn(result).map((task, at) => ({ task, title: titleAt(at) })))
    else if (RESULT_NAMES_A_TASK.includes(tool)) links.push(...tasksIn(result).slice(0, 1).map(toTask))
    else if (tool === 'squad_collect' || tool === 'squad_stop') links.push(...numbered([fields.ids, fields.id].flat()))
  }
  const words = GIST_FIELDS.map((name) => textIn(fields[name])).find((text) => text && !(links[0] && text === worker))
  const total = links.length > 0 ? Math.max(links.length, drafts.length) : 0
  const shown = links.slice(0, LINKS_SHOWN)
  const gist = plainLine(words ?? (total === 0 ? titleAt(0) : '') ?? '')
  return { links: shown, more: total - shown.length, gist }
}

const toTask = (task: number) => ({ task })

const numbered = (references: unknown[]) =>
  references.flatMap((reference) => /^#?(\d+)$/.exec(String(reference))?.[1] ?? []).map((id) => toTask(Number(id)))
