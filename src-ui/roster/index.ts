import type { Feature } from '../shell/feature.ts'
import { deferred, deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { PlannerChip } from './Delegation.tsx'

export const roster: Feature = {
  name: 'roster',
  views: [{ id: 'roster', label: localized('Roster', '成员'), order: 30, Component: deferredView('Roster') }],
  HeaderWidget: PlannerChip,
  WorkerMenuItems: deferred('SetupMenuItems'),
}
