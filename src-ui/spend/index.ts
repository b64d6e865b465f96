import type { Feature } from '../shell/feature.ts'
import { deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { SPEND_ASKS, SPEND_WAIT_REASONS } from './asks.ts'
import { text } from './locales.ts'
import { LimitWarning, SpendChips, SpendOfTask, SpendToday, VIEW_ID } from './places.tsx'

export const spend: Feature = {
  name: 'spend',
  views: [{ id: VIEW_ID, label: localized(text.en.spend, text.zh.spend), order: 65, Component: deferredView('Spend') }],
  asks: SPEND_ASKS,
  waitReasons: SPEND_WAIT_REASONS,
  HeaderWidget: SpendToday,
  Banner: LimitWarning,
  CardChip: SpendChips,
  DrawerSection: SpendOfTask,
}
