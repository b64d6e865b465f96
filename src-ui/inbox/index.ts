import type { Feature, View } from '../shell/feature.ts'
import { localized } from '../ui/text.ts'
import { Inbox, OpenAsks } from './Inbox.tsx'
import { CORE_ASKS } from './kinds.tsx'

export const INBOX_VIEW: View = {
  id: 'inbox',
  label: localized('Ask me', '问我'),
  order: 20,
  Component: Inbox,
  Mark: OpenAsks,
}

export const inbox: Feature = { name: 'inbox', views: [INBOX_VIEW], asks: CORE_ASKS }
