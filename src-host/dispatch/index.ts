import { defineFeature } from '../engine/define.ts'
import { stopEffect } from './attempts.ts'
import { dispatch as startWork } from './dispatcher.ts'
import { CORE_GATES } from './gates.ts'
import { workerMessage } from './messages.ts'
import { report } from './report.ts'
import { interrupted, reportIncomplete, silent } from './stalls.ts'
import { resume, stop } from './stop.ts'
import { reviewIdleAttempts } from './turns.ts'

export const dispatch = defineFeature({
  name: 'dispatch',
  commands: [report, stop, resume],
  effects: [workerMessage, stopEffect],
  askKinds: [reportIncomplete, silent, interrupted],
  gates: CORE_GATES,
  settle: [reviewIdleAttempts, startWork],
})
