import { z } from 'zod'
import { createTasks } from '../board/create.ts'
import * as input from '../contract/inputs.ts'
import type { TaskImport } from '../contract/transfer.ts'
import { defineCommand } from '../engine/define.ts'
import type { Steps } from '../engine/steps.ts'
import { clip } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { resolveProject } from '../roster/projects.ts'
import { remembered } from '../store/remembered.ts'
import { unreadable, type Entry } from './formats/entry.ts'
import { decode, readEntries } from './formats/index.ts'
import { planImport, type Plan } from './plan.ts'

const Source = z.strictObject({
  text: z.string().optional(),
  file: z.base64('must be base64').optional().describe("A file's bytes in base64, instead of `text`"),
  encoding: input.name.optional().describe("The file's encoding. Default: detected"),
  preview: z.boolean().optional().describe('Only says what would be added'),
  project: input.folder.optional().describe("Default: the assignee's, else the workers' only one"),
  include_finished: z.boolean().optional().describe('Also takes what is ticked, done or closed'),
})
type Source = z.output<typeof Source>

type Contents = Pick<TaskImport, 'format' | 'encoding'> & { entries: Entry[] }

// A call's file is read and planned before its transaction, which then finds both here. So does a refusal of the
// file, which would take as long to come to again.
const contents = new WeakMap<Source, Contents | Error>()
const planned = remembered(['tasks', 'workers', 'squads'], (_db, _squadId: number) => new WeakMap<Source, Plan>())

function* read({ text, file, encoding }: Source): Steps<Contents> {
  if ((text === undefined) === (file === undefined)) throw unreadable('Pass either "text" or "file".')
  const decoded = text === undefined ? decode(Buffer.from(String(file), 'base64'), encoding) : { text, encoding: null }
  const { format, entries } = yield* readEntries(decoded.text)
  if (entries.length === 0) throw unreadable('There are no tasks in it.')
  return { format, entries, encoding: decoded.encoding }
}

function contentsOf(source: Source): Contents {
  const found = contents.get(source) as Contents | Error
  if (found instanceof Error) throw found
  return found
}

function* planOf(view: View, source: Source, entries: Entry[]): Steps<Plan> {
  const { project, include_finished = false } = source
  const known = planned(view.db, view.squad.id)
  const options = { project: project && resolveProject(view, project), includeFinished: include_finished }
  if (!known.has(source)) known.set(source, yield* planImport(view, entries, options))
  return known.get(source) as Plan
}

export const taskImport = defineCommand({
  name: 'task_import',
  description:
    'Add tasks to the backlog, all or none, from a list, a markdown checklist, a CSV or the JSON of `gh issue list`. Gives `{tasks, format, encoding, skipped, dropped}`.',
  callers: ['person'],
  input: Source,
  *readAhead(core, source, squadId) {
    try {
      contents.set(source, yield* read(source))
    } catch (error) {
      contents.set(source, error as Error)
    }
    const { entries } = contentsOf(source)
    yield
    yield* planOf(core.view(squadId()), source, entries)
  },
  *run(tx, source): Steps<TaskImport> {
    const { format, encoding, entries } = contentsOf(source)
    const plan = yield* planOf(tx, source, entries)
    const added = source.preview ? [] : yield* createTasks(tx, plan.drafts, { namesNewIds: true })
    const tasks = plan.drafts.map((draft, index) => ({
      id: added[index]?.id,
      key: draft.key ?? null,
      title: draft.title,
      description: clip(draft.description ?? '', 200),
      priority: draft.priority ?? 'normal',
      labels: draft.labels ?? [],
      assignee: draft.assignee ?? null,
      status: 'backlog' as const,
      blocked_by_count: new Set(draft.blocked_by).size,
    }))
    return { format, encoding, tasks, skipped: plan.skipped, dropped: plan.dropped }
  },
})
