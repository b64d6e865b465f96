import { defineFeature } from '../engine/define.ts'
import { followLoopingTask, loop } from './breaker.ts'
import { exportQuery } from './export.ts'
import { GATES, mayStep, mayWake, refuseEscape, startStep } from './guard.ts'
import { closeAbandonedEntries } from './ledger.ts'
import { limitRaise, limitsSet, spendLimits } from './limits.ts'
import { meterCall, meterRequest } from './meter.ts'
import { pricesQuery, pricesSet, reprice } from './prices.ts'
import {
  budgetsQuery,
  cardSpend,
  describeSpend,
  spendOfTask,
  spendQuery,
  taskSpendQuery,
  workerSpend,
} from './queries.ts'
import { endIdleOutages, holdOnQuota, providerQuota } from './quota.ts'
import { MIGRATIONS } from './schema.ts'
import { flagStuckWorkers, stuck } from './stuck.ts'
import { TABLES } from './tables.ts'
import { clearTrips, followTask, spendLimit, tripAllReached } from './trips.ts'

export const spend = defineFeature({
  name: 'spend',
  migrations: MIGRATIONS,
  tables: TABLES,
  commands: [limitsSet, limitRaise, pricesSet],
  queries: [spendQuery, budgetsQuery, taskSpendQuery, exportQuery],
  globalQueries: [pricesQuery],
  effects: [reprice],
  askKinds: [spendLimit, loop, stuck, providerQuota],
  gates: GATES,
  stepGates: [mayStep],
  wakeGates: [mayWake],
  errorHandlers: [holdOnQuota],
  onStart: [closeAbandonedEntries, tripAllReached],
  onTick: [clearTrips, endIdleOutages, flagStuckWorkers],
  onTaskStatus: [refuseEscape, followTask, followLoopingTask],
  onStep: [startStep],
  onCall: [meterCall],
  onRequest: [meterRequest],
  taskSpend: [spendOfTask],
  cardFields: [cardSpend],
  workerFields: [workerSpend],
  teamLimits: [spendLimits],
  statusLines: [describeSpend],
})
