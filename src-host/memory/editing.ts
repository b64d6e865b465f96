import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { LIMITS } from '../contract/limits.ts'
import { MEMORY_LIMITS, SHARED, type NoteView, type Page } from '../contract/memory.ts'
import { defineCommand, defineQuery } from '../engine/define.ts'
import { idCursor, PAGE_SIZE, toPage } from '../engine/pages.ts'
import type { View } from '../engine/types.ts'
import { assigneeNamed } from '../roster/workers.ts'
import { deleteNote, findNote, listNotes, saveNote, toNoteView, updateNote, type Note } from './notes.ts'
import { notesHolding } from './search.ts'
import { noteText, searchText } from './tool.ts'

// The person's hold on the notes.

const PINNED_LISTED = MEMORY_LIMITS.pinnedNotes * (LIMITS.workersPerSquad + 1)

const worker = input.name.optional().describe(`A worker's name, or "${SHARED}" for the shared notes`)
const ownerNamed = (view: View, name: string) => (name === SHARED ? SHARED : String(assigneeNamed(view, name)))

function getNote(view: View, id: number, expectedRevision?: number): Note {
  const note = findNote(view, id)
  if (!note) throw new SquadError('not_found', `There is no note ${id}. It may have been deleted.`)
  if (expectedRevision !== undefined && expectedRevision !== note.revision)
    throw new SquadError('conflict', `Note ${id} has changed meanwhile. Look at it again, then retry.`)
  return note
}

export const noteCreate = defineCommand({
  name: 'note_create',
  description: 'Add a note, by default a shared one.',
  callers: ['person'],
  input: z.strictObject({ text: noteText, worker, pinned: z.boolean().optional() }),
  run(tx, { text, worker: name = SHARED, pinned }) {
    const note = saveNote(tx, { owner: ownerNamed(tx, name), text, task_id: null })
    return { note: toNoteView(pinned ? updateNote(tx, note, { pinned: 1 }) : note) }
  },
})

export const noteUpdate = defineCommand({
  name: 'note_update',
  description: "Change a note's text, whose it is, or whether it goes in with every task.",
  callers: ['person'],
  input: z.strictObject({
    id: input.numericId,
    expected_revision: z.number().int().optional(),
    text: noteText.optional(),
    worker,
    pinned: z.boolean().optional(),
  }),
  run(tx, { id, expected_revision, text, worker: name, pinned }) {
    const note = getNote(tx, id, expected_revision)
    const owner = name === undefined ? note.owner : ownerNamed(tx, name)
    return {
      note: toNoteView(
        updateNote(tx, note, { owner, text: text ?? note.text, pinned: (pinned ?? note.pinned) ? 1 : 0 }),
      ),
    }
  },
})

export const noteDelete = defineCommand({
  name: 'note_delete',
  description: 'Delete a note.',
  callers: ['person'],
  input: z.strictObject({ id: input.numericId }),
  run(tx, { id }) {
    deleteNote(tx, getNote(tx, id))
    return { id }
  },
})

export const notesQuery = defineQuery({
  path: 'notes',
  description: 'Notes, newest first: `{items, next_cursor}`. Without `q`, the pinned ones lead the first page.',
  input: z.strictObject({
    worker,
    q: searchText.optional().describe('Words that a note must all hold'),
    cursor: idCursor,
  }),
  run(view, { worker: name, q, cursor: below }): Page<NoteView> {
    const owner = name && ownerNamed(view, name)
    const limit = PAGE_SIZE + 1
    const notes = q
      ? notesHolding(view, owner ? [owner] : undefined, q, limit, below).map((id) => getNote(view, id))
      : listNotes(view, { owner, pinned: 0, below, limit })
    const pinned = q || below !== undefined ? [] : listNotes(view, { owner, pinned: 1, limit: PINNED_LISTED })
    const { items, next_cursor } = toPage(notes)
    return { items: [...pinned, ...items].map(toNoteView), next_cursor }
  },
})
