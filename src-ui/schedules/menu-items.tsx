import { AlarmClock } from 'lucide-react'
import type { WorkerView } from '../../src-host/contract/squad.ts'
import type { Card } from '../../src-host/contract/task.ts'
import { showDialog } from '../shell/navigation.ts'
import { MenuItem } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { text } from './locales.ts'
import { NewScheduleDialog } from './schedule-dialogs.tsx'

export function CheckInItem({ worker }: { worker: WorkerView }) {
  return (
    <MenuItem icon={AlarmClock} onSelect={() => showDialog(<NewScheduleDialog worker={worker.name} />)}>
      {useText(text).checkIn}
    </MenuItem>
  )
}

export function StartLaterItem({ card }: { card: Card }) {
  const t = useText(text)
  if (card.status !== 'backlog' && card.status !== 'todo') return null
  return (
    <MenuItem icon={AlarmClock} onSelect={() => showDialog(<NewScheduleDialog task={card.id} />)}>
      {t.startLater}
    </MenuItem>
  )
}
