import { defineFeature } from '../engine/define.ts'
import { archiveClosed, taskBulk } from './bulk.ts'
import { commentDelete, commentsInPrompt, commentsQuery, commentText, countComments, taskComment } from './comments.ts'
import { labelsQuery } from './labels.ts'
import { taskUndo } from './undo.ts'

export const organize = defineFeature({
  name: 'organize',
  migrations: [
    `
CREATE TABLE comments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  squad_id INTEGER NOT NULL,
  task_id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_task ON comments (squad_id, task_id);
`,
  ],
  tables: [{ name: 'comments', checks: { text: commentText } }],
  commands: [taskBulk, taskUndo, archiveClosed, taskComment, commentDelete],
  queries: [labelsQuery, commentsQuery],
  cardFields: [(view, task) => ({ comments: countComments(view, task) || undefined })],
  taskPrompt: [commentsInPrompt],
})
