import { defineFeature } from '../engine/define.ts'
import { schedule, scheduleUpdate, statusLine } from './commands.ts'
import { previewQuery, runsQuery, schedulesQuery } from './queries.ts'
import { dropRelease } from './release.ts'
import { endHeartbeats, isWakeScheduled, runDue } from './run.ts'
import { MIGRATIONS } from './schedules.ts'
import { TABLES } from './tables.ts'
import { clearTally } from './tally.ts'

export const schedules = defineFeature({
  name: 'schedules',
  migrations: MIGRATIONS,
  tables: TABLES,
  commands: [schedule, scheduleUpdate],
  queries: [schedulesQuery, runsQuery, previewQuery],
  onTick: [runDue],
  onTaskStatus: [dropRelease],
  onObjective: [endHeartbeats],
  onOrchestratorMessage: [clearTally],
  laterWakes: [isWakeScheduled],
  statusLines: [statusLine],
})
