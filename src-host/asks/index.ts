import { defineFeature } from '../engine/define.ts'
import { answer, askAnswer, askDismiss } from './answers.ts'
import { escalateAsks } from './escalation.ts'
import { permission, withdrawPermissions } from './mirrors.ts'
import { asksQuery } from './queries.ts'
import { ask, question } from './questions.ts'

export const asks = defineFeature({
  name: 'asks',
  commands: [ask, answer, askAnswer, askDismiss],
  queries: [asksQuery],
  askKinds: [question, permission],
  onStart: [withdrawPermissions],
  settle: [escalateAsks],
})
