import type { Feature } from '../shell/feature.ts'
import { deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { CompactionChip, CompactionNews, UpkeepButtons, UpkeepMenuItems } from './upkeep.tsx'

export const memory: Feature = {
  name: 'memory',
  views: [{ id: 'memory', label: localized('Memory', '记忆'), order: 70, Component: deferredView('Memory') }],
  Banner: CompactionNews,
  LaneControl: CompactionChip,
  WorkerMenuItems: UpkeepMenuItems,
  RosterActions: UpkeepButtons,
}
