import { History } from 'lucide-react'
import type { TaskDetail } from '../../src-host/contract/task.ts'
import type { Feature } from '../shell/feature.ts'
import { showView } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { deferredView } from '../ui/deferred.tsx'
import { localized, useText } from '../ui/text.ts'
import css from './activity.module.css'
import { useFilter } from './filters.ts'
import { text } from './locales.ts'
import { AwayBanner } from './Summary.tsx'

function TaskHistory({ task }: { task: TaskDetail }) {
  const t = useText(text)
  const [, setTask] = useFilter('task')
  return (
    <Button
      className={css.history}
      variant="ghost"
      icon={History}
      onClick={() => (setTask(`#${task.id}`), showView('activity'))}
    >
      {t.history}
    </Button>
  )
}

export const activity: Feature = {
  name: 'activity',
  views: [
    {
      id: 'activity',
      label: localized(text.en.activity, text.zh.activity),
      order: 80,
      Component: deferredView('Activity'),
    },
  ],
  Banner: AwayBanner,
  DrawerSection: TaskHistory,
}
