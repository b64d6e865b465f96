import * as input from '../contract/inputs.ts'
import { defineFeature } from '../engine/define.ts'
import { listed } from '../engine/text.ts'
import type { View } from '../engine/types.ts'
import { personaImport } from './import.ts'
import { lookUpPersona, personaDelete, personaNames, personaSave, savedNames } from './library.ts'
import { delegationQuery, delegationSet, followOrchestratorFolder, plannerBan } from './planner.ts'
import { accessPrompt, limitsOf } from './policy.ts'
import { LIBRARY_QUERIES, PREVIEW_QUERIES } from './queries.ts'
import { teamImport } from './team-import.ts'
import { squadLimits, teamDelete, teamSave, teamStart } from './teams.ts'
import { workerEdit, workerSetupQuery } from './worker-edit.ts'

// The two settings sit on the squad's own row, because the gates read them for every worker.
const SCHEMA = `
ALTER TABLE squads ADD COLUMN planner_folder TEXT;
ALTER TABLE squads ADD COLUMN delegation_depth INTEGER NOT NULL DEFAULT 2;

CREATE TABLE personas (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  description TEXT,
  access TEXT NOT NULL,
  tools TEXT,
  model TEXT,
  preset TEXT,
  revision INTEGER NOT NULL DEFAULT 1,
  report TEXT NOT NULL,
  prompt TEXT NOT NULL
) STRICT;

CREATE TABLE teams (name TEXT PRIMARY KEY COLLATE NOCASE, summary TEXT NOT NULL, body TEXT NOT NULL) STRICT;
`

function savedPersonas(view: View): string | undefined {
  const names = savedNames(view)
  return names.length > 0 ? `Saved personas for squad_spawn: ${listed(names)}.` : undefined
}

export const personas = defineFeature({
  name: 'personas',
  migrations: [SCHEMA],
  tables: [
    {
      name: 'squads',
      checks: { planner_folder: input.fullPath.nullable(), delegation_depth: delegationSet.input.shape.depth },
    },
    { name: 'personas', leftOut: 'the library is shared by every squad' },
    { name: 'teams', leftOut: 'the library is shared by every squad' },
  ],
  commands: [
    personaSave,
    personaDelete,
    personaImport,
    workerEdit,
    delegationSet,
    teamSave,
    teamStart,
    teamDelete,
    teamImport,
  ],
  queries: [workerSetupQuery, delegationQuery, ...PREVIEW_QUERIES],
  globalQueries: LIBRARY_QUERIES,
  personas: [{ names: personaNames, find: lookUpPersona }],
  limits: [limitsOf],
  writeBans: [plannerBan],
  rolePrompt: [accessPrompt],
  teamLimits: [squadLimits],
  settle: [followOrchestratorFolder],
  statusLines: [savedPersonas],
})
