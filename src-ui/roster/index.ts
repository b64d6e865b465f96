import type { Feature } from '../shell/feature.ts'
import { localized } from '../ui/text.ts'
import { PlannerChip } from './Delegation.tsx'
import { Roster } from './Roster.tsx'
import { SetupMenuItems } from './worker-setup.tsx'

export const roster: Feature = {
  name: 'roster',
  views: [{ id: 'roster', label: localized('Roster', '成员'), order: 30, Component: Roster }],
  HeaderWidget: PlannerChip,
  WorkerMenuItems: SetupMenuItems,
}
