import * as input from '../contract/inputs.ts'
import { defineFeature } from '../engine/define.ts'
import { compactionField, compactSession, workerCompact, workerRenew } from './context.ts'
import { noteCreate, noteDelete, notesQuery, noteUpdate } from './editing.ts'
import { findNote, type Note } from './notes.ts'
import { recallNotes } from './recall.ts'
import { MIGRATIONS } from './schema.ts'
import { indexNote } from './search.ts'
import { memory as memoryTool } from './tool.ts'

export const memory = defineFeature({
  name: 'memory',
  migrations: MIGRATIONS,
  tables: [
    {
      name: 'notes',
      checks: { text: input.requiredText },
      added: (tx, { id }) => indexNote(tx, findNote(tx, Number(id)) as Note),
    },
    ...['note_counts', 'note_index'].map((name) => ({ name, leftOut: 'rebuilt from the notes' })),
    ...['known_notes', 'compactions'].map((name) => ({ name, leftOut: 'sessions stay with the original' })),
  ],
  commands: [memoryTool, noteCreate, noteUpdate, noteDelete, workerCompact, workerRenew],
  queries: [notesQuery],
  effects: [compactSession],
  taskPrompt: [recallNotes],
  workerFields: [compactionField],
})
