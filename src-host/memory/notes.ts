import { SquadError } from '../contract/errors.ts'
import { MEMORY_LIMITS, SHARED, type NoteView } from '../contract/memory.ts'
import { attributed, who } from '../engine/text.ts'
import type { Tx, View } from '../engine/types.ts'
import { record } from '../engine/writes.ts'
import type { Flag } from '../store/rows.ts'
import { indexNote, unindexNote } from './search.ts'

export interface Note {
  id: number
  /** A worker's name or `SHARED`. A name, so that the notes outlast the worker too. */
  owner: string
  pinned: Flag
  revision: number
  author: string
  edited: Flag
  task_id: number | null
  updated_at: number
  text: string
}

export function findNote({ db, squad }: View, id: number): Note | undefined {
  return db.get('SELECT * FROM notes WHERE id = ? AND squad_id = ?', id, squad.id)
}

/** Newest first. With no owner, everybody's. */
export function listNotes(
  { db, squad }: View,
  { owner, pinned, below, limit }: { owner?: string; pinned: Flag; below?: number; limit: number },
): Note[] {
  const scope = owner === undefined ? 'notes_by_squad WHERE' : 'notes_by_owner WHERE owner = ? AND'
  const sql = `SELECT * FROM notes INDEXED BY ${scope} squad_id = ? AND pinned = ? AND id < ? ORDER BY id DESC LIMIT ?`
  return db.all(sql, ...(owner === undefined ? [] : [owner]), squad.id, pinned, below ?? Infinity, limit)
}

export const pinnedNotes = (view: View, owner: string) =>
  listNotes(view, { owner, pinned: 1, limit: MEMORY_LIMITS.pinnedNotes })

/** Saving a text that the owner already has gives that note. */
export function saveNote(tx: Tx, draft: Pick<Note, 'owner' | 'text' | 'task_id'>): Note {
  const { db, squad } = tx
  const twin = db.get<Note>(
    `SELECT * FROM notes INDEXED BY notes_by_opening
     WHERE squad_id = ?1 AND owner = ?2 AND substr(text, 1, 100) = substr(?3, 1, 100) AND text = ?3`,
    squad.id,
    draft.owner,
    draft.text,
  )
  if (twin) return twin
  if (Number(db.value('SELECT count FROM note_counts WHERE squad_id = ?', squad.id)) >= MEMORY_LIMITS.notesPerSquad) {
    throw new SquadError(
      'limit_reached',
      `A squad keeps at most ${MEMORY_LIMITS.notesPerSquad} notes. Remove one that is out of date first.`,
    )
  }
  const id = db.insert('notes', { ...draft, squad_id: squad.id, author: tx.actor, updated_at: tx.now })
  const note = findNote(tx, id) as Note
  indexNote(tx, note)
  recordChange(tx, 'saved', note)
  return note
}

export function updateNote(tx: Tx, note: Note, changes: Partial<Pick<Note, 'owner' | 'text' | 'pinned'>>): Note {
  const next = { ...note, ...changes }
  const takesPin = next.pinned && (!note.pinned || next.owner !== note.owner)
  if (takesPin && pinnedNotes(tx, next.owner).length >= MEMORY_LIMITS.pinnedNotes) {
    throw new SquadError(
      'limit_reached',
      `Each worker, and the squad, can have ${MEMORY_LIMITS.pinnedNotes} pinned notes. Unpin one first.`,
    )
  }
  const isRewritten = next.text !== note.text
  const rewrite = isRewritten && { updated_at: tx.now, edited: Number(note.author !== tx.actor) }
  tx.db.update('notes', { id: note.id }, { ...changes, ...rewrite, revision: note.revision + 1 })
  if (isRewritten) forgetWhoKnows(tx, note)
  unindexNote(tx, note)
  indexNote(tx, next)
  recordChange(tx, 'updated', next)
  return findNote(tx, note.id) as Note
}

export function deleteNote(tx: Tx, note: Note): void {
  tx.db.run('DELETE FROM notes WHERE id = ?', note.id)
  forgetWhoKnows(tx, note)
  unindexNote(tx, note)
  recordChange(tx, 'deleted', note)
}

function forgetWhoKnows({ db }: Tx, note: Note): void {
  db.run('DELETE FROM known_notes WHERE note_id = ?', note.id)
}

function recordChange(tx: Tx, event: string, { owner }: Note): void {
  record(tx, `note.${event}`, { worker: owner === SHARED ? null : owner })
}

export function toNoteView({ id, owner, text, pinned, author, edited, task_id, revision, updated_at }: Note): NoteView {
  const worker = owner === SHARED ? null : owner
  return { id, worker, text, pinned: pinned === 1, author, edited: edited === 1, task: task_id, revision, updated_at }
}

/** A note as a model reads it. */
export function describeNote(note: Note): string {
  const facts = [
    `Note ${note.id}`,
    note.owner === SHARED && 'shared',
    note.pinned && 'pinned',
    `by ${who(note.author)}${note.task_id === null ? '' : ` on #${note.task_id}`}`,
    note.edited && 'edited by the person',
    new Date(note.updated_at).toISOString().slice(0, 10),
  ]
  return `${facts.filter(Boolean).join(', ')}:\n${attributed(note.author, note.text)}`
}
