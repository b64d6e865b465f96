import { Columns2 } from 'lucide-react'
import type { Feature, Places } from '../shell/feature.ts'
import { deferredView } from '../ui/deferred.tsx'
import { MenuItem } from '../ui/Menu.tsx'
import { localized, useText } from '../ui/text.ts'
import { PANES_VIEW, showInPane } from './layout.ts'
import { text } from './locales.ts'

function ShowInPane({ worker }: Places['WorkerMenuItems']) {
  return (
    <MenuItem icon={Columns2} onSelect={() => showInPane({ worker: worker.name })}>
      {useText(text).showInPane}
    </MenuItem>
  )
}

export const panes: Feature = {
  name: 'panes',
  views: [{ id: PANES_VIEW, label: localized('Chats', '对话'), order: 68, Component: deferredView('Panes') }],
  WorkerMenuItems: ShowInPane,
  showWorker: (worker) => showInPane({ worker }),
}
