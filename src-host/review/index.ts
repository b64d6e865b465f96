import { defineFeature } from '../engine/define.ts'
import { checksFailed, checksNotRun } from './checks/failures.ts'
import { checkWork } from './checks/stage.ts'
import { scheduleSweep, sweep } from './checks/staleness.ts'
import { project, recheck, setReviewLimit } from './commands.ts'
import { flagStrayWrite } from './files.ts'
import { ownReviewGate, reviewLimitGate } from './gates.ts'
import { refreshBench } from './isolation/bench.ts'
import { cleanUp } from './isolation/cleanup.ts'
import { landWork } from './isolation/land.ts'
import { merge } from './isolation/merge.ts'
import {
  isolationOffer,
  makeCheckout,
  offerIsolation,
  placementGate,
  placeWriters,
  probeProject,
} from './isolation/placement.ts'
import { prepareStart, prepareWork, shelveStopped, shelveWork } from './isolation/prepare.ts'
import * as notes from './notes.ts'
import { followStatus, handIn } from './pipeline.ts'
import { diffQuery, overviewQuery, reviewQuery } from './queries.ts'
import { cancelStrayReviews, decide, followReviewTask, reviewAsk } from './reviewers.ts'
import { MIGRATIONS } from './schema.ts'
import { TABLES } from './tables.ts'
import { saveTerms } from './terms.ts'

export const review = defineFeature({
  name: 'review',
  migrations: MIGRATIONS,
  tables: TABLES,
  commands: [project, recheck, setReviewLimit, merge.command, cleanUp.command],
  queries: [overviewQuery, reviewQuery, diffQuery],
  effects: [
    prepareWork,
    refreshBench,
    checkWork,
    landWork,
    shelveWork,
    sweep,
    probeProject,
    makeCheckout,
    merge.effect,
    cleanUp.effect,
  ],
  askKinds: [reviewAsk, checksFailed, checksNotRun, isolationOffer],
  gates: [placementGate, reviewLimitGate, ownReviewGate],
  reportStages: [handIn],
  onTerms: [saveTerms],
  onVerdict: [decide],
  onTaskStatus: [followStatus, followReviewTask, prepareStart, shelveStopped],
  onCall: [flagStrayWrite],
  settle: [placeWriters],
  onTick: [scheduleSweep, offerIsolation, cancelStrayReviews],
  cardFields: [notes.cardFields],
  detailFields: [notes.detailFields],
  taskPrompt: [notes.taskPrompt],
  resultNotes: [notes.resultNotes],
  closeNotes: [notes.closeNotes],
  statusLines: [notes.statusLines],
})
