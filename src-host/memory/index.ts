import { defineFeature } from '../engine/define.ts'
import { compactionField, compactSession, workerCompact, workerRenew } from './context.ts'
import { noteCreate, noteDelete, notesQuery, noteUpdate } from './editing.ts'
import { recallNotes } from './recall.ts'
import { MIGRATIONS } from './schema.ts'
import { memory as memoryTool } from './tool.ts'

export const memory = defineFeature({
  name: 'memory',
  migrations: MIGRATIONS,
  commands: [memoryTool, noteCreate, noteUpdate, noteDelete, workerCompact, workerRenew],
  queries: [notesQuery],
  effects: [compactSession],
  taskPrompt: [recallNotes],
  workerFields: [compactionField],
})
