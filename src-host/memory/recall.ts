import { textsOf } from '../board/tasks.ts'
import { SHARED } from '../contract/memory.ts'
import { fitting, paragraphs } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { anyRow } from '../store/remembered.ts'
import type { Task, Worker } from '../store/rows.ts'
import { describeNote, findNote, listNotes, pinnedNotes, type Note } from './notes.ts'
import { notesAbout } from './search.ts'

const hasNotes = anyRow('notes')

const SUBJECT_CHARACTERS = 2_000
const RELEVANT = { notes: 6, bytes: 3_000 }
const OWN_LATEST = { notes: 5, bytes: 2_000 }
const SHARED_LATEST = { notes: 3, bytes: 1_000 }

/** The pinned notes, those on the task's subject, then the latest, which need share no word with it. */
function selectNotes(view: View, task: Task, worker: Worker): Note[] {
  const owners = [SHARED, worker.name]
  const chosen = new Map(owners.flatMap((owner) => pinnedNotes(view, owner)).map((note) => [note.id, note]))
  const add = (share: typeof RELEVANT, read: (limit: number) => Note[]) => {
    const others = read(share.notes + chosen.size).filter(({ id }) => !chosen.has(id))
    for (const note of fitting(others.slice(0, share.notes), share.bytes, describeNote)) chosen.set(note.id, note)
  }
  const subject = `${task.title} ${textsOf(view, task.id).description.slice(0, SUBJECT_CHARACTERS)}`
  add(RELEVANT, (limit) => notesAbout(view, owners, subject, limit).map((id) => findNote(view, id) as Note))
  add(OWN_LATEST, () => listNotes(view, { owner: worker.name, pinned: 0, limit: OWN_LATEST.notes }))
  add(SHARED_LATEST, () => listNotes(view, { owner: SHARED, pinned: 0, limit: SHARED_LATEST.notes }))
  return [...chosen.values()]
}

export function markKnown({ db }: Tx, note: Note, worker: Worker, messageId: string): void {
  db.run('REPLACE INTO known_notes VALUES (?, ?, ?)', note.id, worker.session_id, messageId)
}

/** Goes in the task's message, after all that the provider has cached, and leaves out what the session still knows. */
export function recallNotes(tx: Tx, task: Task, worker: Worker, messageId: string): string | undefined {
  const selection = hasNotes(tx) ? selectNotes(tx, task, worker) : []
  if (selection.length === 0) return undefined
  const inContext = new Set<unknown>(tx.host.messagesInContext(worker.session_id))
  const carrierOf = ({ id }: Note) =>
    tx.db.value('SELECT message_id FROM known_notes WHERE note_id = ? AND session_id = ?', id, worker.session_id)
  const unknown = selection.filter((note) => !inContext.has(carrierOf(note)))
  if (unknown.length === 0) return undefined
  for (const note of unknown) markKnown(tx, note, worker, messageId)
  return paragraphs(
    'Notes from earlier work. They may be out of date, and squad_memory searches the rest.',
    ...unknown.map(describeNote),
  )
}
