import { defineFeature } from '../engine/define.ts'
import { discardImports } from './discard.ts'
import { boardExport, squadExport } from './export.ts'
import { squadImport } from './import-squad.ts'
import { taskImport } from './import-tasks.ts'

export const transfer = defineFeature({
  name: 'transfer',
  migrations: [
    `
-- While a squad is imported: the id that a row has here, by its table and its id in the file.
CREATE TABLE imported_ids (
  squad_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  old_id INTEGER NOT NULL,
  new_id INTEGER NOT NULL,
  PRIMARY KEY (squad_id, name, old_id)
) STRICT, WITHOUT ROWID;
`,
  ],
  tables: [{ name: 'imported_ids', leftOut: 'empty except during an import' }],
  commands: [taskImport, squadImport],
  effects: [discardImports],
  queries: [boardExport, squadExport],
})
