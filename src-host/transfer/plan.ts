import { NewTask } from '../board/create.ts'
import { refuseCycles } from '../board/cycles.ts'
import { label } from '../board/marks.ts'
import { findTask, idIn } from '../board/tasks.ts'
import { SquadError } from '../contract/errors.ts'
import { crowdingOf } from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { PRIORITIES, type Priority } from '../contract/task.ts'
import type { DroppedKind, SkipReason, TaskImport } from '../contract/transfer.ts'
import type { Steps } from '../engine/steps.ts'
import { clip } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { findWorker } from '../roster/workers.ts'
import { plain, unreadable, wordSet, type Entry } from './formats/entry.ts'

const EXAMPLES = 5
const Texts = NewTask.pick({ title: true, description: true, key: true })

const PRIORITY_WORDS: Record<Priority, Set<string>> = {
  urgent: wordSet('urgent highest blocker critical p0 紧急 最高'),
  high: wordSet('high p1 高'),
  normal: wordSet('normal medium major nopriority none p2 中 普通 一般'),
  low: wordSet('low lowest minor trivial p3 p4 低 最低'),
}

const PRIORITY_OF = new Map(PRIORITIES.flatMap((name) => [...PRIORITY_WORDS[name]].map((word) => [word, name])))

export interface Plan extends Pick<TaskImport, 'skipped' | 'dropped'> {
  /** They will take the squad's next ids, and name one another by those. */
  drafts: NewTask[]
}

type Drop = (kind: DroppedKind, value: string) => undefined

/** What an import would add. `project` is a resolved folder. */
export function* planImport(
  view: View,
  entries: Entry[],
  options: { project?: string; includeFinished: boolean },
): Steps<Plan> {
  const reasons = Map.groupBy(entries, (entry) => reasonToSkip(view, entry, options.includeFinished))
  const wanted = reasons.get(undefined) ?? []
  if (wanted.length > LIMITS.tasksPerCall) {
    throw new SquadError(
      'limit_reached',
      `Nothing was imported. That is ${wanted.length} tasks, and one import takes at most ${LIMITS.tasksPerCall}. Import it in parts.`,
    )
  }
  const crowding = crowdingOf(wanted)
  if (crowding) throw new SquadError('limit_reached', `Nothing was imported. It has ${crowding}. Import it in parts.`)
  const dropped = new Map<DroppedKind, Set<string>>()
  const drop: Drop = (kind, value) => void dropped.set(kind, (dropped.get(kind) ?? new Set()).add(clip(value, 60)))
  const keys = new Set<string>()
  const drafts: NewTask[] = []
  for (const entry of wanted) {
    yield
    // The same key with another title is other work, such as issue 12 of a second repository.
    const { key = '' } = entry
    const isFree = key !== '' && !/^#?[\d.,\s]+$/.test(key) && !keys.has(key.toLowerCase()) && !findTask(view, key)
    keys.add(key.toLowerCase())
    drafts.push(toDraft(view, { ...entry, key: isFree ? key : undefined }, options.project, drop))
  }
  const links = link(view, wanted, entries, drop)
  return {
    drafts: drafts.map((draft, index) => ({ ...draft, blocked_by: links[index] })),
    skipped: [...reasons].flatMap(([reason, left]) => {
      const examples = left.slice(0, EXAMPLES).map(({ title, place }) => clip(title.trim(), 80) || place)
      return reason ? [{ reason, count: left.length, examples }] : []
    }),
    dropped: [...dropped].map(([kind, values]) => ({ kind, values: [...values].slice(0, EXAMPLES) })),
  }
}

function reasonToSkip(
  view: View,
  { title, key, isFinished, isProse }: Entry,
  includeFinished: boolean,
): SkipReason | undefined {
  if (isProse) return 'prose'
  if (title.trim() === '') return 'untitled'
  if (isFinished && !includeFinished) return 'finished'
  return key && findTask(view, key)?.title === title.trim() ? 'duplicate' : undefined
}

function toDraft(view: View, entry: Entry, project: string | undefined, drop: Drop): NewTask {
  const { place, title, description, key, assignee, priority } = entry
  const named = assignee === undefined ? undefined : findWorker(view, assignee)
  const worker = named && named.project === (project ?? named.project) ? named : undefined
  if (assignee && !worker) drop('assignee', assignee)
  const labels = [...new Set(entry.labels)].flatMap((name, index) => {
    const checked = index < LIMITS.labelsPerTask ? label.safeParse(name).data : undefined
    return checked ?? drop('label', name) ?? []
  })
  const { data: texts, error } = Texts.safeParse({ title, description, key })
  if (error) throw unreadable(`${place}: the ${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`)
  return {
    ...texts,
    labels,
    priority: priority === undefined ? undefined : (priorityNamed(priority) ?? drop('priority', priority)),
    assignee: worker?.name,
    project,
    status: 'backlog',
  }
}

/** Reads "High", "2 - High" and "High (P3)" alike. */
function priorityNamed(text: string): Priority | undefined {
  const named = (word: string) => PRIORITY_OF.get(plain(word))
  return (
    named(text) ??
    text
      .split(/[\s()-]+/, 5)
      .map(named)
      .find(Boolean)
  )
}

function link(view: View, wanted: Entry[], all: Entry[], drop: Drop): number[][] {
  const firstId = view.squad.last_task_id + 1
  const spelling = (name: string) => name.replace(/^#/, '').toLowerCase()
  const namesOf = ({ key, id }: Entry) => [key, id].flatMap((name) => (name ? [spelling(name)] : []))
  const ids = new Map(wanted.flatMap((entry, index) => namesOf(entry).map((name) => [name, firstId + index])))
  const finished = new Set(all.filter((entry) => entry.isFinished).flatMap(namesOf))
  const links = wanted.map(({ blockedBy = [] }) =>
    blockedBy.slice(0, LIMITS.dependenciesPerTask).flatMap((name) => {
      // A number is the file's own, and says nothing about the task with that number on this board.
      const id = ids.get(spelling(name)) ?? (idIn(name) === undefined ? findTask(view, name)?.id : undefined)
      if (id === undefined && !finished.has(spelling(name))) drop('blocked_by', name)
      return id ?? []
    }),
  )
  refuseCycles(
    [...ids.values()],
    (id) => links[id - firstId] ?? [],
    (id) => wanted[id - firstId]?.place ?? `#${id}`,
  )
  return links
}
