import type { Feature } from '../shell/feature.ts'
import { localized } from '../ui/text.ts'
import { Memory } from './Memory.tsx'
import { CompactionChip, CompactionNews, UpkeepButtons, UpkeepMenuItems } from './upkeep.tsx'

export const memory: Feature = {
  name: 'memory',
  views: [{ id: 'memory', label: localized('Memory', '记忆'), order: 70, Component: Memory }],
  Banner: CompactionNews,
  LaneControl: CompactionChip,
  WorkerMenuItems: UpkeepMenuItems,
  RosterActions: UpkeepButtons,
}
