import { activity } from './activity/index.ts'
import { asks } from './asks/index.ts'
import { board } from './board/index.ts'
import { dispatch } from './dispatch/index.ts'
import { memory } from './memory/index.ts'
import { messages } from './messages/index.ts'
import { objective } from './objective/index.ts'
import { orchestrator } from './orchestrator/index.ts'
import { organize } from './organize/index.ts'
import { panes } from './panes/index.ts'
import { personas } from './personas/index.ts'
import { plans } from './plans/index.ts'
import { review } from './review/index.ts'
import { roster } from './roster/index.ts'
import { schedules } from './schedules/index.ts'
import { settings } from './settings/index.ts'
import { spend } from './spend/index.ts'
import { transfer } from './transfer/index.ts'

/**
 * Parts run in this order. The orchestrator comes last, so that whether to wake it is decided after everything else
 * has settled.
 */
export const FEATURES = [
  roster,
  board,
  dispatch,
  asks,
  spend,
  plans,
  review,
  schedules,
  objective,
  personas,
  memory,
  messages,
  organize,
  activity,
  transfer,
  panes,
  settings,
  orchestrator,
] as const
