import { z } from 'zod'
import { createTasks } from '../board/create.ts'
import { reviewDeadEnds } from '../board/dead-ends.ts'
import { setPrerequisites } from '../board/dependencies.ts'
import * as input from '../contract/inputs.ts'
import type { TaskImport } from '../contract/transfer.ts'
import { defineCommand } from '../engine/define.ts'
import { clip } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import { resolveProject } from '../roster/projects.ts'
import { unreadable } from './formats/entry.ts'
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

function read({ text, file, encoding }: z.output<typeof Source>) {
  if ((text === undefined) === (file === undefined)) throw unreadable('Pass either "text" or "file".')
  const decoded = text === undefined ? decode(Buffer.from(String(file), 'base64'), encoding) : { text, encoding: null }
  const { format, entries } = readEntries(decoded.text)
  if (entries.length === 0) throw unreadable('There are no tasks in it.')
  return { format, entries, encoding: decoded.encoding }
}

function addTasks(tx: Tx, { drafts, links }: Plan): number[] {
  const tasks = createTasks(tx, drafts)
  for (const [index, task] of tasks.entries()) if (links[index]?.length) setPrerequisites(tx, task, links[index])
  reviewDeadEnds(tx, links.flat())
  return tasks.map(({ id }) => id)
}

export const taskImport = defineCommand({
  name: 'task_import',
  description:
    'Add tasks to the backlog, all or none, from a list, a markdown checklist, a CSV or the JSON of `gh issue list`. Gives `{tasks, format, encoding, skipped, dropped}`.',
  callers: ['person'],
  // Read as part of the input, which keeps that time out of the transaction.
  input: Source.transform((source) => ({ ...source, ...read(source) })),
  run(tx, { format, entries, encoding, preview, project, include_finished = false }): TaskImport {
    const plan = planImport(tx, entries, {
      project: project && resolveProject(tx, project),
      includeFinished: include_finished,
    })
    const ids = preview ? [] : addTasks(tx, plan)
    const tasks = plan.drafts.map((draft, index) => ({
      id: ids[index],
      key: draft.key ?? null,
      title: draft.title,
      description: clip(draft.description ?? '', 200),
      priority: draft.priority ?? 'normal',
      labels: draft.labels ?? [],
      assignee: draft.assignee ?? null,
      status: 'backlog' as const,
      blocked_by_count: new Set(plan.links[index]).size,
    }))
    return { format, encoding, tasks, skipped: plan.skipped, dropped: plan.dropped }
  },
})
