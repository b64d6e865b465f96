import { activity } from './activity/index.tsx'
import { board } from './board/index.ts'
import { inbox } from './inbox/index.ts'
import { memory } from './memory/index.ts'
import { objective } from './objective/index.ts'
import { palette } from './palette/index.tsx'
import { panes } from './panes/index.tsx'
import { plans } from './plans/index.ts'
import { review } from './review/index.ts'
import { roster } from './roster/index.ts'
import { schedules } from './schedules/index.ts'
import type { Feature } from './shell/feature.ts'
import { spend } from './spend/index.ts'
import { transfer } from './transfer/index.tsx'

/** Everything that adds to the panel. Contributions to one place are drawn in this order. */
// prettier-ignore
export const FEATURES: Feature[] = [
  board,
  inbox,
  memory,
  roster,
  objective,
  review,
  plans,
  schedules,
  spend,
  activity,
  transfer,
  palette,
  panes,
]
