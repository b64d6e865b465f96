import { defineFeature } from '../engine/define.ts'
import { collect } from './collect.ts'
import { start, takeover } from './start.ts'
import { confirmWait, repeatStoppedWait, repeatUnconfirmedWait, status, wait } from './status.ts'
import { orchestratorUnavailable, scheduleWake, wake } from './wake.ts'

export const orchestrator = defineFeature({
  name: 'orchestrator',
  commands: [start, status, collect, wait],
  effects: [wake],
  askKinds: [takeover, orchestratorUnavailable],
  onStart: [repeatUnconfirmedWait],
  onStep: [confirmWait],
  onCall: [repeatStoppedWait],
  settle: [scheduleWake],
})
