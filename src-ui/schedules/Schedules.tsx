import { CalendarClock, Plus } from 'lucide-react'
import type { ScheduleView } from '../../src-host/contract/schedules.ts'
import { useRoute } from '../api/queries.ts'
import { useLanguage } from '../dsh/context.ts'
import { showDialog } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { NewScheduleDialog } from './schedule-dialogs.tsx'
import { ScheduleRow } from './ScheduleRow.tsx'
import css from './schedules.module.css'

const row = (schedule: ScheduleView) => <ScheduleRow key={schedule.id} schedule={schedule} />

export function Schedules() {
  const t = useText(text)
  const query = useRoute<{ items: ScheduleView[] }>('schedules', { lang: useLanguage() })
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => showDialog(<NewScheduleDialog />)}>
      {t.add}
    </Button>
  )
  return (
    <Loaded query={query}>
      {({ items }) => {
        if (items.length === 0) {
          return (
            <Empty icon={CalendarClock} title={t.empty} hint={t.emptyHint}>
              {add}
            </Empty>
          )
        }
        const open = items.filter(({ state }) => state !== 'ended').map(row)
        const ended = items.filter(({ state }) => state === 'ended').map(row)
        const heading = ended.length > 0 ? [<h3 key="ended">{t.ended}</h3>] : []
        return (
          <div className={css.list}>
            <div className={css.toolbar}>
              <p>{t.intro}</p>
              {add}
            </div>
            {/* One list, so that a schedule which ends keeps its focus. */}
            {[...open, ...heading, ...ended.toReversed()]}
          </div>
        )
      }}
    </Loaded>
  )
}
