import { z } from 'zod'
import { SquadError } from '../contract/errors.ts'
import * as input from '../contract/inputs.ts'
import { MEMORY_LIMITS, SHARED } from '../contract/memory.ts'
import { currentAttempt } from '../dispatch/attempts.ts'
import { defineCommand } from '../engine/define.ts'
import { fitting, paragraphs } from '../engine/text.ts'
import type { Tx } from '../engine/types.ts'
import type { Worker } from '../store/rows.ts'
import { deleteNote, describeNote, findNote, listNotes, saveNote, type Note } from './notes.ts'
import { markKnown } from './recall.ts'
import { notesAbout, notesHolding } from './search.ts'

const FOUND = { notes: 10, bytes: 8_000 }

export const noteText = input.shortText(MEMORY_LIMITS.noteCharacters)
export const searchText = input.line(500)

export const memory = defineCommand({
  name: 'memory',
  description:
    'Notes that outlast this chat and come with later tasks. Save lasting facts, not progress. shared: for all workers.',
  forOrchestrator: { description: 'Lasting notes that workers get with tasks.', omit: ['shared'] },
  callers: ['orchestrator', 'worker', 'person'],
  input: z.strictObject({
    save: noteText.optional(),
    search: searchText.optional(),
    forget: input.numericId.optional(),
    shared: z.boolean().optional(),
  }),
  run(tx, { save, search, forget, shared }) {
    const worker = tx.caller.kind === 'worker' ? tx.caller.worker : undefined
    const forgotten = forget === undefined ? undefined : forgetNote(tx, worker, forget)
    // A note that replaces a shared one stays shared.
    const owner = worker && !(shared ?? forgotten?.owner === SHARED) ? worker.name : SHARED
    const wantsNotes = search !== undefined || (save === undefined && !forgotten)
    const found = wantsNotes && findNotes(tx, worker, search)
    const message = paragraphs(
      forgotten && `Forgot note ${forgotten.id}.`,
      save !== undefined && remember(tx, worker, { owner, text: save }),
      found,
    )
    return { message }
  },
  render: ({ message }) => message,
})

function remember(tx: Tx, worker: Worker | undefined, draft: Pick<Note, 'owner' | 'text'>): string {
  const attempt = worker && currentAttempt(tx, worker)
  const note = saveNote(tx, { ...draft, task_id: attempt?.task_id ?? null })
  // The call that saved it stays in the context for at least as long as the task's prompt does.
  if (worker && attempt?.prompt_id) markKnown(tx, note, worker, attempt.prompt_id)
  return `Saved as ${note.owner === SHARED ? 'shared ' : ''}note ${note.id}. If it goes out of date, pass ${note.id} as "forget".`
}

function forgetNote(tx: Tx, worker: Worker | undefined, id: number): Note {
  const note = findNote(tx, id)
  const isOwn = note?.owner.toLowerCase() === worker?.name.toLowerCase()
  if (!note || (worker && !isOwn && note.owner !== SHARED))
    throw new SquadError(
      'not_found',
      `There is no note ${id}, so nothing was changed. A search shows each note's number.`,
    )
  if (tx.caller.kind !== 'person' && (note.pinned || note.edited || note.author === 'person'))
    throw new SquadError(
      'forbidden',
      `The person wrote, edited or pinned note ${id}, so only they can remove it. Nothing was changed.`,
    )
  if (worker && !isOwn && note.author !== worker.name)
    throw new SquadError(
      'forbidden',
      `Somebody else wrote note ${id}, so nothing was changed. Save a shared note that corrects it.`,
    )
  deleteNote(tx, note)
  return note
}

/** A worker sees its own notes and the shared ones; anybody else sees all. */
function findNotes(tx: Tx, worker: Worker | undefined, search: string | undefined): string {
  const owners = worker && [worker.name, SHARED]
  const limit = FOUND.notes
  const notes =
    search === undefined
      ? ([1, 0] as const).flatMap((pinned) =>
          (owners ?? [undefined])
            .flatMap((owner) => listNotes(tx, { owner, pinned, limit }))
            .toSorted((a, b) => b.id - a.id),
        )
      : [...new Set([...notesHolding(tx, owners, search, limit), ...notesAbout(tx, owners, search, limit)])].map(
          (id) => findNote(tx, id) as Note,
        )
  if (notes.length === 0)
    return search === undefined
      ? 'There are no notes yet.'
      : 'No note has any of those words. With no arguments you get the latest notes.'
  const heading = search === undefined ? 'The latest notes; "search" finds others by their words.' : 'Best match first.'
  return paragraphs(heading, ...fitting(notes.slice(0, limit).map(describeNote), FOUND.bytes))
}
