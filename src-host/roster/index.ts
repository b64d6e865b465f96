import { defineFeature } from '../engine/define.ts'
import { archiveWorker, close } from './close.ts'
import { projectConsent } from './consent.ts'
import { catalogQuery, rosterQuery } from './queries.ts'
import {
  applyRole,
  confineWorkers,
  followOrchestratorAccess,
  openWorker,
  releaseIdleWorkers,
  releaseWorker,
  workerUnavailable,
} from './sessions.ts'
import { spawn } from './spawn.ts'
import { configure, squadsQuery } from './squads.ts'

export const roster = defineFeature({
  name: 'roster',
  commands: [spawn, close, configure],
  queries: [rosterQuery],
  globalQueries: [squadsQuery, catalogQuery],
  effects: [openWorker, archiveWorker, releaseWorker, confineWorkers, applyRole],
  askKinds: [projectConsent, workerUnavailable],
  settle: [followOrchestratorAccess],
  onTick: [releaseIdleWorkers],
})
