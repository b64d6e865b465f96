import type { Feature } from '../shell/feature.ts'
import { EvidenceChips } from '../task/status.tsx'
import { deferred, deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { ASKS } from './asks.tsx'
import { WAIT_REASONS } from './wait-reasons.ts'

export const review: Feature = {
  name: 'review',
  views: [{ id: 'review', label: localized('Review', '审核'), order: 35, Component: deferredView('Reviews') }],
  asks: ASKS,
  waitReasons: WAIT_REASONS,
  CardChip: EvidenceChips,
  DrawerSection: deferred('EvidenceSection'),
  TaskFields: deferred('TermsFields'),
}
