import type { Feature } from '../shell/feature.ts'
import { EvidenceChips } from '../task/status.tsx'
import { localized } from '../ui/text.ts'
import { ASKS } from './asks.tsx'
import { EvidenceSection } from './Evidence.tsx'
import { Reviews } from './Reviews.tsx'
import { TermsFields } from './TermsFields.tsx'
import { WAIT_REASONS } from './wait-reasons.ts'

export const review: Feature = {
  name: 'review',
  views: [{ id: 'review', label: localized('Review', '审核'), order: 35, Component: Reviews }],
  asks: ASKS,
  waitReasons: WAIT_REASONS,
  CardChip: EvidenceChips,
  DrawerSection: EvidenceSection,
  TaskFields: TermsFields,
}
